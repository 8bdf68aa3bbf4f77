"""Writing PNG."""

import struct
import zlib

import cv2
import numpy as np

from paraph.io.mark import MARK
from paraph.types import Pixels

_AFTER_HEADER = 33  # the magic number and the IHDR chunk
_TEXT = b"tEXtComment\0" + MARK.encode()
_MARK_CHUNK = struct.pack(">I", len(_TEXT) - 4) + _TEXT + struct.pack(">I", zlib.crc32(_TEXT))
# Paper is long runs of one value, so run-length coding without row filters is both fastest and small.
_FAST = (
    *(cv2.IMWRITE_PNG_COMPRESSION, 1),
    *(cv2.IMWRITE_PNG_STRATEGY, cv2.IMWRITE_PNG_STRATEGY_RLE),
    *(cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_NONE),
)


def encode(pixels: Pixels, *, synthetic: bool = False, transparent: bool = False) -> bytes:
    """Grey or RGB pixels. With `transparent`, laying the result on white gives the pixels back."""
    if transparent:
        pixels = without_paper(pixels)
    ordered = pixels if pixels.ndim == 2 else pixels[..., [2, 1, 0, 3][: pixels.shape[2]]]
    data = cv2.imencode(".png", ordered, _FAST)[1].tobytes()
    return data[:_AFTER_HEADER] + _MARK_CHUNK + data[_AFTER_HEADER:] if synthetic else data


def without_paper(pixels: Pixels) -> Pixels:
    """RGBA with the least opacity that keeps each pixel's colour on white."""
    lifted = np.zeros((*pixels.shape[:2], 4), np.uint8)
    if pixels.ndim == 2:
        lifted[..., 3] = 255 - pixels
        return lifted
    darkest = np.minimum(np.minimum(pixels[..., 0], pixels[..., 1]), pixels[..., 2])
    lifted[..., 3] = 255 - darkest
    lifted[..., :3] = cv2.divide(pixels - darkest[..., None], cv2.merge([255 - darkest] * 3), scale=255)
    return lifted

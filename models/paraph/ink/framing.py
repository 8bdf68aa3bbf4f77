"""The paper around the ink."""

import cv2
import numpy as np

from paraph.errors import SignatureError
from paraph.limits import MAX_SIDE
from paraph.types import ImageSignature, Pixels

Canvas = tuple[int, int]  # height and width, in pixels

MARGIN = 16
_CANVAS_MARGIN = 0.02  # of its shorter side
_SMALLEST_CANVAS = 8
_WHITE = (255, 255, 255)


def framed(pixels: Pixels) -> ImageSignature:
    """Real and synthetic images alike get this margin, so that it cannot tell them apart."""
    padded = cv2.copyMakeBorder(_tight(pixels), MARGIN, MARGIN, MARGIN, MARGIN, cv2.BORDER_CONSTANT, value=_WHITE)
    return ImageSignature(np.asarray(padded, np.uint8))


def on_canvas(image: ImageSignature, canvas: Canvas) -> ImageSignature:
    """The ink in the middle, as large as fits with its proportions kept."""
    require_canvas(canvas)
    pixels, whole = _tight(image.pixels), np.array(canvas)
    scale = np.min((whole - 2 * np.ceil(_CANVAS_MARGIN * whole.min())) / pixels.shape[:2])
    height, width = np.maximum(np.rint(scale * np.array(pixels.shape[:2])), 1).astype(int).tolist()
    top, left = (whole - (height, width)) // 2
    paper = np.full((*canvas, *pixels.shape[2:]), 255, np.uint8)
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    paper[top : top + height, left : left + width] = cv2.resize(pixels, (width, height), interpolation=method)
    return ImageSignature(paper)


def require_canvas(canvas: Canvas) -> None:
    if np.shape(canvas) != (2,) or not all(_SMALLEST_CANVAS <= side <= MAX_SIDE for side in canvas):
        message = f"A canvas is a height and a width, each of {_SMALLEST_CANVAS} to {MAX_SIDE:,} pixels."
        raise SignatureError("invalid_canvas", message)


def _tight(pixels: Pixels) -> Pixels:
    left, top, width, height = cv2.boundingRect(cv2.bitwise_not(pixels.reshape(len(pixels), -1)))
    channels = pixels[0, 0].size
    return pixels[top : top + height, left // channels : -(-(left + width) // channels)] if width else pixels

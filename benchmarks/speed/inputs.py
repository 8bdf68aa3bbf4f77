"""Invented signatures as files, from a thumbnail to a 12-megapixel photo and from 100 to 10,000 points."""

from functools import cache

import cv2
import numpy as np

from paraph.ink.rendering import grey, ink
from paraph.invented import InventedWriter
from paraph.io.writing import write
from paraph.types import PenSignature

IMAGES = ("thumbnail", "scan", "12 MP photo")
PENS = ("100 points", "tablet", "10,000 points")
USUAL = ("scan", "tablet")

_WRITER = InventedWriter(11)


@cache
def file(size: str, number: int) -> bytes:
    """`scan` is about 600 pixels wide, and `tablet` about 400 points at 100 Hz."""
    pen = _WRITER.sign(number)
    match size:
        case "thumbnail":
            return write(ink(pen, height=48), "png").data
        case "scan":
            return write(_WRITER.sign_image(number), "png").data
        case "12 MP photo":
            return _photo(grey(_WRITER.sign_image(number)), number)
        case "tablet":
            return write(pen, "json").data
        case _:
            return write(_resampled(pen, int(size.split()[0].replace(",", ""))), "json").data


def files(size: str, count: int, first: int = 0) -> list[bytes]:
    return [file(size, number) for number in range(first, first + count)]


def _photo(pixels: np.ndarray, seed: int) -> bytes:
    scale = min(2800 / pixels.shape[1], 2000 / pixels.shape[0])
    large = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
    page = np.ones((3000, 4000), np.float32)
    page[600 : 600 + large.shape[0], 600 : 600 + large.shape[1]] = large / 255
    page *= np.linspace(235, 170, 4000, dtype=np.float32)
    page += 3 * np.random.default_rng(seed).standard_normal(page.shape, np.float32)
    tinted = cv2.merge([cv2.convertScaleAbs(page, alpha=tint) for tint in (0.92, 0.98, 1)])
    return cv2.imencode(".jpg", tinted, [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes()


def _resampled(pen: PenSignature, count: int) -> PenSignature:
    """More points take longer to write: the rate is at most 200 Hz."""
    index = np.arange(len(pen.x))
    places = np.concatenate(
        [np.linspace(s.start, s.stop - 1, max(1, round((s.stop - s.start) * count / len(index)))) for s in pen.strokes]
    )
    channels = {name: np.interp(places, index, values) for name, values in pen.channels.items()}
    channels["t"] *= max(1, 5 * count / np.ptp(channels["t"]))
    rounded = {name: np.round(values, 1) for name, values in channels.items()}
    return PenSignature(starts=np.searchsorted(places, pen.starts), **rounded)

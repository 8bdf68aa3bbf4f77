"""The same signature in another file."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from paraph.ink.rendering import grey
from paraph.io.writing import write
from paraph.types import Floats, ImageSignature, PenSignature, Pixels, Signature

Rng = np.random.Generator


def png(pixels: Pixels) -> bytes:
    return write(ImageSignature(np.ascontiguousarray(pixels)), "png").data


def lossy(pixels: Pixels, extension: str, quality: int) -> bytes:
    setting = cv2.IMWRITE_JPEG_QUALITY if extension == ".jpg" else cv2.IMWRITE_WEBP_QUALITY
    return cv2.imencode(extension, pixels, [setting, quality])[1].tobytes()


def resized(pixels: Pixels, across: float, down: float) -> Pixels:
    method = cv2.INTER_AREA if across < 1 else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(pixels, None, fx=across, fy=down, interpolation=method), np.uint8)


def turned(pixels: Pixels, degrees: float) -> Pixels:
    padded = np.pad(pixels, max(pixels.shape) // 10, constant_values=255)
    matrix = cv2.getRotationMatrix2D((padded.shape[1] / 2, padded.shape[0] / 2), degrees, 1)
    return np.asarray(cv2.warpAffine(padded, matrix, padded.shape[::-1], borderValue=(255,)), np.uint8)


def cut(pixels: Pixels, shares: Floats) -> Pixels:
    """Shares of the ink's own box, from the left, top, right and bottom."""
    x, y, width, height = cv2.boundingRect(255 - pixels)
    left, top, right, bottom = (shares * (width, height, width, height)).astype(int)
    return pixels[y + top : y + height - bottom, x + left : x + width - right]


def part(pen: PenSignature, kept: Floats) -> PenSignature:
    strokes = np.searchsorted(pen.starts, kept, "right")
    channels = {name: values[kept.astype(int)] for name, values in pen.channels.items()}
    return PenSignature(starts=np.flatnonzero(np.diff(strokes, prepend=0)), **channels)


def native(pen: PenSignature) -> bytes:
    return write(pen, "json").data


def on_a_canvas(pen: PenSignature) -> bytes:
    scale = 500 / max(np.ptp(pen.x), np.ptp(pen.y))
    return write(replace(pen, x=np.rint(pen.x * scale), y=np.rint(pen.y * scale)), "signature_pad").data


def trimmed(pen: PenSignature, rng: Rng) -> bytes:
    count, lost = len(pen.x), int(len(pen.x) * rng.uniform(0.02, 0.1))
    return native(part(pen, np.arange(lost, count) if rng.random() < 0.5 else np.arange(count - lost)))


def turned_pen(pen: PenSignature, degrees: float) -> bytes:
    points = (pen.x + 1j * pen.y) * np.exp(1j * np.radians(degrees))
    return native(replace(pen, x=points.real, y=points.imag))


def every_other_point(pen: PenSignature) -> bytes:
    ends = [stroke.stop - 1 for stroke in pen.strokes]
    return native(part(pen, np.unique(np.concatenate([np.arange(0, len(pen.x), 2), pen.starts, ends]))))


IMAGE_DISGUISES: dict[str, Callable[[Pixels, Rng], bytes]] = {
    "Saved again as PNG": lambda pixels, _: png(pixels),
    "JPEG at quality 75": lambda pixels, _: lossy(pixels, ".jpg", 75),
    "JPEG at quality 40": lambda pixels, _: lossy(pixels, ".jpg", 40),
    "WebP at quality 50": lambda pixels, _: lossy(pixels, ".webp", 50),
    "Two-level": lambda pixels, _: png(np.where(pixels < 160, 0, 255).astype(np.uint8)),
    "Half size, as JPEG": lambda pixels, _: lossy(resized(pixels, 0.5, 0.5), ".jpg", 75),
    "1.7 times the size": lambda pixels, _: png(resized(pixels, 1.7, 1.7)),
    "10% wider": lambda pixels, _: png(resized(pixels, 1.1, 1)),
    "Turned by up to 5°": lambda pixels, rng: png(turned(pixels, rng.uniform(-5, 5))),
    "Up to 15% of the ink cut off one side": lambda pixels, rng: png(
        cut(pixels, np.eye(4)[rng.integers(4)] * rng.uniform(0.02, 0.15))
    ),
    "Up to 5% of the ink cut off every side": lambda pixels, rng: png(cut(pixels, rng.uniform(0, 0.05, 4))),
}
PEN_DISGUISES: dict[str, Callable[[PenSignature, Rng], bytes]] = {
    "Saved again as CSV": lambda pen, _: write(pen, "csv").data,
    "Other units, a new clock and no pressure": lambda pen, _: native(
        replace(pen, x=pen.x * 0.37 + 900, y=pen.y * 0.37, t=None if pen.t is None else pen.t * 1.2, pressure=None)
    ),
    "Whole pixels of a canvas": lambda pen, _: on_a_canvas(pen),
    "Every other point": lambda pen, _: every_other_point(pen),
    "Turned by up to 5°": lambda pen, rng: turned_pen(pen, rng.uniform(-5, 5)),
    "Up to 10% of the points cut off one end": trimmed,
}


def disguised(signature: Signature, rng: Rng) -> dict[str, bytes]:
    if isinstance(signature, PenSignature):
        return {name: change(signature, rng) for name, change in PEN_DISGUISES.items()}
    return {name: change(grey(signature), rng) for name, change in IMAGE_DISGUISES.items()}


def is_rescan(first: Signature, second: Signature) -> bool:
    """Some corpora hold two scans of one sheet. They correlate pixel for pixel, which no two signings do."""
    if not isinstance(first, ImageSignature) or not isinstance(second, ImageSignature):
        return False
    one, other = (cv2.GaussianBlur(grey(image), (0, 0), 1.5) for image in (first, second))
    one = np.pad(one, max(0, *np.subtract(other.shape, one.shape)), constant_values=255)
    skews = np.arange(-2, 2.1, 0.5)
    return any(cv2.matchTemplate(turned(one, skew), other, cv2.TM_CCOEFF_NORMED).max() > 0.75 for skew in skews)

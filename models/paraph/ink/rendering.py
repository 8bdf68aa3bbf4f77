"""Pen data as ink."""

import cv2
import numpy as np

from paraph.jit import compiled
from paraph.limits import MAX_SIDE
from paraph.types import Floats, ImageSignature, Ints, PenSignature, Pixels, Signature

_MAX_ASPECT = 5  # a flatter signature is fitted to this many heights of width
_FULL_INK = 235


def ink(pen: PenSignature, height: int = 200, pen_width: float | None = None) -> ImageSignature:
    """The signature as a pen would leave it, with its path at most `height` pixels tall.

    `pen_width` is in pixels, and by default in proportion to the signature. Harder pressure is wider and darker.
    """
    span_x, span_y = float(np.ptp(pen.x)), float(np.ptp(pen.y))
    extent = max(span_y / height, span_x / min(_MAX_ASPECT * height, MAX_SIDE - 64)) or 1.0
    span_x, span_y = span_x / extent, span_y / extent
    if pen_width is None:
        pen_width = max(1.5, float(np.hypot(span_x, span_y)) / 170)
    margin = int(np.ceil(pen_width)) + 2
    force = _force(pen)
    path = np.column_stack(
        [
            (pen.x - pen.x.min()) / extent + margin,
            (pen.y - pen.y.min()) / extent + margin,
            pen_width / 2 * (0.6 + 0.5 * force),
            _FULL_INK * (0.6 + 0.4 * force),
        ]
    ).astype(np.float64)
    pixels = np.full((round(span_y) + 2 * margin + 1, round(span_x) + 2 * margin + 1), 255, np.uint8)
    _draw_strokes(pixels, path, np.append(pen.starts, len(path)).astype(np.int64))
    return ImageSignature(pixels)


def _force(pen: PenSignature) -> Floats:
    """Pressure from 0 to 1, whatever the device's units."""
    firm = 0.0 if pen.pressure is None else float(np.quantile(pen.pressure, 0.9))
    if pen.pressure is None or firm <= 0:
        return np.full(len(pen.x), 0.8)
    return np.asarray(np.clip(pen.pressure / firm, 0, 1))


@compiled
def _draw_strokes(pixels: Pixels, path: Floats, bounds: Ints) -> None:
    """Rows of `path` are x, y, radius and darkness. A cubic joins them, with tangents too short to overshoot."""
    for stroke in range(len(bounds) - 1):
        first, last = bounds[stroke], bounds[stroke + 1] - 1
        for i in range(first, max(last, first + 1)):
            before, start, end, after = path[max(i - 1, first)], path[i], path[min(i + 1, last)], path[min(i + 2, last)]
            length = np.hypot(end[0] - start[0], end[1] - start[1])
            leave = length / (length + np.hypot(start[0] - before[0], start[1] - before[1]) + 1e-9)
            arrive = length / (length + np.hypot(after[0] - end[0], after[1] - end[1]) + 1e-9)
            pieces = int(length / 3) + 1
            x, y = start[0], start[1]
            for piece in range(1, pieces + 1):
                u = piece / pieces
                blend, out, into = u * u * (3 - 2 * u), leave * u * (1 - u) ** 2, arrive * u * u * (u - 1)
                to_x = (
                    start[0] + blend * (end[0] - start[0]) + out * (end[0] - before[0]) + into * (after[0] - start[0])
                )
                to_y = (
                    start[1] + blend * (end[1] - start[1]) + out * (end[1] - before[1]) + into * (after[1] - start[1])
                )
                radius, darkness = start[2] + u * (end[2] - start[2]), start[3] + u * (end[3] - start[3])
                _draw_piece(pixels, x, y, to_x, to_y, radius, darkness)
                x, y = to_x, to_y


@compiled
def _draw_piece(pixels: Pixels, x: float, y: float, to_x: float, to_y: float, radius: float, darkness: float) -> None:
    """A round-ended line whose edge fades over a pixel and a half."""
    reach, dx, dy = radius + 0.75, to_x - x, to_y - y
    inverse = 1 / (dx * dx + dy * dy + 1e-9)
    for row in range(max(int(min(y, to_y) - reach) + 1, 0), min(int(max(y, to_y) + reach) + 1, pixels.shape[0])):
        for column in range(max(int(min(x, to_x) - reach) + 1, 0), min(int(max(x, to_x) + reach) + 1, pixels.shape[1])):
            along = min(max(((column - x) * dx + (row - y) * dy) * inverse, 0.0), 1.0)
            cover = (reach - np.sqrt((column - x - along * dx) ** 2 + (row - y - along * dy) ** 2)) / 1.5
            if cover > 0:
                pixels[row, column] = min(pixels[row, column], 255 - int(darkness * min(cover, 1.0)))


def grey(image: ImageSignature) -> Pixels:
    """The image's lightness, height x width."""
    if image.pixels.ndim == 2:
        return image.pixels
    return np.asarray(cv2.cvtColor(image.pixels, cv2.COLOR_RGB2GRAY), np.uint8)


def as_image(signature: Signature) -> ImageSignature:
    return ink(signature) if isinstance(signature, PenSignature) else signature

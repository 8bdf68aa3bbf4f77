"""Signatures as arrays of one size, made the plain way and not with `paraph.geometry`."""

import cv2
import numpy as np

from paraph.ink.rendering import grey
from paraph.types import Floats, ImageSignature, PenSignature, Pixels

_ASSUMED_PERIOD = 10.0  # milliseconds
_VELOCITY_MS = 100  # velocity is in sizes of the signature for each such time


def ink_box(image: ImageSignature, rows: int, columns: int) -> Pixels:
    """The ink's mask, stretched from its own box."""
    _, mask = cv2.threshold(grey(image), 0, 255, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
    left, top, width, height = cv2.boundingRect(mask)
    return np.asarray(
        cv2.resize(mask[top : top + height, left : left + width], (columns, rows), interpolation=cv2.INTER_AREA),
        np.uint8,
    )


def pen_channels(pen: PenSignature, steps: int) -> Floats:
    """Rows of x, y, their velocities, speed and pressure, at even times."""
    clock = pen.t if pen.t is not None and pen.t[-1] > pen.t[0] else _ASSUMED_PERIOD * np.arange(len(pen.x))
    times = np.linspace(clock[0], clock[-1], steps)
    place = np.array([np.interp(times, clock, axis) for axis in (pen.x, pen.y)])
    place = (place - place.mean(axis=1, keepdims=True)) / (np.hypot(*place.std(axis=1)) or 1)
    velocity = np.gradient(place, axis=1) * _VELOCITY_MS / ((times[1] - times[0]) or 1)
    pressure = np.zeros(steps) if pen.pressure is None else np.interp(times, clock, pen.pressure)
    return np.vstack([place, np.arcsinh(velocity), np.log1p(np.hypot(*velocity)), pressure / (pressure.max() or 1)])

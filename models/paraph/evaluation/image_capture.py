"""The same image as another scanner, pen or form would have given it."""

from collections.abc import Callable
from functools import partial

import cv2
import numpy as np

from paraph.ink import rendering
from paraph.io import png
from paraph.io.reading import read
from paraph.types import Pixels, Signature

_MARGIN = 24


def resized(grey: Pixels, factor: float) -> Pixels:
    return np.asarray(
        cv2.resize(grey, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC),
        np.uint8,
    )


def rotated(grey: Pixels, degrees: float) -> Pixels:
    padded = np.pad(grey, max(grey.shape) // 8, constant_values=255)
    height, width = padded.shape
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    return np.asarray(cv2.warpAffine(padded, matrix, (width, height), flags=cv2.INTER_CUBIC, borderValue=255), np.uint8)


def compressed(grey: Pixels) -> Pixels:
    return np.asarray(
        cv2.imdecode(cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, 40])[1], cv2.IMREAD_GRAYSCALE), np.uint8
    )


def thicker(grey: Pixels) -> Pixels:
    """Two pixels wider."""
    return np.asarray(cv2.erode(grey, np.ones((3, 3), np.uint8)), np.uint8)


def thinner(grey: Pixels) -> Pixels:
    """One pixel narrower."""
    return np.asarray(cv2.dilate(grey, np.ones((2, 2), np.uint8)), np.uint8)


def shaded(grey: Pixels) -> Pixels:
    """Grainy grey paper, with the soft edge of a shadow across it."""
    padded = np.pad(grey, _MARGIN, constant_values=255)
    y, x = np.indices(padded.shape)
    light = 0.68 + 0.12 * np.tanh(8 * (0.8 * x / padded.shape[1] + 0.2 * y / padded.shape[0] - 0.5))
    grain = np.random.default_rng(0).normal(0, 2, padded.shape)
    return np.asarray(np.clip(padded * light + grain, 0, 255), np.uint8)


def ruled(grey: Pixels) -> Pixels:
    """A line through the lower part of the signature."""
    padded = np.pad(grey, _MARGIN, constant_values=255)
    row = _MARGIN + round(0.75 * len(grey))
    padded[row : row + 2] = np.minimum(padded[row : row + 2], 40)
    return padded


def boxed(grey: Pixels) -> Pixels:
    padded = np.pad(grey, _MARGIN, constant_values=255)
    height, width = padded.shape
    return np.asarray(cv2.rectangle(padded, (10, 10), (width - 11, height - 11), 40, 2), np.uint8)


CHANGES: dict[str, Callable[[Pixels], Pixels]] = {
    "Unchanged": np.copy,
    "Half resolution": partial(resized, factor=0.5),
    "Double resolution": partial(resized, factor=2),
    "Turned 10° left": partial(rotated, degrees=10),
    "Turned 10° right": partial(rotated, degrees=-10),
    "JPEG at quality 40": compressed,
    "Pen 2 pixels thicker": thicker,
    "Pen 1 pixel thinner": thinner,
    "Grey paper with a shadow": shaded,
    "Printed line": ruled,
    "Printed box": boxed,
}


def captured(signature: Signature, change: str) -> Signature:
    return read(png.encode(CHANGES[change](rendering.grey(rendering.as_image(signature))))).signature

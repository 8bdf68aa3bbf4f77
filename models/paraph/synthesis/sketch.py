"""A rough likeness of a signature's shape: enough to tell copies from variations, and quick."""

from collections.abc import Sequence

import cv2
import numpy as np

from paraph.types import Floats, ImageSignature, Signature

_WIDTH, _HEIGHT = 64, 32
_DRAWING_SCALE = 4
_PEN_WIDTH, _BLUR = 2, 1  # in pixels of the drawing, and of the sketch
_INK_CONTRAST = 4  # ink is at most this many times fainter than the darkest


def sketches(signatures: Sequence[Signature]) -> Floats:
    return np.array([_sketch(signature) for signature in signatures])


def distances(these: Floats, those: Floats) -> Floats:
    """Between every two sketches: 0 for the same shape, 1 for shapes that share no ink."""
    return np.asarray(np.maximum(1 - these @ those.T, 0))


def most_typical(signatures: Sequence[Signature]) -> int:
    drawn = sketches(signatures)
    return int(distances(drawn, drawn).sum(axis=1).argmin())


def nearest_others(signatures: Sequence[Signature], most: int) -> list[list[int]]:
    """For each signature, the positions of those most like it."""
    drawn = sketches(signatures)
    ranked = np.argsort(distances(drawn, drawn) - np.eye(len(drawn)), axis=1)
    return [row[1 : most + 1].tolist() for row in ranked]


def _sketch(signature: Signature) -> Floats:
    if isinstance(signature, ImageSignature):
        pixels = signature.pixels
        ink = 255 - (cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) if pixels.ndim == 3 else pixels)
        left, top, width, height = cv2.boundingRect((ink > ink.max() // _INK_CONTRAST).view(np.uint8))
        ink = ink[top : top + height, left : left + width]
    else:
        ink = np.zeros((_HEIGHT * _DRAWING_SCALE, _WIDTH * _DRAWING_SCALE), np.uint8)
        points = np.column_stack([signature.x, signature.y])
        points = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-12)
        corners = np.rint(points * (np.array(ink.shape[::-1]) - 1)).astype(np.int32)
        cv2.polylines(ink, [corners[stroke] for stroke in signature.strokes], False, (255,), _PEN_WIDTH)
    small = cv2.resize(ink, (_WIDTH, _HEIGHT), interpolation=cv2.INTER_AREA).astype(np.float32)
    blurred = cv2.GaussianBlur(small, (0, 0), _BLUR).ravel()
    return np.asarray(blurred / max(float(np.linalg.norm(blurred)), 1e-12))

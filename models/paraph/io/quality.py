"""How much a signature can protect: its complexity, and faults of the capture."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from paraph.errors import SignatureError
from paraph.ink.rendering import as_image, grey
from paraph.types import PenSignature, Signature

_RULED, _FLAT = 0.015, 0.06  # the ink's spread across its main axis, over its spread along it
_DOT = 6  # pen widths
_FEWEST_PLACES, _SHORTEST_MS = 5, 80
_SIMPLE = 0.25
_FEW_PIXELS, _FEW_POINTS = 140, 30


@dataclass(frozen=True)
class Quality:
    """`complexity` runs from 0, for what `trivial` names as a dot or a straight line, towards 1."""

    complexity: float
    warnings: list[str]
    trivial: str | None = None


def assess(signature: Signature) -> Quality:
    """Complexity grows with the length of the ink over its diagonal, so size and pen width do not count."""
    darkness = 255 - grey(as_image(signature))
    mask = (darkness > darkness.max() // 4).view(np.uint8)
    outlines = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    length = sum(cv2.arcLength(outline, True) for outline in outlines) / 2 + 1
    moments = cv2.moments(mask, binaryImage=True)
    pen_width = moments["m00"] / length
    diagonal = max(math.hypot(*cv2.boundingRect(mask)[2:]), 1)
    covariance = np.array([[moments["mu20"], moments["mu11"]], [moments["mu11"], moments["mu02"]]])
    across, along = np.linalg.eigvalsh(covariance / max(moments["m00"], 1))
    flatness = np.sqrt(max(across - pen_width**2 / 12, 0) / max(along, 1))
    windings = length / diagonal

    trivial = None
    if flatness < _RULED or (flatness < _FLAT and windings < 1.15 and len(outlines) <= 2):
        trivial = "a straight line"
    if (
        diagonal < _DOT * pen_width
        or along < 4
        or (isinstance(signature, PenSignature) and _is_a_tap(signature, trivial))
    ):
        trivial = "a dot"
    if trivial:
        return Quality(0.0, [f"The signature is only {trivial}."], trivial)

    complexity = float(1 - np.exp(-max(windings - 1, 0) / 3))
    warnings = ["The signature is simple, and so easy to forge."] if complexity < _SIMPLE else []
    if isinstance(signature, PenSignature):
        if len(signature.x) < _FEW_POINTS:
            warnings.append("The signature has few points, which makes comparing it less reliable.")
    elif diagonal < _FEW_PIXELS:
        warnings.append("The signature is small, which makes comparing it less reliable. Scan at 200 dpi or more.")
    return Quality(complexity, warnings)


def _is_a_tap(pen: PenSignature, trivial: str | None) -> bool:
    """Pen units are the device's, so a tap shows by its few places or its brevity, and not by its size."""
    places = len(np.unique(pen.x + 1j * pen.y))
    if trivial:
        return places == 1
    trembling = places < _FEWEST_PLACES or (places < _FEW_POINTS and len(pen.starts) == 1 and places < len(pen.x) / 2)
    return trembling or (pen.t is not None and pen.t[-1] - pen.t[0] < _SHORTEST_MS)


def require_enrollable(signature: Signature) -> None:
    if trivial := assess(signature).trivial:
        raise SignatureError("too_simple", f"The signature is only {trivial}, which anyone could copy.")

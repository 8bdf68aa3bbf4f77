"""How much a signature can protect: its complexity, and faults of the capture."""

from dataclasses import dataclass

import cv2
import numpy as np

from signatures.errors import SignatureError
from signatures.render import grey, ink
from signatures.types import PenSignature, Signature

_STRAIGHT = 0.025  # spread across the ink's main axis, over spread along it
_SIMPLE = 0.25


@dataclass(frozen=True)
class Quality:
    """`complexity` runs from 0, a dot or a straight line, towards 1. `trivial` names the dot or line."""

    complexity: float
    warnings: list[str]
    trivial: str | None = None


def assess(signature: Signature) -> Quality:
    darkness = 255 - grey(ink(signature) if isinstance(signature, PenSignature) else signature)
    mask = (darkness > darkness.max() // 4).astype(np.uint8)
    outline = sum(cv2.arcLength(c, True) for c in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0])
    turns = outline / 2 / np.hypot(*mask.shape)
    complexity = float(1 - np.exp(-max(turns - 1, 0) / 3))
    trivial = "a dot or a straight line" if turns < 1.02 else None
    return Quality(
        complexity, ["The signature is simple, and so easy to forge."] if complexity < _SIMPLE else [], trivial
    )


def require_enrollable(signature: Signature) -> None:
    if trivial := assess(signature).trivial:
        raise SignatureError("too_simple", f"The signature is only {trivial}, which anyone could copy.")

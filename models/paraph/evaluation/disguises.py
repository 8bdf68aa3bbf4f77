"""What someone might do to a signature that they hold, to pass it off as a new one."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from paraph.ink.rendering import grey
from paraph.types import Floats, ImageSignature, PenSignature, Signature
from paraph.verification.pen.completeness import part_of

# From x and y, in diagonals of the signature from its middle, to how far each point moves.
Warp = Callable[[Floats, Floats, Generator], tuple[Floats, Floats]]

_ROOM = 0.15  # of the diagonal, around an image that is to be warped


def _slant(x: Floats, y: Floats, rng: Generator) -> tuple[Floats, Floats]:
    return np.tan(np.radians(rng.uniform(4, 12))) * rng.choice([-1, 1]) * y, 0 * x


def _affine(x: Floats, y: Floats, rng: Generator) -> tuple[Floats, Floats]:
    a, b, c, d = rng.normal(0, [0.1, 0.1, 0.05, 0.1])
    return a * x + b * y, c * x + d * y


def _wave(x: Floats, y: Floats, rng: Generator) -> tuple[Floats, Floats]:
    height, rates, phases = rng.uniform(0.005, 0.02), rng.uniform(4, 12, 2), rng.uniform(0, 2 * np.pi, 2)
    return 0.6 * height * np.sin(rates[0] * y + phases[0]), height * np.sin(rates[1] * x + phases[1])


def _elastic(x: Floats, y: Floats, rng: Generator) -> tuple[Floats, Floats]:
    """Random waves in all directions, about a third of the signature long."""
    ripples = [np.sin(a * x + b * y + rng.uniform(0, 2 * np.pi)) for a, b in rng.normal(0, 14, (8, 2))]
    across, down = np.tensordot(rng.normal(0, rng.uniform(0.002, 0.005), (2, len(ripples))), ripples, 1)
    return across, down


WARPS: dict[str, Warp] = {
    "Slanted by 4 to 12°": _slant,
    "Any affine map, of about 10%": _affine,
    "Bent in a wave": _wave,
    "Elastic distortion": _elastic,
}


def warped(signature: Signature, warp: str, rng: Generator) -> Signature:
    if isinstance(signature, PenSignature):
        size = np.hypot(np.ptp(signature.x), np.ptp(signature.y))
        x, y = ((axis - (axis.min() + axis.max()) / 2) / size for axis in (signature.x, signature.y))
        across, down = WARPS[warp](x, y, rng)
        return replace(signature, x=np.round(signature.x + size * across, 1), y=np.round(signature.y + size * down, 1))
    pixels = grey(signature)
    size, (height, width) = np.hypot(*pixels.shape), pixels.shape
    room = int(_ROOM * size)
    rows, columns = np.mgrid[-room : height + room, -room : width + room]
    across, down = WARPS[warp]((columns - width / 2) / size, (rows - height / 2) / size, rng)
    x, y = (np.asarray(axis, np.float32) for axis in (columns + size * across, rows + size * down))
    return ImageSignature(np.asarray(cv2.remap(pixels, x, y, cv2.INTER_LINEAR, borderValue=(255, 255, 255)), np.uint8))


def shortened(signature: Signature, start: float, stop: float) -> Signature:
    """The part between these shares of the points, or of the ink's width."""
    if isinstance(signature, PenSignature):
        return part_of(signature, start, stop)
    left, _, width, _ = cv2.boundingRect(255 - grey(signature))
    return ImageSignature(signature.pixels[:, left + int(start * width) : left + int(stop * width)].copy())

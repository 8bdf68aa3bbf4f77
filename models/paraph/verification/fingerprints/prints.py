"""A signature's fingerprint: a summary of its layout, and up to 256 points of its strokes in four bytes each."""

from weakref import WeakKeyDictionary

import numpy as np

from paraph.types import Floats, PenSignature, Pixels, Signature
from paraph.verification.fingerprints import outline
from paraph.verification.fingerprints.ridges import ridge_points, spread_out

_VERSION = b"\x01"
_MOST_POINTS = 256
_STEPS, _ZERO = 600, 2048  # 12 bits a coordinate: steps to a radius, and the centre
# Several checks of one request each ask for it.
_TAKEN: WeakKeyDictionary[Signature, bytes] = WeakKeyDictionary()


def fingerprint(signature: Signature) -> bytes:
    """About a kilobyte. It shows the signature's shape, so it needs the same care."""
    if (known := _TAKEN.get(signature)) is None:
        known = _TAKEN[signature] = _take(signature)
    return known


def _take(signature: Signature) -> bytes:
    points = ridge_points(signature)
    x, y, width, slope, height = outline.frame(points)
    radius = np.sqrt(width**2 * (1 + slope**2) + height**2)
    few = spread_out(points, _MOST_POINTS)
    if isinstance(signature, PenSignature) and len(few):
        few = _in_writing_order(few, signature)
    places = np.clip(np.rint((few[:, :2] - (x, y)) * (_STEPS / radius)) + _ZERO, 0, 2 * _ZERO - 1).astype(np.uint32)
    directions = np.rint(few[:, 2] * (256 / np.pi)).astype(np.uint32) % 256
    packed = places[:, 0] << 20 | places[:, 1] << 8 | directions
    return _VERSION + outline.summary(points).tobytes() + bytes(packed.astype("<u4"))


def _in_writing_order(points: Floats, pen: PenSignature) -> Floats:
    """So that the index can also look for a path whose start or end was cut off."""
    path = np.column_stack([pen.x, pen.y])
    path = (path - path.min(axis=0)) / (np.ptp(path, axis=0).max() or 1)
    path = path[:: len(path) // _MOST_POINTS + 1]
    places = points[:, :2] - points[:, :2].min(axis=0)
    places = places / (places.max() or 1)
    return points[np.argsort((places @ (-2 * path.T) + (path**2).sum(axis=1)).argmin(axis=1), kind="stable")]


def summaries_of(fingerprints: list[bytes]) -> Pixels:
    joined = bytearray().join(one[len(_VERSION) : len(_VERSION) + outline.SIZE] for one in fingerprints)
    return np.frombuffer(joined, np.uint8).reshape(-1, outline.SIZE)


def points_of(fingerprint: bytes) -> Floats:
    """Rows of x and y, in radii from the centre, and direction."""
    packed = np.frombuffer(fingerprint, "<u4", offset=len(_VERSION) + outline.SIZE)
    points = np.empty((len(packed), 3), np.float32)
    points[:, 0], points[:, 1], points[:, 2] = packed >> 20, packed >> 8 & 0xFFF, packed & 0xFF
    points[:, :2] = (points[:, :2] - _ZERO) / _STEPS
    points[:, 2] *= np.pi / 256
    return points

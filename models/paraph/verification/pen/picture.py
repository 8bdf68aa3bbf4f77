"""A probe drawn over its nearest reference, coloured by how much its movement differs at each point."""

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.types import Floats, Pixels
from paraph.verification.overlay import overlay
from paraph.verification.pen.evidence import match
from paraph.verification.pen.motion import CHANNELS, Motion

# Snap residuals: what genuine signatures reach, and what unrelated movements do.
_SIMILAR_UP_TO, _DIFFERENT_FROM = 0.8, 1.3
_WINDOW_FRAMES = 15


def picture(probe: Motion, reference: Motion) -> Pixels:
    found = match(probe, reference)
    own, other = found.pairs.T
    path = _superimposed(probe.path, probe.path[own], reference.path[other])
    residual = cv2.blur(found.local[:, CHANNELS.index("snap"), None], (1, _WINDOW_FRAMES)).ravel()
    differs = np.clip((residual - _SIMILAR_UP_TO) / (_DIFFERENT_FROM - _SIMILAR_UP_TO), 0, 1)
    return overlay(_ink(reference.path, reference.touching), _ink(path, probe.touching), differs[probe.touching])


def _superimposed(path: Floats, paired: Floats, target: Floats) -> Floats:
    """Turn and shift `path` so that its `paired` points lie nearest to `target`. Both already have the same size."""
    points, paired, target = (array @ np.array([1, 1j]) for array in (path, paired, target))
    turn = np.exp(1j * np.angle(np.vdot(paired - paired.mean(), target - target.mean())))
    moved = (points - paired.mean()) * turn + target.mean()
    return np.column_stack([moved.real, moved.imag])


def _ink(path: Floats, touching: NDArray[np.bool_]) -> Floats:
    """A segment from each pen-down frame to the next, or a dot where the pen then lifts."""
    frames = np.flatnonzero(touching)
    return np.stack([path[frames], path[frames + np.append(touching[1:], False)[frames]]], axis=1)

"""Points that are no place on the pad, but mark a pen lift."""

import numpy as np

from paraph.io.cleaning.outlying import Flags
from paraph.types import Floats

_MARKERS = (0, -1, 0xFFFF)  # in both x and y
_FEWEST_POINTS = 10
_LEAP = 3  # usual steps


def separators(x: Floats, y: Floats) -> Flags:
    """A pen may also pass through (0, 0), or start there, but it does not leap there."""
    marked = (x == y) & np.isin(x, _MARKERS)
    if not marked.any() or np.count_nonzero(~marked) < _FEWEST_POINTS:
        return np.zeros(len(x), bool)
    steps = np.hypot(np.diff(x), np.diff(y))
    moves = steps[~marked[1:] & ~marked[:-1] & (steps > 0)]
    leaps = steps[marked[1:] != marked[:-1]]
    marker, written = x[marked][0], np.array([x[~marked], y[~marked]])
    outside = (marker < written.min(axis=1)).any() or (marker > written.max(axis=1)).any()
    # Data that is shifted to start at the origin has one such point, which a fast or one-point stroke may leap from.
    alone_at_start = marked[0] and len(leaps) == 1
    if len(moves) and (outside or len(leaps) > 2) and not (alone_at_start and written.min() < 0):
        return np.asarray(marked & (np.quantile(leaps, 0.25) > _LEAP * np.median(moves)))
    return np.zeros(len(x), bool)

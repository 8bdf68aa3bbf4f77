"""Measures of a candidate change, by which copies and broken samples are told from fit ones."""

import numpy as np
from numpy.typing import NDArray

from paraph.jit import compiled
from paraph.types import Floats

_FOLDED, _OVERSTRETCHED = 0.15, 3  # a step's new length along its old direction, over its old length


@compiled
def departure(change: Floats) -> float:
    """How far the nodes move against each other: the standard deviation of their shifts."""
    return float(np.sqrt((change[:, 0].var() + change[:, 1].var()) / 2))


@compiled
def strain(points: Floats, inked: NDArray[np.bool_], change: Floats) -> float:
    """The share of the line that is folded back or stretched out of shape. Where the pen dwells hardly counts."""
    strained, whole = 0.0, 1e-18
    for i in range(len(points) - 1):
        if inked[i]:
            dx, dy = points[i + 1, 0] - points[i, 0], points[i + 1, 1] - points[i, 1]
            square = dx * dx + dy * dy
            along = square + dx * (change[i + 1, 0] - change[i, 0]) + dy * (change[i + 1, 1] - change[i, 1])
            whole += square
            if not _FOLDED * square <= along <= _OVERSTRETCHED * square:
                strained += square
    return strained / whole

"""A pen's clock: whether there is one, and the repair of its faults. Times are in milliseconds."""

import numpy as np
from numpy.typing import NDArray

from paraph.types import Floats, Ints

ASSUMED_PERIOD = 10.0  # between the points of a device with no clock
_ASSUMED_LIFT = 100.0
_MOST_POINTS_A_TICK = 16
_JITTER = 100  # a longer step back is a clock that restarted
_LEAST_STEP = 1e-3


def lifts_of(starts: Ints, count: int) -> NDArray[np.bool_]:
    """For each step from one of `count` points to the next, whether the pen is in the air."""
    lifts = np.zeros(count - 1, bool)
    lifts[starts[1:] - 1] = True
    return lifts


def ticks(t: Floats | None, starts: Ints) -> bool:
    """Whether time passes within strokes. Some tools write a constant, whole seconds, or one time for each stroke."""
    if t is None:
        return False
    steps = np.diff(t)[~lifts_of(starts, len(t))]
    return bool(np.count_nonzero(steps) * _MOST_POINTS_A_TICK >= max(len(steps), 1))


def never_decreasing(t: Floats, starts: Ints) -> tuple[Floats, bool]:
    """Without wild stamps and steps back, and whether the clock had restarted."""
    if not (np.diff(t) < 0).any():
        return t, False
    t = t.copy()
    middle = np.median([t[:-2], t[1:-1], t[2:]], axis=0)
    wild = (np.abs(t[1:-1] - middle) > _JITTER) & (t[2:] >= t[:-2])
    t[1:-1][wild] = ((t[:-2] + t[2:]) / 2)[wild]

    steps = np.diff(t)
    restarts = steps < -_JITTER
    if np.ptp(t[starts]) == 0:
        restarts[starts[1:] - 1] = True
    t[1:] += np.cumsum(np.where(restarts, np.median(np.abs(steps)) - steps, 0))
    return np.maximum.accumulate(t), bool(restarts.any())


def rising(t: Floats, lifts: NDArray[np.bool_]) -> Floats:
    """From times that never decrease. Points that a driver stamped in one burst share the interval up to the next."""
    known = np.flatnonzero(np.append(True, (np.diff(t) > 0) | lifts) | np.append(lifts, True))
    times = np.interp(np.arange(len(t)), known, t[known])
    return np.asarray(times + np.cumsum(np.diff(times, prepend=-np.inf) <= 0) * _LEAST_STEP)


def assumed(lifts: NDArray[np.bool_]) -> Floats:
    """Times for a signature with no clock."""
    return np.append(0, np.cumsum(ASSUMED_PERIOD + _ASSUMED_LIFT * lifts))

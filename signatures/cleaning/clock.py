"""Timestamps as devices write them, to milliseconds that never decrease."""

import numpy as np

from signatures.errors import SignatureError
from signatures.options import TimeUnit
from signatures.types import Floats, Ints

MILLISECONDS: dict[TimeUnit, float] = {"s": 1e3, "ms": 1.0, "us": 1e-3, "ns": 1e-6}
_UNIT_NAMES = {"s": "seconds", "us": "microseconds", "ns": "nanoseconds"}
_JITTER_MS = 100  # a longer step back is a clock that restarted
_LATEST_START_MS = 1e6  # a later start is epoch time or uptime
_MOST_POINTS_A_TICK = 16


def milliseconds(t: Floats, unit: TimeUnit | None, warnings: list[str]) -> Floats | None:
    """None if the clock says nothing about the movement."""
    steps = np.diff(t)
    if len(t) > 1 and np.count_nonzero(steps) * _MOST_POINTS_A_TICK < len(steps):
        return None
    if np.count_nonzero(steps < 0) > max(2, len(steps) / 2):
        raise SignatureError("invalid_pen_data", "Time runs backwards. List the points in the order they were written.")
    if unit is None:
        unit = _evident_unit(steps[steps > 0])
        if unit != "ms":
            warnings.append(f"The timestamps were read as {_UNIT_NAMES[unit]}. Set time_unit if they are not.")
    if unit == "ms" and abs(t[0]) < _LATEST_START_MS:
        return t
    return np.round((t - float(t[0])) * MILLISECONDS[unit], 3)


def _evident_unit(steps: Floats) -> TimeUnit:
    """Pens report 10 to 1,000 times a second, so the units' ranges do not overlap."""
    if not len(steps):
        return "ms"
    step = float(np.median(steps))
    if step < 0.2 and np.quantile(steps, 0.9) < 0.5:
        return "s"
    if step >= 500_000:
        return "ns"
    return "us" if step >= 500 and step * len(steps) > 30_000 else "ms"


def never_decreasing(t: Floats, starts: Ints, warnings: list[str]) -> Floats:
    steps = np.diff(t)
    if not (steps < 0).any():
        return t
    t = t.copy()
    middle = np.median([t[:-2], t[1:-1], t[2:]], axis=0)
    wild = (np.abs(t[1:-1] - middle) > _JITTER_MS) & (t[2:] >= t[:-2])
    t[1:-1][wild] = ((t[:-2] + t[2:]) / 2)[wild]
    steps = np.diff(t)
    restarts = steps < -_JITTER_MS
    if np.ptp(t[starts]) == 0:
        restarts[starts[1:] - 1] = True
    if restarts.any():
        warnings.append("The clock restarts within the signature, so the pauses there are unknown.")
        t[1:] += np.cumsum(np.where(restarts, np.median(np.abs(steps)) - steps, 0))
    return np.maximum.accumulate(t)

"""Timestamps as devices write them, in milliseconds."""

import numpy as np

from paraph.errors import SignatureError
from paraph.geometry.clock import ticks
from paraph.io.options import TimeUnit
from paraph.types import Floats

MILLISECONDS: dict[TimeUnit, float] = {"s": 1e3, "ms": 1.0, "us": 1e-3, "ns": 1e-6}
_UNIT_NAMES = {"s": "seconds", "us": "microseconds", "ns": "nanoseconds"}
_LATEST_START_MS = 1e6  # a later start is epoch time or uptime
_COUNTER = 2**16


def milliseconds(t: Floats, unit: TimeUnit | None, warnings: list[str]) -> Floats | None:
    """None if the clock says nothing about the movement."""
    t = _unwrapped(t)
    steps = np.diff(t)
    if not ticks(t, np.array([0])):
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


def _unwrapped(t: Floats) -> Floats:
    """A 16-bit counter, such as a Wacom STU pad's, starts again at 65,536."""
    wraps = np.diff(t, prepend=t[0]) < -0.9 * _COUNTER
    wrapped = 0 <= t[-1] < t[0] and t.max() < _COUNTER
    return t + _COUNTER * np.cumsum(wraps) if wrapped else t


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

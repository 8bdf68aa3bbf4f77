"""A pen signature as a function of time. Whatever resamples a pen's path does so here."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from paraph.geometry import clock
from paraph.types import Floats, PenSignature


def has_clock(pen: PenSignature) -> bool:
    return clock.ticks(pen.t, pen.starts)


def has_pressure(pen: PenSignature) -> bool:
    """Browsers report a constant for a mouse or a finger."""
    return pen.pressure is not None and bool(np.ptp(pen.pressure) > 0)


@dataclass(frozen=True, eq=False)
class Trajectory:
    """`times` rise from each point to the next, and `lifts` tells for each such step whether the pen is in the air."""

    times: Floats
    lifts: NDArray[np.bool_]

    @classmethod
    def of(cls, pen: PenSignature) -> Self:
        """In milliseconds, by the pen's own clock or at a usual rate if it has none."""
        lifts = clock.lifts_of(pen.starts, len(pen.x))
        return cls(clock.rising(pen.t, lifts) if pen.t is not None and has_clock(pen) else clock.assumed(lifts), lifts)

    @classmethod
    def by_point(cls, pen: PenSignature) -> Self:
        """Every step takes one unit of time."""
        return cls(np.arange(len(pen.x), dtype=float), clock.lifts_of(pen.starts, len(pen.x)))

    @property
    def durations(self) -> Floats:
        return np.diff(self.times)

    def paced(self, durations: Floats) -> Self:
        """The same path from time 0, with each step taking this long."""
        return replace(self, times=np.append(0, np.cumsum(durations)))

    def even_times(self, count: int, points: slice = slice(None)) -> Floats:
        """From the first of these points to the last."""
        own = self.times[points]
        return np.linspace(own[0], own[-1], count)

    def at(self, times: Floats, *channels: Floats) -> Floats:
        """Channel x time, from channels with a value for each point. A lift is a straight line."""
        return np.array([np.interp(times, self.times, values) for values in channels])

    def touching(self, times: Floats) -> NDArray[np.bool_]:
        return np.asarray(np.append(~self.lifts, True)[np.searchsorted(self.times, times, "right") - 1])

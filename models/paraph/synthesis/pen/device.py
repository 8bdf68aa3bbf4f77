"""What a tablet does to a movement: its sampling rate, units, dead band and channels."""

from dataclasses import dataclass

import numpy as np

from paraph.geometry.clock import ASSUMED_PERIOD
from paraph.geometry.trajectory import Trajectory, has_clock
from paraph.jit import compiled
from paraph.types import Floats, Ints, PenSignature

_MOST_INTERVALS = 512
_LONGEST_INTERVAL = 3  # in median intervals; a longer one is a pause, not the sampling rate
_DEAD_BAND_PERCENTILE = 1  # of the moves that were reported
_LIGHTEST_PRESSURE = 1e-2  # of the highest, unless the reference has lighter
_DIGITS = 4  # kept after the first of a channel's range


@dataclass(frozen=True, eq=False)
class Device:
    """`intervals` are the times between its samples, as they came. It reports no move shorter than `dead_band`.

    `limits` holds each channel's lowest and highest value, and `whole` names those reported as integers.
    """

    intervals: list[float]
    dead_band: float
    limits: dict[str, list[float]]
    whole: list[str]

    @classmethod
    def of(cls, pen: PenSignature) -> "Device":
        trajectory = Trajectory.of(pen)
        channels = {name: values for name, values in pen.channels.items() if name != "t" or has_clock(pen)}
        intervals = trajectory.durations[~trajectory.lifts]
        intervals = intervals if len(intervals) else np.array([ASSUMED_PERIOD])
        intervals = intervals[intervals <= _LONGEST_INTERVAL * np.median(intervals)]
        steps = np.abs(np.diff([pen.x, pen.y]))[:, ~trajectory.lifts]
        moves = steps[steps > 0]
        return cls(
            intervals=intervals[:_MOST_INTERVALS].tolist(),
            dead_band=float(np.percentile(moves, _DEAD_BAND_PERCENTILE)) if 0 < len(moves) < steps.size else 0.0,
            limits={name: [float(values.min()), float(values.max())] for name, values in channels.items()},
            whole=[name for name, values in channels.items() if np.all(values == np.rint(values))],
        )

    @property
    def period(self) -> float:
        return sum(self.intervals) / len(self.intervals)

    def report(self, channels: dict[str, Floats], starts: list[int]) -> PenSignature:
        """The signature as this device would have recorded it, at the reference's own origin."""
        kept = {name: channels[name] for name in self.limits}
        for name in ("x", "y"):
            _hold_still(kept[name], np.array(starts), self.dead_band)
        for name, (low, high) in self.limits.items():
            if name in ("x", "y", "t"):
                kept[name] = kept[name] - kept[name].min() + low
            elif name == "pressure":
                kept[name] = np.clip(kept[name], min(low, _LIGHTEST_PRESSURE * high), _full_scale(high))
            else:
                kept[name] = np.clip(kept[name], low, high)
            digits = 0 if name in self.whole else _DIGITS - int(np.floor(np.log10(max(high - low, 1e-9))))
            kept[name] = np.round(kept[name], digits)
        return PenSignature(starts=np.array(starts), **kept)


def _full_scale(highest: float) -> float:
    """Browsers report pressure up to 1, and tablets up to one less than a power of two."""
    return 1.0 if highest <= 1 else float(2 ** np.ceil(np.log2(highest + 1)) - 1)


@compiled
def _hold_still(values: Floats, starts: Ints, dead_band: float) -> None:
    stroke = 0
    for i in range(len(values)):
        if stroke < len(starts) and i == starts[stroke]:
            stroke += 1
        elif abs(values[i] - values[i - 1]) < dead_band:
            values[i] = values[i - 1]

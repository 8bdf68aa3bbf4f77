"""A pen signature as one unbroken movement, with the flights between strokes filled in."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import correlate1d, gaussian_filter1d

from paraph.geometry.trajectory import Trajectory
from paraph.synthesis.layout import normalise
from paraph.synthesis.pen.device import Device
from paraph.types import Floats, Ints, PenSignature

_FLIGHT_NODES = 8
_MOST_NODES_A_SAMPLE = 8
_JITTER_MS, _PRESS_MS, _SPEED_MS = 25, 50, 10  # of smoothing
_SHORTEST_PERIOD_MS = 1
# These keep the logarithms finite.
_LIGHTEST_PRESSURE, _SHORTEST_STEP = 1e-3, 1e-3  # of the highest pressure, and of the device's period


@dataclass(frozen=True, eq=False)
class Track:
    """Every field is an array with a row for each node, so that a checkpoint can hold it as it is.

    `jitter` is the part of `points` that the device added. `durations` and `down` describe the step to
    the next node. Pressure is `press`, which changes slowly, times `touch`, which holds landings and lift-offs.
    """

    points: Floats
    jitter: Floats
    durations: Floats
    down: NDArray[np.bool_]
    press: Floats
    touch: Floats
    angles: Floats

    @cached_property
    def times(self) -> Floats:
        return np.append(0, np.cumsum(self.durations[:-1]))

    @cached_property
    def strokes(self) -> Ints:
        """The first and last node of each stroke."""
        return np.flatnonzero(np.diff(self.down, prepend=False)).reshape(-1, 2)

    @cached_property
    def _normalised(self) -> tuple[Floats, float]:
        return normalise(self.points, step_lengths(self.points) * self.down + 1e-12)

    @property
    def shape(self) -> Floats:
        return self._normalised[0]

    @property
    def size(self) -> float:
        return self._normalised[1]

    @cached_property
    def period(self) -> float:
        return max(float(np.median(self.durations[self.down])), _SHORTEST_PERIOD_MS)

    @cached_property
    def speed_range(self) -> Floats:
        return np.sort(log_speeds(self, self))


def log_speeds(track: Track, reference: Track) -> Floats:
    """At each node where the reference's pen is down."""
    speeds = blur(step_lengths(track.points), reference, _SPEED_MS) / track.durations
    return np.asarray(np.log(speeds + 1e-9)[reference.down])


def step_lengths(points: Floats) -> Floats:
    return np.asarray(np.hypot(*np.diff(points, axis=0, append=points[-1:]).T))


def blur(values: Floats, track: Track, milliseconds: float) -> Floats:
    """Smoothed over time, counting each flight as a few nodes however long it took."""
    return np.asarray(gaussian_filter1d(values, milliseconds / track.period, axis=0, mode="nearest"))


def follow(pen: PenSignature, device: Device) -> Track:
    trajectory, count = Trajectory.of(pen), len(pen.x)
    pressure = np.ones(count) if pen.pressure is None else _above_zero(pen.pressure)
    angles = [np.zeros(count) if angle is None else angle for angle in (pen.azimuth, pen.altitude)]
    channels = [pen.x, pen.y, pressure, *angles]

    rows: list[Floats] = []
    for stroke in pen.strokes:
        own = trajectory.times[stroke]
        wanted = round((own[-1] - own[0]) / device.period) + 1
        even = trajectory.even_times(max(2, min(wanted, _MOST_NODES_A_SAMPLE * len(own))), stroke)
        values = trajectory.at(even, *channels).T
        path = _hand_path(values[:, :2], device.period)
        press = gaussian_filter1d(values[:, 2], _PRESS_MS / device.period)
        nodes = np.column_stack([even, values[:, :2], values[:, :2] - path, press, values[:, 2] / press, values[:, 3:]])
        nodes = np.column_stack([nodes, np.arange(len(even)) < len(even) - 1])
        if rows:
            rows.append(np.linspace(rows[-1][-1], nodes[0], _FLIGHT_NODES + 2)[1:-1])
            rows[-1][:, -1] = 0
        rows.append(nodes)
    table = np.concatenate(rows)
    durations = np.maximum(np.diff(table[:, 0], append=table[-1, 0]), _SHORTEST_STEP * device.period)
    return Track(table[:, 1:3], table[:, 3:5], durations, table[:, 9] > 0, table[:, 5], table[:, 6], table[:, 7:9])


def _above_zero(pressure: Floats) -> Floats:
    return np.asarray(np.maximum(pressure, _LIGHTEST_PRESSURE * pressure.max() + 1e-9))


def _hand_path(points: Floats, period: float) -> Floats:
    """A local parabola through the points, which drops jitter without rounding off the turns."""
    half = max(2, round(_JITTER_MS / period))
    kernel = np.linalg.pinv(np.vander(np.arange(-half, half + 1), 3))[-1]
    padded = np.pad(points, ((half, half), (0, 0)), "reflect", reflect_type="odd")
    return np.asarray(correlate1d(padded, kernel, axis=0)[half:-half])

"""Whether a pen signature is a reference, slanted, stretched or bent.

Over a fraction of a second, any smooth warp is a linear map. So each short stretch of a copy is a linear map of the
reference's at the same moment, down to the device's jitter, and no hand keeps time as well as that.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from paraph.geometry.trajectory import Trajectory, has_clock
from paraph.types import Floats, PenSignature

# Point for point, whatever was done to the clock: the order of the differences, the points in a stretch, and the
# share of them that the reference must explain.
_JITTER_ORDER, _JITTER_STRETCH, _SAME_JITTER = 5, 10, 0.8
_MOST_POINTS_LOST = 0.02
# Moment for moment, for a copy that was rounded or sampled again. Lengths are in frames.
_JERK_ORDER, _JERK_STRETCH, _SAME_JERK = 3, 50, 0.965
_FRAME_MS, _LONGEST_STEP_MS, _BLUR, _MOST_FRAMES = 5, 50, 3, 6000
_FEWEST_STRETCHES = 2
# What a warp leaves alone. Fewer kinds of value than these could agree by chance, or come from the software.
_FEWEST_STROKE_LENGTHS, _FEWEST_PRESSURES, _SAME_PRESSURE = 4, 10, 0.99


def is_copy(probe: PenSignature, references: Sequence[PenSignature], nearest: int) -> bool:
    count = len(probe.x)
    as_long = (each for each in references if abs(len(each.x) - count) <= _MOST_POINTS_LOST * count)
    return (
        any(by_point(probe, each) >= _SAME_JITTER or _only_moved(probe, each) for each in as_long)
        or by_time(probe, references[nearest]) >= _SAME_JERK
    )


def by_point(probe: PenSignature, reference: PenSignature) -> float:
    """From the first point on, and from the last one back."""
    own, other = (_detail(pen, Trajectory.by_point(pen), len(pen.x), 0, _JITTER_ORDER) for pen in (probe, reference))
    return max(_explained(own[:, ::way], other[:, ::way], _JITTER_STRETCH) for way in (1, -1))


def by_time(probe: PenSignature, reference: PenSignature) -> float:
    if not (has_clock(probe) and has_clock(reference)):
        return 0.0
    own, other = _without_pauses(probe), _without_pauses(reference)
    frames = int(np.clip(other.times[-1] / _FRAME_MS, 2, _MOST_FRAMES))
    details = _detail(probe, own, frames, _BLUR, _JERK_ORDER), _detail(reference, other, frames, _BLUR, _JERK_ORDER)
    return _explained(*details, _JERK_STRETCH)


def _only_moved(probe: PenSignature, reference: PenSignature) -> bool:
    """A fast hand covers so much ground that a warp bends within a stretch. Its lifts and pressure still tell."""
    if len(probe.x) != len(reference.x) or not np.array_equal(probe.starts, reference.starts):
        return False
    if len(np.unique(np.diff(probe.starts, append=len(probe.x)))) >= _FEWEST_STROKE_LENGTHS:
        return True
    if probe.pressure is None or reference.pressure is None or len(np.unique(probe.pressure)) < _FEWEST_PRESSURES:
        return False
    own, other = np.diff(probe.pressure, 2), np.diff(reference.pressure, 2)
    return bool(own @ other > _SAME_PRESSURE * np.linalg.norm(own) * np.linalg.norm(other))


def _without_pauses(pen: PenSignature) -> Trajectory:
    trajectory = Trajectory.of(pen)
    return trajectory.paced(np.where(trajectory.lifts, _FRAME_MS, np.minimum(trajectory.durations, _LONGEST_STEP_MS)))


def _detail(pen: PenSignature, trajectory: Trajectory, frames: int, blur: int, order: int) -> Floats:
    """Differences of x and y, and 0 wherever a lift is within their reach."""
    if frames <= order:
        return np.empty((2, 0))
    times = trajectory.even_times(frames)
    path = trajectory.at(times, pen.x, pen.y)
    if blur:
        path = np.asarray(cv2.GaussianBlur(path, (6 * blur + 1, 1), blur, borderType=cv2.BORDER_REPLICATE), float)
    lifted = np.pad(~trajectory.touching(times), 2 * blur)
    return np.asarray(np.diff(path, order) * (np.convolve(lifted, np.ones(order + 1 + 4 * blur), "valid") == 0))


def _explained(own: Floats, other: Floats, length: int) -> float:
    """The share of the median stretch of `own` that a linear map of `other` accounts for."""
    both = np.vstack([values[:, : min(own.shape[1], other.shape[1])] for values in (own, other)])
    both = both[:, both[:2].any(axis=0) & both[2:].any(axis=0)]
    if both.shape[1] < _FEWEST_STRETCHES * length:
        return 0.0
    stretches = both[:, : both.shape[1] // length * length].reshape(4, -1, length).swapaxes(0, 1)
    x, y = stretches[:, :2], stretches[:, 2:]
    powers, shared = y @ y.swapaxes(1, 2), y @ x.swapaxes(1, 2)
    powers += (1e-6 * np.trace(powers, axis1=1, axis2=2) + 1e-18)[:, None, None] * np.eye(2)
    return float(np.median(np.sum(np.linalg.solve(powers, shared) * shared, axis=(1, 2)) / np.sum(x**2, axis=(1, 2))))

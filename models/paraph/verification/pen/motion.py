"""A pen signature as a smooth movement, the same whatever the device's units and sampling rate."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.geometry.trajectory import Trajectory, has_pressure
from paraph.types import Floats, PenSignature

# What is compared along an alignment, each as a vector in the plane. Pressure has only a first component.
CHANNELS = ("position", "velocity", "snap", "pressure")

_FRAME_MS = 10.0
_FEWEST_FRAMES, _MOST_FRAMES = 16, 1500
_STEPS_PER_FRAME = 3
_SMOOTHING_FRAMES = 0.9
_KERNEL_SIGMAS = 4
_LONGEST_PAUSE_MS, _LONGEST_LIFT_MS = 500.0, 1000.0
_THINNEST = 0.05  # The deviation along either axis, in radii.
# Below this share of the mean speed, the direction of travel is mostly noise.
_CRAWL = 0.15
# Without a clock, the pen is taken to cover the signature's radius in this time.
_RADIUS_MS = 120.0
# The say of each feature in the alignment, where velocity and speed have 1.
_POSITION_WEIGHT, _DIRECTION_WEIGHT, _ACCELERATION_WEIGHT = 0.6, 1.4, 0.7
_SPEEDING_WEIGHT, _TURNING_WEIGHT, _TOUCHING_WEIGHT = 0.5, 0.5, 0.8
# An exponent of 0.5 would make both axes of movement equal. The floor is a share of their total power.
_EVENING_EXPONENT, _EVENING_FLOOR = 0.25, 0.01
_TINY = 1e-9


@dataclass(frozen=True, eq=False)
class Motion:
    """`features` (feature x frame) steer the alignment, and `channels` (frame x channel x 2) are compared along it.

    `path` (frame x 2) and `length` are in units of the signature's radius.
    """

    features: Floats
    channels: Floats
    path: Floats
    touching: NDArray[np.bool_]
    has_pressure: bool
    writing_ms: float
    briskness: float
    length: float
    aspect: float
    strokes: int


def motion_of(pen: PenSignature, *, timed: bool) -> Motion:
    """Unless `timed`, the pen moves at a constant speed, which leaves only the shape and its order."""
    points = np.array([pen.x, pen.y], np.float64)
    trajectory = Trajectory.of(pen)
    lifts = trajectory.lifts
    distances = np.hypot(*np.diff(points))
    centre, spread = _moments(points, np.where(lifts, 0, distances))
    radius = float(np.hypot(*spread)) or 1.0
    points, distances = (points - centre[:, None]) / radius, distances / radius
    spread = np.maximum(spread / radius, _THINNEST)

    durations = _durations(trajectory, distances) if timed else distances * _RADIUS_MS
    trajectory = trajectory.paced(durations + _TINY)
    # A very long signature gets longer frames, so that time and memory are bounded.
    frames = int(np.clip(trajectory.times[-1] / _FRAME_MS, _FEWEST_FRAMES, _MOST_FRAMES))
    times = trajectory.even_times(frames * _STEPS_PER_FRAME)
    touching = trajectory.touching(times).astype(np.float64)
    path = trajectory.at(times, *points)
    pressure = np.zeros_like(path)
    if pen.pressure is not None and has_pressure(pen):
        pressure[0] = _standard(_smooth(trajectory.at(times, pen.pressure / np.ptp(pen.pressure))[0]))

    length, writing_ms = float(distances[~lifts].sum()), float(durations[~lifts].sum())
    step_ms = max(float(times[1]), _TINY)
    velocity = _smooth(_change(path)) / step_ms * writing_ms / (length + _TINY)
    acceleration = _change(velocity)
    snap = _change(_smooth(_change(_smooth(acceleration))))
    position = path / spread[:, None] / np.sqrt(2)
    channels = np.array([position, _unit_power(velocity), _evened(snap), pressure])
    kept = slice(_STEPS_PER_FRAME // 2, None, _STEPS_PER_FRAME)
    features = _features(position[:, kept], velocity[:, kept], acceleration[:, kept], _smooth(touching)[kept])
    return Motion(
        features=features,
        channels=np.ascontiguousarray(channels[..., kept].transpose(2, 0, 1), np.float32),
        path=path[:, kept].T.astype(np.float32),
        touching=np.append(True, touching[kept][1:] > 0),
        has_pressure=has_pressure(pen),
        writing_ms=writing_ms + _TINY,
        briskness=float(np.hypot(*acceleration).mean()) / step_ms + _TINY,
        length=length + _TINY,
        aspect=float(spread[0] / spread[1]),
        strokes=len(pen.starts),
    )


def _moments(points: Floats, ink: Floats) -> tuple[Floats, Floats]:
    """The mean and deviation of the ink itself, which neither speed nor sampling can move."""
    if not ink.any():
        return points.mean(axis=1), points.std(axis=1)
    share = ink / ink.sum()
    middles = (points[:, 1:] + points[:, :-1]) / 2
    centre = middles @ share
    return centre, np.sqrt(((middles - centre[:, None]) ** 2 + np.diff(points) ** 2 / 12) @ share)


def _durations(trajectory: Trajectory, distances: Floats) -> Floats:
    """How long each step counts for."""
    lifts, durations = trajectory.lifts, trajectory.durations.clip(max=_LONGEST_PAUSE_MS)
    # A lift is a straight line. Its time is a compromise between the clock's, which varies, and that of inking it.
    pace = durations[~lifts].sum() / (distances[~lifts].sum() + _TINY)
    inking = distances[lifts] * pace
    durations[lifts] = np.minimum(np.sqrt(np.maximum(durations[lifts], _FRAME_MS) * inking), _LONGEST_LIFT_MS)
    return durations


def _features(position: Floats, velocity: Floats, acceleration: Floats, touching: Floats) -> Floats:
    speed = np.hypot(*velocity)
    direction = velocity / np.hypot(speed, _CRAWL)
    speeding = (direction * acceleration).sum(axis=0)
    turning = direction[0] * acceleration[1] - direction[1] * acceleration[0]
    rows = [
        _POSITION_WEIGHT * position,
        _unit_power(velocity),
        _DIRECTION_WEIGHT * direction,
        _ACCELERATION_WEIGHT * _unit_power(acceleration),
        [_standard(speed), _SPEEDING_WEIGHT * _standard(speeding), _TURNING_WEIGHT * _standard(turning)],
        [_TOUCHING_WEIGHT * touching],
    ]
    return np.concatenate(rows, dtype=np.float32)


def _smooth(values: Floats) -> Floats:
    sigma = _SMOOTHING_FRAMES * _STEPS_PER_FRAME
    size = 2 * int(_KERNEL_SIGMAS * sigma) + 1, 1
    blurred = cv2.GaussianBlur(np.atleast_2d(values), size, sigma, borderType=cv2.BORDER_REPLICATE)
    return np.asarray(blurred, np.float64).reshape(values.shape)


def _change(values: Floats) -> Floats:
    return np.asarray(np.gradient(values, axis=1))


def _standard(values: Floats) -> Floats:
    centred = values - values.mean()
    return np.asarray(centred / (np.sqrt(centred @ centred / len(values)) + _TINY))


def _unit_power(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.sqrt(np.vdot(vectors, vectors) / vectors.shape[1]) + _TINY))


def _evened(vectors: Floats) -> Floats:
    """Give the writer's lesser axis of movement more say, and scale to a mean length of 1.

    With the mean length fixed, one large jolt cannot shrink all the rest towards a match.
    """
    powers, axes = np.linalg.eigh(vectors @ vectors.T)
    evened = (axes * (powers + _EVENING_FLOOR * powers.sum() + _TINY**2) ** -_EVENING_EXPONENT) @ axes.T @ vectors
    return np.asarray(evened / (np.hypot(*evened).mean() + _TINY))

"""The mark in a movement: slow waves in x and y, which neither units, origin nor sampling rate change."""

from dataclasses import replace

import numpy as np

from paraph.geometry.trajectory import Trajectory
from paraph.ink.watermark import lattice
from paraph.types import Floats, PenSignature

_WAVES = np.arange(4, 18)  # half periods in the time that the pen is down
_STEP = 0.008  # in deviations of the ink along the axis
_DWELLING = 0.5  # of the mean step. A pen that rests is moved less, so that it still rests.
_DAMPING = 1e-4
_FINEST = 4  # decimal digits below the signature's size


def misses(pen: PenSignature) -> Floats:
    return _misses(np.array([pen.x, pen.y], float), *_waves(pen))


def marked(pen: PenSignature) -> PenSignature:
    points, (waves, weights) = np.array([pen.x, pen.y], float), _waves(pen)
    steps = np.hypot(*np.diff(points, prepend=points[:, :1]))
    freedom = np.minimum(1, steps / (_DWELLING * np.median(steps) + 1e-12))
    # A point that repeats the last one in an axis keeps doing so, as the device's dead band has it.
    follows = np.maximum.accumulate(np.arange(len(steps)) * (np.diff(points, prepend=np.nan) != 0), axis=1)
    moves = [np.cumsum(np.diff(waves, prepend=0) * np.append(1, freedom[1:]), axis=1)[:, own] for own in follows]
    moves = [move - (move @ weights)[:, None] for move in moves]
    whole = bool(np.all(points == np.rint(points)))
    digits = 0 if whole else _FINEST - int(np.floor(np.log10(np.ptp(points, axis=1).max() + 1e-9)))
    exact, rounded = points.copy(), points
    for _ in range(lattice.MOST_ROUNDS):
        found = _misses(rounded, waves, weights)
        if lattice.agreement(found) >= lattice.SETTLED:
            break
        wanted = _STEP * found.reshape(2, -1) * _centred(rounded, weights)[1]
        for axis, move in enumerate(moves):
            effect = (waves * weights) @ move.T
            exact[axis] += (
                np.linalg.solve(effect.T @ effect + _DAMPING * np.eye(len(effect)), effect.T @ wanted[axis]) @ move
            )
        rounded = np.round(exact, digits)
    x, y = np.round(rounded + (points.min(axis=1) - rounded.min(axis=1))[:, None], digits)
    return replace(pen, x=x, y=y)


def _waves(pen: PenSignature) -> tuple[Floats, Floats]:
    """Wave x point, and each point's share of the time."""
    trajectory = Trajectory.of(pen)
    times = trajectory.paced(trajectory.durations * ~trajectory.lifts + 1e-9).times
    edges = np.pad(times, 1, "edge")
    weights = edges[2:] - edges[:-2] + 1e-9
    return np.sqrt(2) * np.cos(np.pi * np.outer(_WAVES, times / (times[-1] + 1e-9))), weights / weights.sum()


def _centred(points: Floats, weights: Floats) -> tuple[Floats, Floats]:
    centred = points - (points @ weights)[:, None]
    return centred, np.sqrt(centred**2 @ weights)[:, None] + 1e-12


def _misses(points: Floats, waves: Floats, weights: Floats) -> Floats:
    centred, deviations = _centred(points, weights)
    return lattice.misses(((centred / deviations * weights) @ waves.T).ravel(), _STEP)

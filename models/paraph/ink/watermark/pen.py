"""The mark in a movement: slow waves in x and y, which no change of units, origin, turn or slant disturbs."""

from dataclasses import replace

import numpy as np

from paraph.geometry.trajectory import Trajectory
from paraph.ink.watermark import lattice
from paraph.types import Floats, PenSignature

_WAVES = np.array([1, *range(4, 18)])  # half periods in the time that the pen is down; the first sets the frame
_STEP = 0.008  # in deviations of the ink
_DWELLING = 0.5  # of the mean step. A pen that rests is moved less, so that it still rests.
_DAMPING = 1e-2
_FINEST = 4  # decimal digits below the signature's size


def misses(pen: PenSignature) -> Floats:
    return _misses(np.array([pen.x, pen.y], float), *_waves(pen))


def marked(pen: PenSignature) -> PenSignature:
    points, (waves, weights) = np.array([pen.x, pen.y], float), _waves(pen)
    steps = np.hypot(*np.diff(points, prepend=points[:, :1]))
    freedom = np.minimum(1, steps / (_DWELLING * np.median(steps) + 1e-12))
    # A point that repeats the last one in an axis keeps doing so, as the device's dead band has it.
    follows = np.maximum.accumulate(np.arange(len(steps)) * (np.diff(points, prepend=np.nan) != 0), axis=1)
    moves = [np.cumsum(np.diff(waves[1:], prepend=0) * np.append(1, freedom[1:]), axis=1)[:, own] for own in follows]
    moves = [move - (move @ weights)[:, None] for move in moves]
    whole = bool(np.all(points == np.rint(points)))
    digits = 0 if whole else _FINEST - int(np.floor(np.log10(np.ptp(points, axis=1).max() + 1e-9)))
    exact, rounded = points.copy(), points
    for _ in range(lattice.MOST_ROUNDS):
        found = _misses(rounded, waves, weights)
        if lattice.agreement(found) >= lattice.SETTLED:
            break
        effect = _effects(rounded, moves, waves, weights)
        normal = effect.T @ effect
        amounts = np.linalg.solve(normal + _DAMPING * np.diag(np.diag(normal) + 1e-30), effect.T @ (_STEP * found))
        exact += [own @ move for own, move in zip(amounts.reshape(2, -1), moves, strict=True)]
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


def _effects(points: Floats, moves: list[Floats], waves: Floats, weights: Floats) -> Floats:
    """Measure x move, to first order. A move also stretches and turns the frame that the measures are taken in."""
    frame = _frame(points, waves[0], weights)
    upright = frame @ (points - (points @ weights)[:, None]) * weights
    measures, effects = upright @ waves.T, []
    for direction, move in zip(frame.T, moves, strict=True):
        spread = direction[:, None] * (move @ upright.T)[:, None]
        change = (
            direction[:, None] * (move * weights @ waves.T)[:, None] - (spread + spread.swapaxes(1, 2)) / 2 @ measures
        )
        turn = change[:, 1, 0] / (measures[0, 0] + 1e-9)
        change += turn[:, None, None] * np.array([measures[1], -measures[0]])
        effects.append(change[..., 1:].reshape(len(move), -1))
    return np.concatenate(effects).T


def _frame(points: Floats, first_wave: Floats, weights: Floats) -> Floats:
    """The map that gives the points unit variance every way, with the way from start to finish along x."""
    centred = points - (points @ weights)[:, None]
    variances, axes = np.linalg.eigh((centred * weights) @ centred.T)
    whitening = (axes / np.sqrt(np.abs(variances) + 1e-9 * variances.sum() + 1e-30)) @ axes.T
    x, y = whitening @ centred @ (first_wave * weights)
    return np.asarray(np.array([[x, y], [-y, x]]) / (np.hypot(x, y) + 1e-30) @ whitening)


def _misses(points: Floats, waves: Floats, weights: Floats) -> Floats:
    upright = _frame(points, waves[0], weights) @ (points - (points @ weights)[:, None])
    return lattice.misses(((upright * weights) @ waves[1:].T).ravel(), _STEP)

"""A code for how one pen signature departs from another: in layout, tempo and pressure."""

import numpy as np

from paraph.geometry.dtw import align
from paraph.synthesis import layout as layouts
from paraph.synthesis.layout import Layout, fit_code
from paraph.synthesis.pen.track import Track, blur
from paraph.types import Floats

_WAVES = 10
CODE_SIZE = layouts.CODE_SIZE + 2 * _WAVES + 1
_LAYOUT = slice(layouts.CODE_SIZE)
_TEMPO = slice(_LAYOUT.stop, _LAYOUT.stop + _WAVES + 1)
_PRESS = slice(_TEMPO.stop, None)

# One standard deviation of a typical writer's signatures about their mean, as log ratios.
_DURATION, _RHYTHM, _FLIGHTS, _PRESS_LEVEL, _PRESS_PATTERN = 0.05, 0.065, 0.17, 0.085, 0.035
_FLUENT_MS = 40

# Aligning two references.
_MATCHED_NODES = 1500
_VELOCITY_MS = 15
_CRAWL = 0.3  # of the mean speed; below it, the direction of travel fades out
_PEN_DOWN_WEIGHT = 0.5  # against position and direction
_FEATURE_SCALE = 2.2  # brings the features to the scale of the aligner's step cost

# Reading changes from the alignment.
_WARP_MS, _TEMPO_MS = 15, 60  # of smoothing
_TEMPO_FLOOR = 1e-3
_MOST_TEMPO, _MOST_PRESS = 1.2, 1  # log ratios
_OTHER_UNITS_FROM = 3  # the ratio of two mean pressures

# Finding the code for those changes.
_INDEPENDENT_NODES = 40
_TRUSTED_SHIFT, _SHIFT_NOISE = 0.5, 0.1  # in letters
_TEMPO_NOISE, _PRESS_NOISE = 0.2, 0.08  # log ratios


def basis(track: Track, layout: Layout) -> Floats:
    """Nodes x (x, y, log duration, log pressure) x code."""
    count = len(track.points)
    changes = np.zeros((count, 4, CODE_SIZE))
    changes[:, :2, _LAYOUT] = layout.basis(track.shape)
    ripples = changes[:, :2, layouts.AFFINE_SIZE : _LAYOUT.stop]
    ripples[:] = blur(ripples, track, _FLUENT_MS)
    waves = np.cos(np.pi * np.outer(np.linspace(0, 1, count), np.arange(1, _WAVES)))
    changes[:, 2, _TEMPO] = np.column_stack([np.full(count, _DURATION), _RHYTHM * waves, _FLIGHTS * ~track.down])
    changes[:, 3, _PRESS] = np.column_stack([np.full(count, _PRESS_LEVEL), _PRESS_PATTERN * waves])
    return changes


def measure(track: Track, target: Track) -> Floats:
    """Nodes x (x, y, log duration, log pressure): the change that turns each node into its match in `target`."""
    stride = min(1 + len(track.points) // _MATCHED_NODES, len(target.points) // 2)
    own, other = stride * align(_motion(track, stride), _motion(target, stride))[1].T
    visited, group = np.unique(own, return_inverse=True)
    rough = np.interp(np.arange(len(track.points)), visited, np.bincount(group, other) / np.bincount(group))
    places = blur(rough - np.arange(len(rough)), track, _WARP_MS) + np.arange(len(rough))

    def matched(values: Floats) -> Floats:
        return np.asarray(np.interp(places, np.arange(len(values)), values))

    shifts = np.column_stack([matched(axis) for axis in target.shape.T]) - track.shape
    taken = np.maximum(np.diff(matched(target.times), append=target.times[-1]), 0)
    tempo = np.log(blur(taken, track, _TEMPO_MS) / blur(track.durations, track, _TEMPO_MS) + _TEMPO_FLOOR)
    press = np.log(matched(target.press) / target.press.mean() * _level(target, track) / track.press)
    return np.column_stack([shifts, tempo.clip(-_MOST_TEMPO, _MOST_TEMPO), press.clip(-_MOST_PRESS, _MOST_PRESS)])


def code_of(changes: Floats, own_basis: Floats, layout: Layout) -> Floats:
    weight = _INDEPENDENT_NODES / len(changes)
    # Where the strokes came in another order, the match is wrong and far away.
    trust = 1 / (1 + np.sum(changes[:, :2] ** 2, axis=1) / layout.letter**2 / _TRUSTED_SHIFT**2) ** 2
    code = np.zeros(CODE_SIZE)
    shift_noise = _SHIFT_NOISE * layout.letter
    code[_LAYOUT] = fit_code(own_basis[:, :2, _LAYOUT], changes[:, :2], weight * trust / shift_noise**2)
    for channel, part, noise in ((2, _TEMPO, _TEMPO_NOISE), (3, _PRESS, _PRESS_NOISE)):
        design, precision = own_basis[:, channel, part], weight / noise**2
        normal = precision * design.T @ design + np.eye(design.shape[1]) / 2
        code[part] = np.linalg.solve(normal, precision * design.T @ changes[:, channel])
    return code


def _level(target: Track, track: Track) -> float:
    """The target's mean pressure, unless it is so far from the track's that the units must differ."""
    theirs, ours = float(target.press.mean()), float(track.press.mean())
    return theirs if 1 / _OTHER_UNITS_FROM < theirs / ours < _OTHER_UNITS_FROM else ours


def _motion(track: Track, stride: int) -> Floats:
    points = track.shape
    velocity = blur(np.gradient(points, axis=0), track, _VELOCITY_MS)
    speed = np.hypot(*velocity.T)[:, None]
    direction = velocity / (speed + _CRAWL * speed.mean() + 1e-12)
    features = np.column_stack([points, direction, _PEN_DOWN_WEIGHT * track.down])
    return np.ascontiguousarray(_FEATURE_SCALE * features[::stride].T, np.float32)

"""Finding which part of one signature image answers to which part of another."""

import numpy as np
from scipy.spatial import KDTree

from paraph.synthesis.image.smoothing import smooth
from paraph.synthesis.image.strokes import Strokes, tangents
from paraph.synthesis.layout import Layout, fit_code
from paraph.types import Floats

# Matching the layouts.
_POINTS = 240
_BLURS = np.geomspace(0.7, 0.1, 16)  # in letters, coarse to fine
_INDEPENDENT_POINTS = 40
_CROSSING_COST = 2
_LEAST_LOG_MATCH = -40  # avoids underflow
_UNMATCHED_OWN, _UNMATCHED_TARGET = 0.05, 0.05  # the slack that lets a point of either side go without a match
_SHARING_ROUNDS = 4

# Matching the strokes. Lengths are in letters.
_REACHES = (0.8, 0.5, 0.3, 0.2, 0.12)
_DIRECTION_WEIGHT, _TRUSTED_GAP = 0.2, 0.3
_INERTIA = 0.1  # the trust that staying in place gets


def layout_code(layout: Layout, strokes: Strokes, points: Floats, target: Strokes, target_points: Floats) -> Floats:
    """The code that carries `points` onto `target_points`, by annealed soft matching of place and direction."""
    these, those = (slice(None, None, max(1, len(p) // _POINTS)) for p in (points, target_points))
    crossing = 1 - _directions(strokes, points)[these] @ _directions(target, target_points)[those].T
    points, target_points = points[these], target_points[those]
    basis = layout.basis(points)
    moved = points
    for blur in _BLURS * layout.letter:
        gaps = np.sum(moved**2, axis=1)[:, None] + np.sum(target_points**2, axis=1) - 2 * moved @ target_points.T
        match = np.exp(np.maximum(-gaps / (2 * blur**2) - _CROSSING_COST * crossing, _LEAST_LOG_MATCH))
        unmatched = _UNMATCHED_OWN * match.sum() / len(match)
        # Sharing each point out evenly makes a long word slide along instead of bunching up.
        columns = np.ones(len(target_points))
        for _ in range(_SHARING_ROUNDS):
            rows = 1 / (match @ columns + unmatched)
            columns = len(points) / len(target_points) / (rows @ match + _UNMATCHED_TARGET)
        match *= columns * rows[:, None]
        found = match.sum(axis=1) + 1e-12
        shifts = match @ target_points / found[:, None] - points
        code = fit_code(basis, shifts, found * _INDEPENDENT_POINTS / len(points) / blur**2)
        moved = points + basis @ code
        moved += np.average(points + shifts - moved, axis=0, weights=found)
    return code


def residual(strokes: Strokes, points: Floats, target: Strokes, target_points: Floats, letter: float) -> Floats:
    """What is left once two layouts agree: the shift that takes each node onto the other's own stroke."""
    pull = _DIRECTION_WEIGHT * letter
    tree = KDTree(np.column_stack([target_points, pull * _directions(target, target_points)]))
    nodes_a_letter = letter / np.median(np.linalg.norm(np.diff(points, axis=0), axis=1))
    shifts = np.zeros_like(points)
    for reach in _REACHES:
        moved = points + shifts
        gaps, nearest = tree.query(np.column_stack([moved, pull * _directions(strokes, moved)]))
        trust = np.exp(-((gaps / (_TRUSTED_GAP * letter)) ** 2))[:, None]
        pulls = np.column_stack([trust * (target_points[nearest] - moved), trust])
        sums = smooth(strokes, pulls, reach * nodes_a_letter, strokes.links)
        shifts += sums[:, :2] / (sums[:, 2:] + _INERTIA)
    return shifts


def _directions(strokes: Strokes, points: Floats) -> Floats:
    """Doubled angles, since an image does not tell which way a stroke was drawn."""
    dx, dy = tangents(points, strokes.continues).T
    return np.column_stack([dx * dx - dy * dy, 2 * dx * dy])

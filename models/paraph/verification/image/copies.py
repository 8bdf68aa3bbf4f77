"""Whether an image is its nearest reference, slanted, stretched or bent.

A warp moves the strokes and carries their grain along. Ink that a program drew has little grain, but then its
strokes lie on the reference's exactly, once a smooth warp is undone.
"""

import numpy as np

from paraph.jit import compiled
from paraph.types import Floats, Ints
from paraph.verification.image.tracing import Trace

# The correlation of grain that makes a copy. Two signings on paper reach about 0.5 by chance.
_SAME_GRAIN = 0.6
_DRAWN, _SCANNED = 0.009, 0.018  # The roughness of each kind of ink.
# Drawn ink needs more, since its corners are most of its grain. The nearer the strokes lie, in pixels, the less.
_BESIDE, _SAME_DRAWN_GRAIN = (0.12, 0.2, 0.3), (0.52, 0.66, 0.77)
_ABOVE_THE_WRITER = 0.11  # Or this much over what the references reach with each other.
_FEWEST_STRETCHES, _MOST_STRETCHES = 12, 160
_HALF_STRETCH, _STEP, _FURTHEST_SLIDE, _END_MARGIN = 14, 2, 9, 2  # Pixels.
_RATES = np.exp(np.linspace(-0.18, 0.18, 5))  # Of the local stretching, over that of the whole.
_HANDLES, _HANDLE_REACH, _STIFFNESS = 24, 0.5, 1e-3  # The reach is in deviations of the ink along each axis.
_ROUNDS, _STRAY = 4, 1.0  # Of down-weighting stretches that lie further than this many pixels from the fit.
_SLIDING = 0.2  # The weight of a miss along the line, against one across it.


def is_copy(probe: Trace, reference: Trace, partners: Ints, own_grain: float) -> bool:
    """`partners` are the reference's pieces that match the probe's, and `own_grain` is the writer's usual likeness."""
    grain, beside = likeness(probe, reference, partners)
    drawn = min(np.interp(beside, _BESIDE, _SAME_DRAWN_GRAIN), max(own_grain + _ABOVE_THE_WRITER, _SAME_GRAIN))
    roughness = max(probe.texture.roughness, reference.texture.roughness)
    return bool(grain >= np.interp(roughness, (_DRAWN, _SCANNED), (drawn, _SAME_GRAIN)))


def is_drawn(trace: Trace) -> bool:
    return trace.texture.roughness < _SCANNED


def likeness(probe: Trace, reference: Trace, partners: Ints) -> tuple[float, float]:
    """The mean correlation of the grain of short stretches, and how far beside the reference's they lie."""
    own, other = probe.texture, reference.texture
    first, middle, last = own.spans.T
    pieces = np.flatnonzero(np.minimum(middle - first, last - middle) >= _HALF_STRETCH + _END_MARGIN)
    if len(pieces) < _FEWEST_STRETCHES:
        return 0.0, np.inf
    pieces = pieces[:: -(-len(pieces) // _MOST_STRETCHES)]
    partners, centres = partners[pieces], middle[pieces]
    points, heading = own.position[:, centres].T, probe.tangents[pieces]
    rough = other.position[:, other.spans[partners, 1]].T
    linear = np.linalg.lstsq(points - points.mean(axis=0), rough - rough.mean(axis=0))[0]
    carried = heading @ linear / np.linalg.norm(heading, axis=1, keepdims=True)
    along = reference.tangents[partners]
    rates = np.copysign(np.linalg.norm(carried, axis=1), np.sum(carried * along, axis=1))
    correlations, columns = _best_fits(own.grain, centres, other.grain, other.spans[partners], rates, _RATES)
    course = other.position[:, np.minimum(columns + 1, other.grain.shape[1] - 1)] - other.position[:, columns - 1]
    return float(correlations.mean()), _beside(points, other.position[:, columns].T, course.T)


def _beside(points: Floats, targets: Floats, course: Floats) -> float:
    """The median distance across the line that is left after the best smooth warp."""
    places = (points - points.mean(axis=0)) / (points.std(axis=0) + 1)
    handles = _spread_out(places)
    bumps = np.exp(-np.sum((places[:, None] - handles) ** 2, axis=2) / (2 * _HANDLE_REACH**2))
    basis = np.column_stack([np.ones(len(places)), places, bumps])
    course = course / (np.linalg.norm(course, axis=1, keepdims=True) + 1e-9)
    directions = np.concatenate([course[:, ::-1] * (1, -1), _SLIDING * course])
    design = (directions[:, :, None] * np.tile(basis, (2, 1))[:, None]).reshape(len(directions), -1)
    wanted, weights = np.sum(directions * np.tile(targets - points, (2, 1)), axis=1), np.ones(len(directions))
    for _ in range(_ROUNDS):
        weighted = design.T * weights
        normal = weighted @ design + _STIFFNESS * np.eye(design.shape[1])
        misses = wanted - design @ np.linalg.solve(normal, weighted @ wanted)
        weights = 1 / (1 + (misses / _STRAY) ** 2)
    return float(np.median(np.abs(misses[: len(points)])))


def _spread_out(places: Floats) -> Floats:
    chosen, nearest = [0], np.full(len(places), np.inf)
    for _ in range(min(_HANDLES, len(places) // 6)):
        nearest = np.minimum(nearest, np.sum((places - places[chosen[-1]]) ** 2, axis=1))
        chosen.append(int(nearest.argmax()))
    return places[chosen]


@compiled
def _best_fits(
    own: Floats, centres: Ints, other: Floats, spans: Ints, rates: Floats, factors: Floats
) -> tuple[Floats, Ints]:
    """For each stretch, the best correlation with the other line near its partner, and the column where that is.

    A negative rate means that the other path runs the opposite way, so that its left is this one's right.
    """
    best, columns = np.full(len(centres), -1.0), spans[:, 1].copy()
    for at in range(len(centres)):
        first, middle, last = spans[at]
        for column in range(max(first, middle - _FURTHEST_SLIDE), min(last, middle + _FURTHEST_SLIDE) + 1):
            for factor in factors:
                total = 0.0
                for row in range(2):
                    both, mine, theirs = 0.0, 1e-9, 1e-9
                    for step in range(-_HALF_STRETCH, _HALF_STRETCH + 1, _STEP):
                        place = min(max(column + step * rates[at] * factor, first), last)
                        below = min(int(place), other.shape[1] - 2)
                        a = own[row, centres[at] + step]
                        b = other[row, below] + (place - below) * (other[row, below + 1] - other[row, below])
                        both, mine, theirs = both + a * b, mine + a * a, theirs + b * b
                    total += both / np.sqrt(mine * theirs) * (-0.5 if row == 1 and rates[at] < 0 else 0.5)
                if total > best[at]:
                    best[at], columns[at] = total, column
    return best, columns

"""Turning a signature upright, as its writer's references define upright."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paraph.jit import compiled
from paraph.types import Floats
from paraph.verification.image.lines import EDGE_BINS
from paraph.verification.image.tracing import Trace, Vectors

_STRETCH = 0.5  # 1 would make the references as high as they are wide.
_EXTENT = 12.0  # Bounds the descriptors' map when a stray mark lies far out.
_BIN = 2 * np.pi / EDGE_BINS
_EDGE_SHIFTS = np.arange(-10, 11)
_LAYOUT_ANGLES = np.radians(np.arange(-24, 25, 8))
_LAYOUT_REACH = 0.7
_LAYOUT_REFERENCES = 5
_LAYOUT_STRIDE = 4
_PARALLEL_POWER = 8  # Of the squared cosine between two strokes.


@dataclass(frozen=True, eq=False)
class Pose:
    """A trace, turned and then stretched to the writer's frame. `extent` is its deviation along x and y."""

    trace: Trace
    points: Floats
    tangents: Floats
    vectors: Vectors
    edges: Floats
    extent: Floats


def writers_frame(references: Sequence[Trace]) -> Floats:
    """Scales for x and y that give a long signature's height more of the descriptors' cells."""
    extent = np.mean([np.log(np.diag(reference.covariance)) / 2 for reference in references], axis=0)
    return np.asarray(np.exp(_STRETCH * (extent.mean() - extent) - extent.mean()))


def pose(trace: Trace, angle: float, frame: Floats) -> Pose:
    matrix, bins = _rotation(angle) * frame, np.arange(EDGE_BINS)
    return Pose(
        trace,
        np.clip(trace.points @ matrix, -_EXTENT, _EXTENT),
        trace.tangents @ matrix,
        trace.vectors * np.exp(1j * angle),
        np.interp(bins - angle / _BIN, bins, trace.edges, period=EDGE_BINS),
        _extent(trace, matrix),
    )


def tilt(trace: Trace, references: Sequence[Pose]) -> float:
    """The turn that aligns this trace with the references.

    A turned page changes the direction of the strokes and their layout alike. Where only one of them has changed,
    the hand differs, which is evidence. So only the turn that both agree on is undone.
    """
    shifted = trace.edges[(np.arange(EDGE_BINS) - _EDGE_SHIFTS[:, None]) % EDGE_BINS]
    by_direction = _peak(_EDGE_SHIFTS * _BIN, shifted @ np.sum([each.edges for each in references], axis=0))
    own, overlaps = _sparse(trace.points, trace.tangents), np.zeros(len(_LAYOUT_ANGLES))
    matrices = np.array([matrix / _extent(trace, matrix) for matrix in map(_rotation, _LAYOUT_ANGLES)])
    for each in references[:_LAYOUT_REFERENCES]:
        overlaps += _overlaps(own, matrices * each.extent, _sparse(each.points, each.tangents))
    return sorted([0.0, by_direction, _peak(_LAYOUT_ANGLES, overlaps)])[1]


def _rotation(angle: float) -> Floats:
    return np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])


def _extent(trace: Trace, matrix: Floats) -> Floats:
    return np.sqrt(np.diag(matrix.T @ trace.covariance @ matrix))


def _sparse(points: Floats, tangents: Floats) -> Floats:
    """Rows x, y and the two components of the direction, for a sample of the pieces."""
    points, tangents = points[::_LAYOUT_STRIDE], tangents[::_LAYOUT_STRIDE]
    return np.array([*points.T, *(tangents.T / np.hypot(*tangents.T))], np.float32)


def _peak(angles: Floats, values: Floats) -> float:
    """The top of the parabola through the highest value and its neighbours."""
    at = min(max(int(values.argmax()), 1), len(values) - 2)
    before, top, after = values[at - 1 : at + 2]
    offset = (after - before) / (2 * max(2 * top - before - after, 1e-9))
    return float(angles[at] + (angles[1] - angles[0]) * min(max(offset, -1), 1))


@compiled
def _overlaps(own: Floats, matrices: Floats, other: Floats) -> Floats:
    """For each matrix, how much of either signature has strokes of the other nearby that run the same way."""
    result, zero, one = np.zeros(len(matrices)), np.float32(0), np.float32(1)
    falloff = np.float32(_LAYOUT_REACH**-2)
    for index in range(len(matrices)):
        (a, b), (c, d) = matrices[index].astype(np.float32)
        received = np.zeros(other.shape[1], np.float32)
        for at in range(own.shape[1]):
            x, y = a * own[0, at] + c * own[1, at], b * own[0, at] + d * own[1, at]
            dx, dy = a * own[2, at] + c * own[3, at], b * own[2, at] + d * own[3, at]
            inverse, given = one / (dx * dx + dy * dy), zero
            for to in range(len(received)):
                parallel = (inverse * (dx * other[2, to] + dy * other[3, to]) ** 2) ** _PARALLEL_POWER
                near = max(zero, one - falloff * ((other[0, to] - x) ** 2 + (other[1, to] - y) ** 2))
                given += parallel * near * near
                received[to] += parallel * near * near
            result[index] += np.sqrt(given) / own.shape[1]
        result[index] += np.sqrt(received).mean()
    return result

"""What the strokes look like around each point: a grid of histograms of their direction."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from paraph.jit import compiled
from paraph.types import Floats

_CELL = 0.125  # Of the signature's radius.
_SIDE = 5
_DIRECTIONS = 8
_ROW = _SIDE * _DIRECTIONS
_PAD = _SIDE + 2
_SHRINKAGE = 4.0
_ROOT_OFFSET = 0.1  # Softens the square root near 0, where it would magnify a trace of line.


def describe(points: Floats, tangents: Floats) -> Floats:
    """A unit vector for each point."""
    # The map has nodes half a cell apart, so that a grid can be read from it at any position.
    nodes = (points - points.min(axis=0)) / (_CELL / 2) + _PAD
    width, height = 2 * (nodes.max(axis=0).astype(int) // 2 + _PAD)
    spread = _spread(nodes, tangents / _CELL, height, width)
    # With even and odd columns apart, the cells in one row of a grid lie side by side in memory.
    apart = spread.reshape(height, width // 2, 2, _DIRECTIONS).swapaxes(1, 2).reshape(height, 2, -1)
    return _unit(_read(apart, nodes - (_SIDE - 1)))


@dataclass(frozen=True, eq=False)
class Whitening:
    """Plays down what all parts of one writer's signatures share, such as a stroke running through the centre."""

    mean: Floats
    matrix: Floats

    @classmethod
    def of(cls, descriptors: Floats) -> Self:
        mean = descriptors.mean(axis=0)
        centred = descriptors - mean
        variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
        return cls(mean, axes / np.sqrt(variances + _SHRINKAGE * variances.mean() + 1e-6))

    def __call__(self, descriptors: Floats) -> Floats:
        return _unit((descriptors - self.mean) @ self.matrix)


def _unit(rows: Floats) -> Floats:
    rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows) + 1e-12)[:, None]
    return rows


@compiled
def _spread(nodes: Floats, tangents: Floats, height: int, width: int) -> Floats:
    """The square root of the length of line near each node in each direction."""
    lengths = np.zeros((height, width, _DIRECTIONS), np.float32)
    for at in range(len(nodes)):
        x, y = nodes[at]
        length = np.hypot(tangents[at, 0], tangents[at, 1])
        direction = (np.arctan2(tangents[at, 1], tangents[at, 0]) / np.pi + 1) * _DIRECTIONS
        lower = int(direction)
        for row in range(int(y) - 1, int(y) + 3):
            for column in range(int(x) - 1, int(x) + 3):
                share = length * (1 - abs(row - y) / 2) * (1 - abs(column - x) / 2)
                lengths[row, column, lower % _DIRECTIONS] += share * (lower + 1 - direction)
                lengths[row, column, (lower + 1) % _DIRECTIONS] += share * (direction - lower)
    flat = lengths.ravel()
    for at in range(len(flat)):
        flat[at] = np.sqrt(flat[at] + np.float32(_ROOT_OFFSET**2)) - np.float32(_ROOT_OFFSET)
    return lengths


@compiled
def _read(apart: Floats, corners: Floats) -> Floats:
    result = np.zeros((len(corners), _SIDE * _ROW), np.float32)
    for at in range(len(corners)):
        x, y = corners[at]
        for row in (int(y), int(y) + 1):
            for column in (int(x), int(x) + 1):
                share, start = np.float32((1 - abs(row - y)) * (1 - abs(column - x))), column // 2 * _DIRECTIONS
                for step in range(_SIDE):
                    source, target = apart[row + 2 * step, column % 2, start:], result[at, step * _ROW :]
                    for k in range(_ROW):
                        target[k] += share * source[k]
    return result

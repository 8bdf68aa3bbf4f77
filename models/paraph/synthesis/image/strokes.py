"""A signature image as strokes: evenly spaced nodes, with the ink's cross-section all along them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from paraph.jit import compiled
from paraph.types import Floats, Ints, Pixels

COLUMNS_A_PIXEL = 3  # the ribbon is finer than the image across the line, so that rendering it again adds no blur


@dataclass(frozen=True, eq=False)
class Strokes:
    """Every field is an array, so that a checkpoint can hold it as it is.

    `ribbon` is rows x columns x channels of ink, 0 for none; each node owns an equal run of rows, up to the next node.
    `pen` is the usual cross-section. `tones` maps ink to the nearest level that the image uses.
    `free` tells, for each stroke's start and finish, whether it ends on bare paper.
    `links` pairs each end that does not with the node that it rests on.
    """

    nodes: Floats
    starts: Ints
    free: NDArray[np.bool_]
    links: Ints
    ribbon: Pixels
    pen: Floats
    tones: Pixels

    @cached_property
    def lasts(self) -> Ints:
        return np.asarray(np.append(self.starts[1:], len(self.nodes)) - 1)

    @cached_property
    def ends(self) -> Ints:
        return np.column_stack([self.starts, self.lasts])

    @cached_property
    def stroke_of(self) -> Ints:
        return np.repeat(np.arange(len(self.starts)), self.lasts - self.starts + 1)

    @cached_property
    def continues(self) -> NDArray[np.bool_]:
        """Whether a line runs from each node to the next."""
        return np.asarray(np.arange(len(self.nodes)) != self.lasts[self.stroke_of])

    @cached_property
    def spacing(self) -> float:
        return float(np.median(np.linalg.norm(self.steps(self.nodes), axis=1)))

    @cached_property
    def pen_width(self) -> float:
        across = self.pen.max(axis=1)
        return float(across.sum() / max(across.max(), 1) / COLUMNS_A_PIXEL)

    @cached_property
    def two_level(self) -> bool:
        return len(np.unique(self.tones)) == 2

    @cached_property
    def weight(self) -> Floats:
        """The ink at each node, where 1 is the usual amount."""
        ink = self.ribbon.reshape(len(self.nodes), -1).mean(axis=1)
        return np.asarray(ink / max(float(self.pen.mean()), 1e-9))

    @cached_property
    def reach(self) -> Floats:
        """How far from the line each node's ink extends, in pixels."""
        columns = self.ribbon.shape[1]
        inked = self.ribbon.max(axis=2).reshape(len(self.nodes), -1, columns).any(axis=1)
        return np.asarray((inked * np.abs(np.arange(columns) - columns // 2)).max(axis=1) / COLUMNS_A_PIXEL + 0.5)

    def steps(self, values: Floats) -> Floats:
        """The differences in a value from each node to the next on its stroke."""
        return np.diff(values, axis=0)[self.continues[:-1]]


@compiled
def tangents(nodes: Floats, continues: NDArray[np.bool_]) -> Floats:
    headings = np.empty((len(nodes), 2))
    for i in range(len(nodes)):
        before, after = i - (i > 0 and continues[i - 1]), i + continues[i]
        dx, dy = nodes[after, 0] - nodes[before, 0], nodes[after, 1] - nodes[before, 1]
        length = max(np.sqrt(dx * dx + dy * dy), 1e-9)
        headings[i, 0], headings[i, 1] = dx / length, dy / length
    return headings

"""One reference image, ready to be written again by the writer or by a forger."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from models.generators import habits
from models.generators.fluency import fluent
from models.generators.image.graph import smooth, smooth_noise
from models.generators.image.hands import Hand
from models.generators.image.strokes import Strokes
from models.generators.layout import AFFINE_SIZE, Layout, normalise
from signatures.types import Floats

_FIELDS = 32
# How far along the line each kind of change stays alike, in letters.
_PLACE_REACH, _SHAPE_REACH, _LOOP_REACH, _TAIL_REACH = 1.2, 0.3, 0.5, 2.0


@dataclass(frozen=True, eq=False)
class Source:
    """`code` is this reference's departure from the writer's mean layout.

    `residuals` is partners x nodes x 2: the shifts that give its strokes the shapes of those in other references.
    """

    strokes: Strokes
    layout: Layout
    code: Floats
    partners: tuple[int, ...]
    residuals: Floats

    @cached_property
    def _normalised(self) -> tuple[Floats, float]:
        return normalise(self.strokes.nodes)

    @property
    def points(self) -> Floats:
        return self._normalised[0]

    @property
    def size(self) -> float:
        return self._normalised[1]

    @cached_property
    def basis(self) -> Floats:
        basis = self.layout.basis(self.points)
        basis[..., AFFINE_SIZE:] = self._fluent(basis[..., AFFINE_SIZE:])
        return basis

    @cached_property
    def habits(self) -> Floats:
        return habits.measure(np.diff(self.points, axis=0)[self.strokes.continues[:-1]])

    @cached_property
    def _nodes_a_letter(self) -> float:
        return self.layout.letter * self.size / self.strokes.spacing

    @cached_property
    def _noise(self) -> list[Floats]:
        rng = np.random.default_rng(0)
        reaches = (_PLACE_REACH * self._nodes_a_letter, _SHAPE_REACH * self._nodes_a_letter, 0.8)
        place, shape, tremor = (smooth_noise(self.strokes, reach, _FIELDS, rng) for reach in reaches)
        return [place, shape, tremor]

    @cached_property
    def _modes(self) -> list[Floats]:
        """Ways in which strokes can move, change shape and swell, as nodes x 2 x fields."""
        place, shape, _ = self._noise
        x, y = (self.points - smooth(self.strokes, self.points, _LOOP_REACH * self._nodes_a_letter)).T[..., None]

        def swelling(field: Floats) -> Floats:
            return np.stack([np.hstack([x * field, 0.6 * y * field, 0 * field]), np.hstack([0 * field, 0 * field, y * field])], 1)

        def moving(field: Floats) -> Floats:
            return self.layout.letter * np.stack([np.hstack([field, 0 * field]), np.hstack([0 * field, field])], 1)

        modes = moving(place), moving(shape), swelling(place), swelling(np.ones_like(x))
        return [self._fluent(mode).astype(np.float32).reshape(2 * len(x), -1) for mode in modes]

    def _fluent(self, shifts: Floats) -> Floats:
        return fluent(shifts, self.points, self.strokes.continues, self.strokes.links, self.layout.letter)

    @cached_property
    def _tails(self) -> tuple[Floats, NDArray[np.integer]]:
        """How much of the nearer end's lengthening each node takes, signed along the stroke, and which end it is."""
        strokes, index = self.strokes, np.arange(len(self.points))
        first, last = strokes.ends[strokes.stroke_of].T
        finishing = (last - index < index - first).astype(int)
        reach = np.minimum((last - first) / 2, _TAIL_REACH * self._nodes_a_letter)
        # A tail stops where another stroke rests on it.
        for node in strokes.links[:, 1]:
            same = (strokes.stroke_of == strokes.stroke_of[node]) & (finishing == finishing[node])
            reach[same] = np.minimum(reach[same], max(1, min(node - first[node], last[node] - node)))
        taken = np.maximum(1 - np.minimum(index - first, last - index) / reach, 0) * reach
        free = strokes.free[strokes.stroke_of, finishing]
        return taken * free * (2 * finishing - 1), 2 * strokes.stroke_of + finishing

    def wander(self, rng: np.random.Generator, columns: int = 1) -> Floats:
        """Standard normal values that change slowly along the line."""
        return np.asarray(self._noise[0] @ rng.standard_normal((_FIELDS, columns)))

    def stroke_shifts(self, hand: Hand, amount: float, rng: np.random.Generator) -> Floats:
        sizes = (hand.stroke_place, hand.stroke_shape, hand.loops, hand.loop_habit)
        shifts = sum(
            size * (mode @ rng.standard_normal(mode.shape[1], np.float32))
            for mode, size in zip(self._modes, sizes, strict=True)
        )
        return amount * np.reshape(shifts, (-1, 2))

    def tremor(self, hand: Hand, rng: np.random.Generator) -> Floats:
        return np.asarray(self._noise[2] @ rng.normal(0, hand.tremor * rng.random() * self.layout.letter, (_FIELDS, 2)))

    def with_new_tails(self, points: Floats, spread: float, rng: np.random.Generator) -> Floats:
        """Each free end stops earlier on its path, or carries on in its direction."""
        strokes, index = self.strokes, np.arange(len(points))
        taken, end = self._tails
        wanted = index + taken * np.expm1(rng.normal(0, spread, 2 * len(strokes.starts)).clip(-0.9, 0.6))[end]
        first, last = strokes.ends[strokes.stroke_of].T
        within = np.clip(wanted, first, last)
        tip, inner = np.where(wanted > last, [last, np.maximum(last - 4, first)], [first, np.minimum(first + 4, last)])
        onward = (points[tip] - points[inner]) * (np.abs(wanted - within) / np.abs(tip - inner))[:, None]
        return np.asarray(np.column_stack([np.interp(within, index, axis) for axis in points.T]) + onward)

    def strain(self, points: Floats) -> float:
        lines = self.strokes.continues[:-1]
        before, after = np.diff(self.points, axis=0)[lines], np.diff(points, axis=0)[lines]
        stretch = np.sum(before * after, axis=1) / (np.sum(before**2, axis=1) + 1e-12)
        return float(np.mean((stretch < 0.15) | (stretch > 3)))

    def drawn(self, hand: Hand, rng: np.random.Generator) -> NDArray[np.bool_]:
        """Which lines get ink, after blunt ends have lost their tapers and the pen has lifted here and there."""
        strokes = self.strokes
        drawn = strokes.continues.copy()
        taper = int(np.ceil(2 * strokes.pen_width / strokes.spacing))
        long = strokes.lasts - strokes.starts > 4 * taper
        blunt = strokes.free & long[:, None] & (rng.random(strokes.free.shape) < hand.blunt_share)
        for start in strokes.starts[blunt[:, 0]]:
            drawn[start : start + taper] = False
        for last in strokes.lasts[blunt[:, 1]]:
            drawn[last - taper : last] = False
        # The pen leaves the paper where it was already light.
        chances = long[strokes.stroke_of] / (strokes.weight + 0.1) ** 4
        for node in np.searchsorted(np.cumsum(chances), chances.sum() * rng.random(rng.poisson(hand.lifts))):
            drawn[node : node + taper] &= not long.any()
        return drawn

"""Where the pen lands and leaves: longer and shorter tails, blunt ends and extra lifts."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from paraph.jit import compiled
from paraph.synthesis.image.hands import ImageVariation
from paraph.synthesis.image.strokes import Strokes
from paraph.types import Floats, Ints

_STRAIGHT_ON = 4  # nodes over which an end's direction is taken
_SAME_DIRECTION = 0.7  # cosine
_TAIL_GROWTH_BOUNDS = (-0.9, 0.6)  # log ratios
_TAPER_WIDTHS = 2  # a taper's length, in pen widths
_BREAKABLE_FROM = 6  # a stroke's length, in tapers
_LIFT_INK_FLOOR, _LIFT_PREFERENCE = 0.1, 4  # a lift's chance falls with this power of the ink
_MOST_LIFTS = 3


@dataclass(frozen=True)
class Tails:
    """For each node, how far it slides along its stroke when the nearer end's tail doubles, and which end that is."""

    strokes: Strokes
    slide: Floats
    end: Ints

    @classmethod
    def of(cls, strokes: Strokes, longest: float) -> Self:
        index = np.arange(len(strokes.nodes))
        first, last = strokes.ends[strokes.stroke_of].T
        finishing = (last - index < index - first).astype(int)
        inward, end = np.minimum(index - first, last - index), 2 * strokes.stroke_of + finishing
        lengths = np.minimum((strokes.lasts - strokes.starts) / 2, longest).repeat(2) * strokes.free.ravel()
        # A tail stops where another stroke rests on it, and where it turns away from the direction of its tip.
        steps = np.diff(strokes.nodes, axis=0, append=strokes.nodes[-1:])
        tips = np.where(finishing, np.maximum(last - _STRAIGHT_ON, first), np.minimum(first + _STRAIGHT_ON, last - 1))
        turned = (np.einsum("ij,ij->i", steps, steps[tips]) < _SAME_DIRECTION * strokes.spacing**2) & strokes.continues
        stops = np.union1d(strokes.links[:, 1], np.flatnonzero(turned))
        np.minimum.at(lengths, end[stops], inward[stops])
        return cls(strokes, np.maximum(lengths[end] - inward, 0) * (2 * finishing - 1), end)

    def varied(self, points: Floats, spread: float, rng: np.random.Generator) -> Floats:
        """Each free end stops earlier on its path, or carries on in its direction."""
        growth = np.expm1(rng.normal(0, spread, self.strokes.free.size).clip(*_TAIL_GROWTH_BOUNDS))
        return _slid(points, self.slide * growth[self.end], self.strokes.ends)


@dataclass(frozen=True)
class Breaks:
    """Where ink may be left out. `taper` counts nodes, and `chances` adds up each node's chance of a lift."""

    strokes: Strokes
    taper: int
    tapered: NDArray[np.bool_]
    chances: Floats

    @classmethod
    def of(cls, strokes: Strokes) -> Self:
        taper = max(1, int(np.ceil(_TAPER_WIDTHS * strokes.pen_width / strokes.spacing)))
        long = strokes.lasts - strokes.starts > _BREAKABLE_FROM * taper
        # The pen leaves the paper where it was already light.
        chances = np.cumsum(long[strokes.stroke_of] / (strokes.weight + _LIFT_INK_FLOOR) ** _LIFT_PREFERENCE)
        return cls(strokes, taper, strokes.free & long[:, None], chances)

    def drawn_lines(self, hand: ImageVariation, amount: float, rng: np.random.Generator) -> NDArray[np.bool_]:
        """Which lines get ink, after blunt ends have lost their tapers and the pen has lifted here and there."""
        drawn = self.strokes.continues.copy()
        blunt = self.tapered & (rng.random(self.tapered.shape) < hand.blunt_share)
        lifts = min(_MOST_LIFTS, rng.poisson(amount * hand.lifts)) if self.chances[-1] else 0
        gaps = self.chances.searchsorted(self.chances[-1] * rng.random(lifts))
        for node in (*(self.strokes.ends - (0, self.taper))[blunt], *gaps):
            drawn[node : node + self.taper] = False
        return drawn


@compiled
def _slid(points: Floats, slides: Floats, ends: Ints) -> Floats:
    """Each point moved along its stroke by a number of nodes, and straight on beyond the stroke's ends."""
    moved = np.empty_like(points)
    for first, last in ends:
        for i in range(first, last + 1):
            place = i + slides[i]
            if place < first:
                a, b = first, min(first + _STRAIGHT_ON, last)
            elif place >= last:
                a, b = max(last - _STRAIGHT_ON, first), last
            else:
                a, b = int(place), int(place) + 1
            for axis in range(2):
                moved[i, axis] = points[a, axis] + (points[b, axis] - points[a, axis]) * (place - a) / (b - a)
    return moved

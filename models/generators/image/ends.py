"""Where the pen lands and leaves: longer and shorter tails, blunt ends and extra lifts."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from models.generators.image.hands import Hand
from models.generators.image.strokes import Strokes
from signatures.types import Floats, Ints

_STRAIGHT_ON = 4  # nodes over which an end's direction is taken
_SAME_DIRECTION = 0.7  # cosine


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
        strokes, index = self.strokes, np.arange(len(points))
        wanted = index + self.slide * np.expm1(rng.normal(0, spread, strokes.free.size).clip(-0.9, 0.6))[self.end]
        first, last = strokes.ends[strokes.stroke_of].T
        within = np.clip(wanted, first, last)
        tip = np.where(wanted > last, last, first)
        inner = np.clip(np.where(wanted > last, last - _STRAIGHT_ON, first + _STRAIGHT_ON), first, last)
        onward = (points[tip] - points[inner]) * (np.abs(wanted - within) / np.abs(tip - inner))[:, None]
        return np.asarray(np.column_stack([np.interp(within, index, axis) for axis in points.T]) + onward)


def drawn_lines(strokes: Strokes, hand: Hand, amount: float, rng: np.random.Generator) -> NDArray[np.bool_]:
    """Which lines get ink, after blunt ends have lost their tapers and the pen has lifted here and there."""
    drawn = strokes.continues.copy()
    taper = max(1, int(np.ceil(2 * strokes.pen_width / strokes.spacing)))
    long = strokes.lasts - strokes.starts > 6 * taper
    blunt = strokes.free & long[:, None] & (rng.random(strokes.free.shape) < hand.blunt_share)
    for start in strokes.starts[blunt[:, 0]]:
        drawn[start : start + taper] = False
    for last in strokes.lasts[blunt[:, 1]]:
        drawn[last - taper : last] = False
    # The pen leaves the paper where it was already light.
    chances = np.cumsum(long[strokes.stroke_of] / (strokes.weight + 0.1) ** 4)
    lifts = min(3, rng.poisson(amount * hand.lifts)) if long.any() else 0
    for node in np.searchsorted(chances, chances[-1] * rng.random(lifts)):
        drawn[node : node + taper] = False
    return drawn

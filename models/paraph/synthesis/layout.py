"""Smooth changes to a signature's layout, as a short code: pose, proportions, spacing and the place of its parts."""

from dataclasses import dataclass

import numpy as np

from paraph.types import Floats

_WAVES_ALONG, _WAVES_ACROSS = 8, 3
_WAVES = [(along, across) for along in range(_WAVES_ALONG) for across in range(_WAVES_ACROSS) if along or across]
_HALF_SPAN = 2  # of the box that the waves fill, in standard deviations of the ink
AFFINE_SIZE = 3
CODE_SIZE = AFFINE_SIZE + 2 * len(_WAVES)

# One standard deviation of a typical writer's signatures about their mean.
_TURN, _STRETCH, _SLANT, _RIPPLE = 0.035, 0.055, 0.04, 0.095
_SPREAD_AT_FULL_TURN = 0.5  # across the line of writing; a flatter signature turns less
_RIPPLE_ELONGATION = 0.25  # the power of the aspect by which ripples run along the writing rather than across it
_THINNEST = 0.12
STEEPEST_RISE = 1  # the slope of the line of writing


@dataclass(frozen=True)
class Layout:
    """Points are centred and scaled to a root mean square of 1.

    `axes` has the direction of writing and the one across it as rows, and `spread` the ink's deviation along each.
    `looseness` is how much a signature of this style is expected to vary, where 1 is usual.
    """

    axes: Floats
    spread: Floats
    looseness: float = 1

    @classmethod
    def of(cls, points: Floats) -> "Layout":
        variances, directions = np.linalg.eigh(np.cov(points.T))
        along = directions[:, 1]
        return cls(np.array([along, [-along[1], along[0]]]), np.sqrt(np.maximum(variances[::-1], _THINNEST**2)))

    @property
    def letter(self) -> float:
        """The scale of the signature's details, which is smaller in a long name than in a round flourish."""
        return float(np.sqrt(self.spread.prod()))

    def basis(self, points: Floats) -> Floats:
        """Points x 2 x code: `basis @ code` is each point's displacement."""
        u, v = self.axes @ points.T
        waves = np.array(_WAVES) * np.pi / (2 * _HALF_SPAN) / self.spread
        heights = 1 / (1 + np.sum((waves * self.letter) ** 2, axis=1))
        heights *= _RIPPLE * self.letter * 2 / np.linalg.norm(heights)
        ripples = heights * np.cos(np.outer(u + _HALF_SPAN * self.spread[0], waves[:, 0]))
        ripples *= np.cos(np.outer(v + _HALF_SPAN * self.spread[1], waves[:, 1]))
        lean, zeros = (self.spread[0] / self.spread[1]) ** _RIPPLE_ELONGATION, np.zeros_like(ripples)
        turn = _TURN * np.sqrt(self.spread[1] / _SPREAD_AT_FULL_TURN)
        along = np.column_stack([-turn * v, _STRETCH * u, _SLANT * v, ripples * lean, zeros])
        across = np.column_stack([turn * u, -_STRETCH * v, 0 * v, zeros, ripples / lean])
        return np.asarray(self.looseness * self.axes.T @ np.stack([along, across], axis=1))


def normalise(points: Floats, weights: Floats | None = None) -> tuple[Floats, float]:
    """The points about their centre at a root mean square of 1, and the size that was divided out."""
    centred = points - np.average(points, axis=0, weights=weights)
    size = max(float(np.sqrt(np.average(np.sum(centred**2, axis=1), weights=weights))), 1e-9)
    return centred / size, size


def fit_code(basis: Floats, shifts: Floats, precision: Floats) -> Floats:
    """The likeliest code for these displacements between two signatures, given each one's precision."""
    total = precision.sum() + 1e-12
    # Both signatures were centred by their ink, so a shift of the whole is free.
    centred = basis - np.tensordot(precision, basis, 1) / total
    design = centred.reshape(-1, basis.shape[2])
    weighted = design.T * precision.repeat(2)
    return np.asarray(np.linalg.solve(weighted @ design + np.eye(basis.shape[2]) / 2, weighted @ shifts.ravel()))

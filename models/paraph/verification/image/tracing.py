"""A signature as a few hundred short pieces of stroke, whatever its resolution."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraph.geometry.paths import pieces, slope, smooth
from paraph.types import Floats, Pixels
from paraph.verification.image.lines import UNIT, Lines, cuts_of, find_lines, radius_of, thickened
from paraph.verification.image.texture import Texture

Vectors = NDArray[np.complexfloating]

_PIECE = 0.055  # Of the radius, unless that would give more than about _PIECES.
_PIECES = 400
_MOST_PIECES = 700
_LEAST_RADIUS = UNIT / 2
_LEAST_VARIANCE = 0.01  # Added along each axis, in squared radii.
_DENSITY_STRIDE, _DENSITY_REACH = 3, 0.15  # In pieces, and in radii.
_MOST_DENSITY_EXPONENT = 30  # Avoids underflow.
_EDGE_KERNEL = (1, 2, 3, 4, 3, 2, 1)

# Smoothing along the line, in pixels.
_FINE_BLUR, _MEDIUM_BLUR, _COARSE_BLUR = 1.5, 3.0, 6.0
_INK_BLUR, _LEAN_BLUR, _GRAIN_BLUR, _WOBBLE_BLUR = 3.0, 3.0, 3.0, 8.0

# Distances along the line, in pixels.
_JUNCTION_CORE, _JUNCTION_FADE = 2, 4  # Beyond a junction's core, a piece fades in to full weight.
_PLAIN_FROM_JUNCTION, _PLAIN_FROM_END = 5, 3
_OPEN_FROM = 14  # From both.

_LEAST_CLEAR = 0.15
_TYPICAL_BEND = 0.3  # Pixels.
_TIGHT_RADIUS = 40  # Pixels. Tighter turns add little more wobble.
_CUBED_SPEED_FLOOR = 0.01  # Bounds the turn at a cusp.
# Below these, a trait's logarithm would follow the noise of a perfect line.
_WOBBLE_FLOOR, _GRAIN_FLOOR, _CURVATURE_FLOOR, _CONTRAST_FLOOR = 0.002, 0.005, 0.03, 1e-4


class LineTraits(NamedTuple):
    """The quality of the line as a whole. All but `pooling` are logarithms."""

    wobble: float  # How much the curvature changes along long strokes.
    grain: float  # The same over a few pixels: sharp detail.
    curvature: float
    pooling: float  # Correlation of ink with curvature: a pen that slows down in bends leaves more ink there.
    contrast: float  # How much the ink varies along the line.
    density: float
    aspect: float
    length: float


@dataclass(frozen=True, eq=False)
class Trace:
    """A row a piece. Points are centred on the ink, in units of its radius; a tangent spans its piece.

    `weights` follow the pieces' lengths, and `clear` also discounts junctions, where the ink is of two strokes.
    `ink` is standardised, so that neither the pen nor the exposure shows in it. The columns of `vectors` point
    to where the ink swells along the stroke, to its darker side, and to the inside of its bend.
    """

    points: Floats
    tangents: Floats
    weights: Floats
    clear: Floats
    ink: Floats
    vectors: Vectors
    covariance: Floats
    edges: Floats
    traits: LineTraits
    texture: Texture
    cuts: Floats


def trace(grey: Pixels) -> Trace:
    lines = find_lines(grey)
    bounds = lines.bounds
    fine, medium, coarse = (smooth(lines.position, bounds, sigma) for sigma in (_FINE_BLUR, _MEDIUM_BLUR, _COARSE_BLUR))
    radius = max(radius_of(np.cov(fine, bias=True)), _LEAST_RADIUS)
    first, last = pieces(bounds, max(_PIECE * radius, bounds[-1] / _PIECES))
    longest = np.sort(np.argsort(first - last, kind="stable")[:_MOST_PIECES])
    first, last = first[longest], last[longest]
    middle = (first + last) // 2

    tangents = np.ascontiguousarray((fine[:, last] - fine[:, first] + 1e-3).T) / radius
    lengths = np.hypot(*tangents.T)
    weights = lengths / lengths.sum()
    points = np.ascontiguousarray((fine[:, first] + fine[:, last]).T) / (2 * radius)
    points -= weights @ points
    covariance = thickened((points.T * weights) @ points) + _LEAST_VARIANCE * np.eye(2)
    clear = weights * np.clip((lines.to_junction[middle] - _JUNCTION_CORE) / _JUNCTION_FADE, _LEAST_CLEAR, 1)
    clear /= clear.sum()

    ink = smooth(lines.ink[None], bounds, _INK_BLUR)
    normal = lines.normal[0, middle] + 1j * lines.normal[1, middle]
    swell = slope(ink, bounds)[0, middle] * 1j * normal
    lean = (1, 1j) @ smooth(lines.lean * lines.normal, bounds, _LEAN_BLUR)[:, middle]
    bend = (1, 1j) @ (medium - coarse)[:, middle]
    vectors = [_capped(swell, np.median(abs(swell))), _capped(lean, np.median(abs(lean))), _capped(bend, _TYPICAL_BEND)]
    traits = LineTraits(
        *_line_quality(lines, fine - medium, medium - coarse),
        density=_density(points, lengths),
        aspect=np.log(covariance[0, 0] / covariance[1, 1]) / 2,
        length=np.log(lengths.sum()),
    )
    amount = standardised((ink[0] + lines.ink)[middle], clear)
    edges, texture = _edges(lines), Texture.of(lines, middle)
    columns = np.stack(vectors, 1)
    return Trace(points, tangents, weights, clear, amount, columns, covariance, edges, traits, texture, cuts_of(grey))


def standardised(values: Floats, weights: Floats) -> Floats:
    """`weights` sum to 1."""
    centred = values - weights @ values
    return centred / float(np.sqrt(weights @ centred**2 + 1e-9))


def _capped(vectors: Vectors, typical: float | np.floating) -> Vectors:
    return np.asarray(vectors / (abs(vectors) + typical + 1e-6))


def _edges(lines: Lines) -> Floats:
    """Smoothed over a few degrees. The square root makes it a unit vector."""
    histogram = np.convolve(np.pad(lines.edges + 1e-6, len(_EDGE_KERNEL) // 2, "wrap"), _EDGE_KERNEL, "valid")
    return np.asarray(np.sqrt(histogram / histogram.sum()), float)


def _line_quality(lines: Lines, fine_bend: Floats, bend: Floats) -> tuple[float, float, float, float, float]:
    def shares(chosen: NDArray[np.bool_]) -> Floats:
        weights: Floats = chosen + 1e-6
        return weights / float(weights.sum())

    plain = shares((lines.to_junction > _PLAIN_FROM_JUNCTION) & (lines.to_end > _PLAIN_FROM_END))
    open_line = np.minimum(lines.to_junction, lines.to_end) > _OPEN_FROM
    velocity = slope(smooth(lines.position, lines.bounds, _WOBBLE_BLUR), lines.bounds)
    turning = slope(velocity, lines.bounds)
    turn = (velocity[0] * turning[1] - velocity[1] * turning[0]) / (np.hypot(*velocity) ** 3 + _CUBED_SPEED_FLOOR)
    change = slope(np.tanh(_TIGHT_RADIUS * turn)[None] * open_line, lines.bounds)[0]
    ripple = np.sum((fine_bend - smooth(fine_bend, lines.bounds, _GRAIN_BLUR)) * lines.normal, axis=0)
    curvature = np.log(abs(np.sum(bend * lines.normal, axis=0)) + _CURVATURE_FLOOR)
    return (
        float(shares(open_line) @ np.log(abs(change) + _WOBBLE_FLOOR)),
        float(plain @ np.log(abs(ripple) + _GRAIN_FLOOR)),
        float(plain @ curvature),
        float(plain @ (standardised(curvature, plain) * standardised(lines.ink, plain))),
        float(np.log(plain @ (lines.ink - plain @ lines.ink) ** 2 + _CONTRAST_FLOOR) / 2),
    )


def _density(points: Floats, lengths: Floats) -> float:
    """How much line lies near a typical piece."""
    (x, y), lengths = points[::_DENSITY_STRIDE].T, _DENSITY_STRIDE * lengths[::_DENSITY_STRIDE]
    squares = (x[:, None] - x) ** 2 + (y[:, None] - y) ** 2
    nearness = np.exp(-np.minimum(squares / (2 * _DENSITY_REACH**2), _MOST_DENSITY_EXPONENT))
    return float(np.average(np.log(nearness @ lengths), weights=lengths))

"""How a forger evens out a layout. Much of what makes a signature the writer's own is where it is uneven."""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import ndtri

from paraph.synthesis.layout import STEEPEST_RISE
from paraph.types import Floats

# The share of the way that a forger goes, for each kind of unevenness.
_HEIGHTS, _TAPER, _CROWDING = 0.8, 0.7, 0.6
_LEVELS = np.linspace(0, 1, 7)
_USUAL_HEIGHTS = ndtri(0.06 + 0.88 * _LEVELS)
_NARROWEST, _WIDEST = 0.75, 1.7  # a band of heights, against the writer's
_STEEPEST_TAPER = 0.3
_CROWD_REACH, _FURTHEST = 0.5, 0.8  # in letters
_NEIGHBOURS = 300


def evening(points: Floats, letter: float) -> Floats:
    """Shifts that enlarge small letters against tall ones, keep up a dwindling hand and open out crowded strokes.

    `points` are centred, and evenly spaced along their strokes.
    """
    along = points[:, 0]
    rise = np.clip(along @ points[:, 1] / (along @ along + 1e-9), -STEEPEST_RISE, STEEPEST_RISE)
    heights = points[:, 1] - rise * along
    shifts = _CROWDING * _from_crowds(points, _CROWD_REACH * letter)
    shifts[:, 1] += _HEIGHTS * (_usual(heights) - heights) - _TAPER * _taper(along, heights) * heights
    return np.asarray(shifts.clip(-_FURTHEST * letter, _FURTHEST * letter))


def _usual(heights: Floats) -> Floats:
    """The same heights in the same order and with the same spread, but distributed more as in most signatures."""
    levels = np.quantile(heights, _LEVELS)
    # Opening an underline's band in full would bend the strokes that leave it, and closing a loop's would point it.
    own = np.diff(levels)
    bands = np.clip(np.diff(_USUAL_HEIGHTS) * heights.std(), _NARROWEST * own, _WIDEST * own)
    return np.asarray(_standard(np.interp(heights, levels, np.append(0, np.cumsum(bands)))) * heights.std())


def _taper(along: Floats, heights: Floats) -> Floats:
    """The share by which the writing at each point is taller than elsewhere, from its trend along the line."""
    place = _standard(along)
    trend = np.mean(place * np.abs(_standard(heights)))
    return np.asarray(np.clip(trend, -_STEEPEST_TAPER, _STEEPEST_TAPER) * place)


def _from_crowds(points: Floats, reach: float) -> Floats:
    others = points[:: max(1, len(points) // _NEIGHBOURS)]
    nearness = np.exp(-cdist(points, others, "sqeuclidean") / (2 * reach**2))
    crowding = nearness.sum(axis=1, keepdims=True)
    # A tangle opens no faster than the rest, or strokes that ran together there would tear.
    return np.asarray((crowding * points - nearness @ others) / np.maximum(crowding, crowding.mean()))


def _standard(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / (values.std() + 1e-9))

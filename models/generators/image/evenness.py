"""How a forger evens out a layout. Much of what makes a signature the writer's own is where it is uneven."""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import ndtri

from signatures.types import Floats

# The share of the way that a forger goes, for each kind of unevenness.
_HEIGHTS, _TAPER, _CROWDING = 0.8, 0.7, 0.6
_LEVELS = np.linspace(0, 1, 7)
_USUAL_HEIGHTS = ndtri(0.06 + 0.88 * _LEVELS)
_MOST_OPENING, _STEEPEST_TAPER = 1.7, 0.3
_CROWD_REACH, _FURTHEST = 0.5, 0.8  # in letters
_NEIGHBOURS = 300
_MOST_RESHAPING = 0.22  # of the log of width over height


def evening(points: Floats, letter: float) -> Floats:
    """Shifts that enlarge small letters against tall ones, keep up a dwindling hand and open out crowded strokes.

    `points` are centred, and evenly spaced along their strokes.
    """
    along = points[:, 0]
    rise = np.clip(along @ points[:, 1] / (along @ along + 1e-9), -1, 1)
    heights = points[:, 1] - rise * along
    shifts = _CROWDING * _from_crowds(points, _CROWD_REACH * letter)
    shifts[:, 1] += _HEIGHTS * (_usual(heights) - heights) - _TAPER * _taper(along, heights) * heights
    return np.asarray(shifts.clip(-_FURTHEST * letter, _FURTHEST * letter))


def in_proportion(points: Floats, model: Floats, amount: float) -> Floats:
    """Whatever happens to the letters, a forger can see the outline, and keeps near its proportions."""
    wider, taller = np.log((points.std(axis=0) + 0.01) / (model.std(axis=0) + 0.01))
    most = _MOST_RESHAPING * amount
    excess = wider - taller - most * np.tanh((wider - taller) / most)
    return np.asarray(points * np.exp([-excess / 2, excess / 2]))


def _usual(heights: Floats) -> Floats:
    """The same heights in the same order and with the same spread, but distributed more as in most signatures."""
    levels = np.quantile(heights, _LEVELS)
    # An underline puts much ink at one height, and opening that band in full would bend the strokes that leave it.
    bands = np.minimum(np.diff(_USUAL_HEIGHTS) * heights.std(), _MOST_OPENING * np.diff(levels))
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
    return np.asarray((crowding * points - nearness @ others) / crowding.mean())


def _standard(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / (values.std() + 1e-9))

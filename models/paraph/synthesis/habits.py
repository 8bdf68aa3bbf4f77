"""What another hand does to a signature's shape. Forgers drift from the writer's habits towards common ones."""

import numpy as np

from paraph.synthesis.layout import STEEPEST_RISE, Layout
from paraph.types import Floats

# For slant, log steepness and the baseline's angle: the population's usual value, the share of the way there that a
# forger goes, and the unit in which forgers differ. Real forgers go half as far, which teaches a model less.
_COMMON = np.array([0.12, -0.2, -0.1])
_PULL = np.array([1.3, 1.0, 0.8])
_UNIT = np.array([0.11, 0.2, 0.032])
_SCATTER, _FURTHEST_PULL, _LEAST_DEPARTURE, _MOST_DEPARTURE = 0.6, 2.5, 2.6, 3.2  # in those units
_MOST_AMOUNT = 2  # more variation than this changes the habits no further
_SHEAR_A_SLANT = 1.7
_MOST_RESHAPING = 0.22  # of the log of width over height
_STEEP_FROM = 0.5  # the sine of the angle from which a step shows the slant
# These keep the logarithms finite for a flat line.
_LEAST_TRAVEL, _LEAST_SPREAD = 0.02, 0.01  # along each axis: of the line's length, and of the signature's size


def measure(steps: Floats, layout: Layout) -> Floats:
    """The habits of the line whose small steps these are."""
    lengths = np.hypot(*steps.T)
    steep = np.abs(steps[:, 1]) > _STEEP_FROM * lengths
    slant = np.sum(-steps[steep, 0] * np.sign(steps[steep, 1])) / (lengths[steep].sum() + 1e-9)
    across, down = np.abs(steps).sum(axis=0) + _LEAST_TRAVEL * lengths.sum() + 1e-9
    covariance = layout.axes.T @ np.diag(layout.spread**2) @ layout.axes
    rise = np.clip(covariance[0, 1] / covariance[0, 0], -STEEPEST_RISE, STEEPEST_RISE)
    return np.array([slant, np.log(down / across), np.arctan(rise)])


def other_hand(own: Floats, amount: float, rng: np.random.Generator) -> Floats:
    """A linear map that leans and heightens the letters about the line of writing, and tilts that line."""
    departure = rng.normal(np.clip(_PULL * (_COMMON - own) / _UNIT, -_FURTHEST_PULL, _FURTHEST_PULL), _SCATTER)
    # Another person's habits are never quite the writer's.
    departure *= max(1, _LEAST_DEPARTURE / float(np.hypot(*departure[:2])))
    slant, steepness, tilt = min(amount, _MOST_AMOUNT) * _UNIT * departure.clip(-_MOST_DEPARTURE, _MOST_DEPARTURE)
    wider, taller = np.exp(np.array([-0.5, 0.5]) * steepness)
    letters = np.array([[wider, -_SHEAR_A_SLANT * slant * taller], [0, taller]])
    rise = np.tan(own[2])
    return np.asarray(np.array([[1, 0], [rise + tilt, 1]]) @ letters @ np.array([[1, 0], [-rise, 1]]))


def in_proportion(points: Floats, model: Floats, amount: float) -> Floats:
    """Whatever happens to the letters, a forger can see the outline, and keeps near its proportions."""
    wider, taller = np.log((points.std(axis=0) + _LEAST_SPREAD) / (model.std(axis=0) + _LEAST_SPREAD))
    most = _MOST_RESHAPING * amount
    excess = wider - taller - most * np.tanh((wider - taller) / most)
    return np.asarray(points * np.exp([-excess / 2, excess / 2]))

"""What another hand does to a signature's shape. Forgers drift from the writer's habits towards common ones."""

import numpy as np

from models.generators.layout import Layout
from signatures.types import Floats

# The population's usual slant and steepness, the share of the way there that a forger goes, and the scatter.
_COMMON = np.array([0.19, -0.2])
_PULL = np.array([0.5, 0.35])
_SCATTER = np.array([0.11, 0.2])
_LEAST_DEPARTURE = 1.5
_SHEAR_A_SLANT = 1.7


def measure(steps: Floats) -> Floats:
    """Slant and log steepness of the line whose small steps these are."""
    lengths = np.hypot(*steps.T)
    steep = np.abs(steps[:, 1]) > lengths / 2
    slant = np.sum(-steps[steep, 0] * np.sign(steps[steep, 1])) / (lengths[steep].sum() + 1e-9)
    across, down = np.abs(steps).sum(axis=0) + 0.02 * lengths.sum() + 1e-9
    return np.array([slant, np.log(down / across)])


def other_hand(own: Floats, layout: Layout, amount: float, rng: np.random.Generator) -> Floats:
    """A linear map that leans and heightens the letters about the line of writing, which stays where it is."""
    departure = _PULL * (_COMMON - own) / _SCATTER + rng.standard_normal(2)
    # Another person's habits are never quite the writer's.
    slant, steepness = amount * _SCATTER * departure * max(1, _LEAST_DEPARTURE / float(np.hypot(*departure)))
    covariance = layout.axes.T @ np.diag(layout.spread**2) @ layout.axes
    rise = np.clip(covariance[0, 1] / covariance[0, 0], -1, 1)
    baseline = np.array([[1, 0], [rise, 1]])
    wider, taller = np.exp(np.array([-0.5, 0.5]) * steepness)
    letters = np.array([[wider, -_SHEAR_A_SLANT * slant * taller], [0, taller]])
    return np.asarray(baseline @ letters @ np.linalg.inv(baseline))

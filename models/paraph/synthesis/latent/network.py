"""The generator network, which turns noise into a code: how one signature departs from the writer's mean.

Codes are scaled so that the population prior is a standard normal. The network starts as the identity, which is
that prior, and training bends it towards the codes measured on the writer's references.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np

from paraph.types import Floats

Array = TypeVar("Array", bound=Any)

LATENT = 12
_HIDDEN = 12
_SATURATION = 2  # the bound on a hidden unit's output
_PRIOR_AMOUNT = 1.5  # how many references the prior is worth, for the amount by which a writer varies
_UNSTEADINESS_DRAWS = 256
_VARIANCE_SCALE_POWER, _LEAST_VARIANCE_SCALE, _MOST_VARIANCE_SCALE = 1.5, 0.7, 1.4


def prior_weights(size: int) -> dict[str, Floats]:
    weights = {
        "gain": np.ones(size),
        "hidden": np.eye(LATENT, _HIDDEN),
        "bias": np.zeros(_HIDDEN),
        "output": np.zeros((_HIDDEN, size)),
    }
    return {name: values.astype(np.float32) for name, values in weights.items()}


def likely_unsteadiness(squares: float, known: int) -> float:
    """From the sum of the squared codes of `known` references about their mean, for each number in a code."""
    return float(np.sqrt((squares + _PRIOR_AMOUNT) / (known - 1 + _PRIOR_AMOUNT)))


def generate(weights: Mapping[str, Array], noise: Array) -> Array:
    """Runs on torch tensors in training and on NumPy arrays in serving, which then needs no torch.

    The first `LATENT` columns of noise drive the writer's own ways of varying. The rest go straight to the code, so
    that no direction can collapse.
    """
    hidden = noise[..., :LATENT] @ weights["hidden"] + weights["bias"]
    activation = _SATURATION * hidden / (1 + abs(hidden))
    codes: Array = noise[..., LATENT:] * weights["gain"] + activation @ weights["output"]
    return codes


@dataclass(frozen=True)
class CodeGenerator:
    """`known` is the number of references that the writer's mean was estimated from."""

    weights: dict[str, Floats]
    known: int

    @classmethod
    def prior(cls, size: int) -> Self:
        return cls(prior_weights(size), known=1)

    @cached_property
    def unsteadiness(self) -> float:
        """How much the writer varies, where 1 is the prior's amount."""
        noise = np.random.default_rng(0).standard_normal((_UNSTEADINESS_DRAWS, LATENT + len(self.weights["gain"])))
        return float(np.sqrt(np.mean(generate(self.weights, noise) ** 2)))

    def variance_scale(self, usual_variance: float) -> float:
        """The factor for all of this writer's changes, from how they compare with others who gave as many references.

        Registration and the prior both shrink the differences between writers, and the power restores them.
        """
        usual = likely_unsteadiness(usual_variance * (self.known - 1), self.known)
        scale = math.pow(self.unsteadiness / usual, _VARIANCE_SCALE_POWER)
        return min(max(scale, _LEAST_VARIANCE_SCALE), _MOST_VARIANCE_SCALE)

    def draw(self, rng: np.random.Generator) -> Floats:
        # The estimated mean is itself off by 1 / known of the variance, and a new signature shows both.
        code = generate(self.weights, rng.standard_normal(LATENT + len(self.weights["gain"])))
        return np.asarray(code * np.sqrt(1 + 1 / self.known))

"""The generator network, which turns noise into a code: how one signature departs from the writer's mean.

Codes are scaled so that the population prior is a standard normal. The network starts as the identity, which is
that prior, and training bends it towards the codes measured on the writer's references.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np

from models.checkpoint import Checkpoint, Tensors
from signatures.types import Floats

Array = TypeVar("Array", bound=Any)

_HIDDEN = 64


def prior_weights(size: int, seed: int) -> Tensors:
    hidden = np.random.default_rng(seed).normal(0, size**-0.5, (size, _HIDDEN))
    weights = {"gain": np.ones(size), "hidden": hidden, "bias": np.zeros(_HIDDEN), "output": np.zeros((_HIDDEN, size))}
    return {name: values.astype(np.float32) for name, values in weights.items()}


def generate(weights: Mapping[str, Array], noise: Array) -> Array:
    """Runs on torch tensors in training and on NumPy arrays in serving, which then needs no torch."""
    hidden = noise @ weights["hidden"] + weights["bias"]
    codes: Array = noise * weights["gain"] + (hidden / (1 + abs(hidden))) @ weights["output"]
    return codes


@dataclass(frozen=True)
class CodeGenerator:
    """`known` is the number of references that the writer's mean was estimated from."""

    weights: Tensors
    known: int

    @classmethod
    def load(cls, checkpoint: Checkpoint) -> Self:
        return cls(checkpoint.tensors, checkpoint.manifest["known"])

    @cached_property
    def unsteadiness(self) -> float:
        """How much the writer varies, where 1 is the population's usual amount."""
        noise = np.random.default_rng(0).standard_normal((256, len(self.weights["gain"])))
        return float(np.sqrt(np.mean(generate(self.weights, noise) ** 2)))

    @property
    def stroke_freedom(self) -> float:
        """The factor for changes finer than a code. A writer whose layout is steady has steadier strokes too."""
        return float(np.sqrt(self.unsteadiness))

    def draw(self, rng: np.random.Generator) -> Floats:
        # The estimated mean is itself off by 1 / known of the variance, and a new signature shows both.
        code = generate(self.weights, rng.standard_normal(len(self.weights["gain"])))
        return np.asarray(code * np.sqrt(1 + 1 / self.known))


def untrained(size: int) -> Checkpoint:
    return Checkpoint(prior_weights(size, 0), {"known": 1, "losses": {}})

"""Drawing candidates for a sample until one is fit to hand out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from models.protocols import ModelError, SampleRequest

Draft = TypeVar("Draft")

_ATTEMPTS = 200
_NEAREST, _FURTHEST = 0.35, 2.0
_MOST_STRAIN = 0.03


@dataclass(frozen=True)
class Candidate(Generic[Draft]):
    """`departure` is how far it moved from its source, over the distance expected of this request.

    `strain` is the share of its line that is folded back or stretched out of shape.
    """

    draft: Draft
    departure: float
    strain: float


def randomness(request: SampleRequest, index: int) -> np.random.Generator:
    return np.random.default_rng([request.seed, index, request.kind == "forgery"])


def roughness(request: SampleRequest) -> float:
    """How far a forger strays, from 1.6 for a rough imitation to 0.4 for a tracing. 1 is the usual skilled forger."""
    return 1.6 - 1.2 * request.skill if request.kind == "forgery" else 1


def first_fit(draw: Callable[[], Candidate[Draft]], request: SampleRequest) -> Draft:
    """Discard copies, broken candidates and those outside the writer's range."""
    for _ in range(_ATTEMPTS):
        candidate = draw()
        whole = candidate.strain <= _MOST_STRAIN * max(1, request.variation) ** 2
        if whole and _NEAREST <= candidate.departure <= _FURTHEST:
            return candidate.draft
    raise ModelError(
        "no_fit_sample", f"No candidate stayed whole and in range at variation {request.variation:g}. Try one nearer 1."
    )

"""What the pen verifier takes from real signatures, as `parameters/pen_verifier.json` holds it."""

from functools import cache
from typing import Any, NamedTuple, Self

from paraph import parameters

NAME = "pen_verifier"
MODES = {True: "with_clock", False: "without_clock"}


class PenParameters(NamedTuple):
    """For comparisons with a clock, or for those without."""

    typical: dict[str, float]  # The median residual between two genuine signatures, in each channel.
    edges: dict[str, float]  # What 1 genuine signature in 20 passes against one reference, in each aspect.
    weights: dict[str, list[float]]  # For each of the score's terms: with one reference, and with very many.

    @classmethod
    def from_json(cls, stored: dict[str, Any], *, timed: bool) -> Self:
        return cls(**stored[MODES[timed]])


@cache
def shipped(*, timed: bool) -> PenParameters:
    return PenParameters.from_json(parameters.load(NAME), timed=timed)

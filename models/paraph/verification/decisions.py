"""From a verifier's log-odds to a score between 0 and 1, and from a score to a decision."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from paraph.errors import ModelError
from paraph.types import Modality

Decision = Literal["accept", "review", "reject"]
Flag = Literal["replay", "synthetic"]
OperatingPoint = Literal["strict", "balanced", "lenient"]

DEFAULT_OPERATING_POINT: OperatingPoint = "balanced"

_LINEAR_LOG_ODDS = 15.0

# Log-odds by number of references; between and beyond these counts they are interpolated and held.
_COUNTS = (1, 2, 3, 5)
_ACCEPT: dict[Modality, tuple[float, ...]] = {"image": (2.3, 2.3, 2.2, 2.2), "pen": (1.8, 1.6, 1.4, 1.2)}
_REJECT: dict[Modality, tuple[float, ...]] = {"image": (-2.5, -2.5, -2.0, -1.5), "pen": (-2.0, -2.0, -2.0, -2.0)}
_SHIFT: dict[OperatingPoint, float] = {"strict": 1.5, "balanced": 0.0, "lenient": -1.5}


def to_score(log_odds: float) -> float:
    """The logistic function, slowed in its far tails so that different evidence never rounds to the same score."""
    excess = abs(log_odds) - _LINEAR_LOG_ODDS
    if excess > 0:
        log_odds = math.copysign(_LINEAR_LOG_ODDS + math.log1p(excess), log_odds)
    return 1 / (1 + math.exp(-log_odds))


@dataclass(frozen=True)
class Thresholds:
    """A score at or above `accept` is accepted, one below `reject` is rejected, and the rest go to review."""

    accept: float
    reject: float

    def decide(self, score: float) -> Decision:
        if score >= self.accept:
            return "accept"
        return "review" if score >= self.reject else "reject"

    def stricter(self, log_odds: float) -> "Thresholds":
        """Ask for this much more evidence before accepting. Infinitely more leaves only review and reject."""
        accept = _shifted(self.accept, log_odds)
        return Thresholds(accept, min(self.reject, accept))

    def more_patient(self, log_odds: float) -> "Thresholds":
        """Ask for this much more evidence before rejecting."""
        return Thresholds(self.accept, _shifted(self.reject, -log_odds))

    def at(self, operating_point: OperatingPoint) -> "Thresholds":
        """Move from the balanced operating point to another."""
        if operating_point not in _SHIFT:
            raise ModelError("invalid_option", f"The operating point is one of {', '.join(_SHIFT)}.")
        return self.stricter(_SHIFT[operating_point])


def _shifted(score: float, log_odds: float) -> float:
    return score / (score + (1 - score) * math.exp(-log_odds)) if log_odds else score


def default_thresholds(modality: Modality, references: int) -> Thresholds:
    """The balanced operating point."""
    accept, reject = (to_score(float(np.interp(references, _COUNTS, table[modality]))) for table in (_ACCEPT, _REJECT))
    return Thresholds(accept, reject)

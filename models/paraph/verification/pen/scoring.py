"""Weighing the evidence: a logistic model."""

import math

import numpy as np

from paraph.types import Floats
from paraph.verification.pen.evidence import PenEvidence

# Pressure moves the log-odds by no more than this, so leaving it out can gain no more.
PRESSURE_LIMIT = 1.5

_FREE_SLOWNESS = math.log(1.25)
_STRANGE = 0.7
_STRANGE_VELOCITY_WEIGHT = 2  # Where position has 1.
_HESITANCY_SCALE = 0.4  # For each standard deviation less briskness.


def terms(evidence: PenEvidence) -> dict[str, float]:
    """All but the last are signed so that more is better, and their weights are never negative."""
    timed = float(evidence.timed)
    mismatch = (evidence.position + _STRANGE_VELOCITY_WEIGHT * evidence.velocity) / (1 + _STRANGE_VELOCITY_WEIGHT)
    return {
        "position": -evidence.position,
        "velocity": -evidence.velocity,
        "snap": -math.expm1(evidence.snap),
        # Another name altogether, whose snap can still match by chance where the pen lifts.
        "strangeness": -max(mismatch - _STRANGE, 0),
        "pressure": -(evidence.pressure or 0.0),
        # Forgers are slow and hesitant. A writer in a hurry is still the writer.
        "slowness": -timed * max(evidence.change.writing_time - _FREE_SLOWNESS, 0),
        "hesitancy": -timed * math.log1p(_HESITANCY_SCALE * max(-evidence.departure.briskness, 0)),
        # A long signature is repeated less exactly by its owner, and much less exactly by anyone else.
        "intricacy": evidence.intricacy,
        # The best of many references is near to anything.
        "choice": -math.log(evidence.references),
        "bias": 1.0,
    }


def blend(references: int) -> Floats:
    """The shares of each term's two weights."""
    return np.array([1 / references, 1 - 1 / references])


def log_odds(evidence: PenEvidence, weights: dict[str, list[float]]) -> float:
    one, many = blend(evidence.references)
    parts = {
        name: value * (one * weights[name][0] + many * weights[name][1]) for name, value in terms(evidence).items()
    }
    parts["pressure"] = min(max(parts["pressure"], -PRESSURE_LIMIT), PRESSURE_LIMIT)
    return float(sum(parts.values()))

"""Weighing the evidence: a logistic model, fitted by `benchmarks/fit_pen_verifier.py`."""

import math

import numpy as np

from models.verifiers.pen.evidence import Evidence
from signatures.types import Floats

# Pressure moves the log-odds by no more than this, so leaving it out can gain no more.
PRESSURE_LIMIT = 1.5

# For each of `terms`, its weight with one reference and with very many; with a clock (True) and without.
WEIGHTS = {
    True: {
        "position": (1.14, 1.01),
        "velocity": (3.49, 8.23),
        "snap": (15.88, 16.3),
        "pressure": (1.75, 3.26),
        "slowness": (1.13, 0.0),
        "hesitancy": (3.21, 3.58),
        "intricacy": (2.68, 2.45),
        "choice": (0.61, 0.0),
        "bias": (6.71, 7.08),
    },
    False: {
        "position": (0.8, 2.29),
        "velocity": (3.87, 6.91),
        "snap": (3.07, 9.02),
        "pressure": (2.18, 3.73),
        "slowness": (0.0, 0.0),
        "hesitancy": (0.0, 0.0),
        "intricacy": (1.32, 2.11),
        "choice": (1.54, 0.44),
        "bias": (1.85, 4.19),
    },
}


def terms(evidence: Evidence) -> dict[str, float]:
    """All but the last are signed so that more is better, and their weights are never negative."""
    timed = float(evidence.timed)
    return {
        "position": -evidence.position,
        "velocity": -evidence.velocity,
        "snap": -evidence.snap,
        "pressure": -(evidence.pressure or 0.0),
        # Forgers are slow and hesitant. A writer in a hurry is still the writer.
        "slowness": -timed * math.log1p(0.4 * max(evidence.departure.writing_time, 0)),
        "hesitancy": -timed * math.log1p(0.4 * max(-evidence.departure.briskness, 0)),
        # A long signature is repeated less exactly by its owner, and much less exactly by anyone else.
        "intricacy": evidence.intricacy,
        # The best of many references is near to anything.
        "choice": -math.log(evidence.references),
        "bias": 1.0,
    }


def blend(references: int) -> Floats:
    """The shares of each term's two weights."""
    return np.array([1 / references, 1 - 1 / references])


def log_odds(evidence: Evidence) -> float:
    weights, (one, many) = WEIGHTS[evidence.timed], blend(evidence.references)
    parts = {
        name: value * (one * weights[name][0] + many * weights[name][1]) for name, value in terms(evidence).items()
    }
    parts["pressure"] = min(max(parts["pressure"], -PRESSURE_LIMIT), PRESSURE_LIMIT)
    return float(sum(parts.values()))

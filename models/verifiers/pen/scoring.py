"""Weighing the evidence: a logistic model, fitted by `benchmarks/fit_pen_verifier.py`."""

import math

import numpy as np

from models.verifiers.pen.evidence import Evidence
from signatures.types import Floats

# Pressure moves the log-odds by no more than this, so leaving it out can gain no more.
PRESSURE_LIMIT = 1.5

_FREE_SLOWNESS = math.log(1.25)
_STRANGE = 0.7

# For each of `terms`, its weight with one reference and with very many; with a clock (True) and without.
WEIGHTS = {
    True: {
        "position": (0.74, 1.02),
        "velocity": (2.86, 8.23),
        "snap": (12.1, 15.43),
        "strangeness": (12.0, 12.0),
        "pressure": (1.12, 3.33),
        "slowness": (4.77, 0.0),
        "hesitancy": (4.43, 3.57),
        "intricacy": (2.61, 2.5),
        "choice": (0.51, 0.0),
        "bias": (5.92, 7.2),
    },
    False: {
        "position": (0.77, 2.41),
        "velocity": (3.52, 7.19),
        "snap": (1.88, 6.78),
        "strangeness": (12.0, 12.0),
        "pressure": (1.96, 3.61),
        "slowness": (0.0, 0.0),
        "hesitancy": (0.0, 0.0),
        "intricacy": (1.1, 1.89),
        "choice": (1.61, 0.45),
        "bias": (1.56, 4.05),
    },
}


def terms(evidence: Evidence) -> dict[str, float]:
    """All but the last are signed so that more is better, and their weights are never negative."""
    timed = float(evidence.timed)
    return {
        "position": -evidence.position,
        "velocity": -evidence.velocity,
        "snap": -math.expm1(evidence.snap),
        # Another name altogether, whose snap can still match by chance where the pen lifts.
        "strangeness": -max((evidence.position + 2 * evidence.velocity) / 3 - _STRANGE, 0),
        "pressure": -(evidence.pressure or 0.0),
        # Forgers are slow and hesitant. A writer in a hurry is still the writer.
        "slowness": -timed * max(evidence.change.writing_time - _FREE_SLOWNESS, 0),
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

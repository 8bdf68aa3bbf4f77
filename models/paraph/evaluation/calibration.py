"""Thresholds fitted to a corpus for a chosen false-accept rate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr

from paraph import catalog
from paraph.errors import ModelError
from paraph.evaluation.metrics import CONFIDENCE, threshold_at
from paraph.evaluation.scores import KINDS, Outcome, ProbeKind, Tick, pooled, verify_draws
from paraph.evaluation.trials import Trial, draw_trials, modality_of
from paraph.io.corpus import Writer
from paraph.verification.decisions import Thresholds, default_thresholds

_COUNTS = (1, 2, 3, 5, 10)
_GENUINE_REJECTED = 0.02


@dataclass(frozen=True)
class Calibration:
    """`accepted` is the percentage of each kind of probe in the corpus that the thresholds accept."""

    references: int
    thresholds: Thresholds
    accepted: dict[ProbeKind, float]


def calibrate(
    writers: Sequence[Writer],
    rate: float,
    against: ProbeKind,
    *,
    verifier: str = catalog.DEFAULT_VERIFIER,
    draws: int = 3,
    tick: Tick = lambda *_: None,
) -> list[Calibration]:
    """One calibration for each number of references that the corpus supports at this rate."""
    modality = modality_of(writers)
    every = max(max(len(writer.genuine), len(writer.forgeries)) for writer in writers)
    fitted = []
    for count in _COUNTS:
        if count > 1 and sum(len(writer.genuine) > count for writer in writers) < 2:
            break
        trials = [draw_trials(writers, count, seed, probes=every) for seed in range(draws)]
        forgeries = _distinct(trials, against)
        share = supported_share(forgeries, rate)
        if share is not None:
            default = default_thresholds(modality, count)
            fitted.append(_fit(count, verify_draws(trials, verifier, tick), default, share, against))
        elif count == 1:
            raise _too_small(rate, forgeries, against)
    return fitted


def supported_share(forgeries: int, rate: float) -> float | None:
    """The most that a sample of this size may show accepted if the true rate is, with confidence, at most `rate`."""
    allowed = np.flatnonzero(bdtr(np.arange(forgeries), forgeries, rate) <= 1 - CONFIDENCE)
    return int(allowed[-1]) / forgeries if len(allowed) else None


def _distinct(draws: Sequence[Sequence[Trial]], kind: ProbeKind) -> int:
    """Trying one forgery against several choices of references does not make it several forgeries."""
    return len({(trial.name, probe) for trials in draws for trial in trials for probe in getattr(trial, kind)})


def _fit(count: int, outcomes: Sequence[Outcome], default: Thresholds, share: float, against: ProbeKind) -> Calibration:
    scores = {kind: values for kind in KINDS if len(values := pooled(outcomes, kind))}
    accept = max(threshold_at(scores[against], share), threshold_at(scores["random"], share))
    reject = min(accept, default.reject, float(np.quantile(scores["genuine"], _GENUINE_REJECTED)))
    accepted = {kind: 100 * float(np.mean(values >= accept)) for kind, values in scores.items()}
    return Calibration(count, Thresholds(accept, reject), accepted)


def _too_small(rate: float, forgeries: int, kind: ProbeKind) -> ModelError:
    needed = math.ceil(math.log(1 - CONFIDENCE) / math.log1p(-rate))
    problem = f"A false-accept rate of {100 * rate:g}% needs {needed:,} {kind} forgeries; the corpus has {forgeries:,}."
    if not forgeries:
        return ModelError("corpus_too_small", f"{problem} Add some, or calibrate against random forgeries.")
    lowest = math.ceil(10_000 * (1 - (1 - CONFIDENCE) ** (1 / forgeries))) / 100
    return ModelError("corpus_too_small", f"{problem} The lowest rate that it supports is {lowest:g}%.")

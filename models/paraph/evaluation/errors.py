"""A verifier's error rates on a corpus, in percent."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np

from paraph.evaluation.metrics import bootstrap_interval, det_curve, equal_error_rate
from paraph.evaluation.scores import KINDS, Outcome, ProbeKind, pooled
from paraph.types import Floats
from paraph.verification.decisions import Decision

_DET_POINTS = 300


@dataclass(frozen=True)
class Rate:
    """A percentage with its 95% interval."""

    percent: float
    low: float
    high: float


@dataclass(frozen=True)
class Errors:
    """Against one kind of forgery. `eer` has one threshold for all; `per_writer_eer` is the mean of `writers`."""

    eer: Rate
    per_writer_eer: Rate
    writers: dict[str, float]
    det: dict[str, list[float]]


@dataclass(frozen=True)
class VerifierResult:
    """`skilled` is None for a corpus with no forgeries. `decisions` are at the default thresholds."""

    references: int
    writers: int
    probes: dict[ProbeKind, int]
    skilled: Errors | None
    random: Errors | None
    decisions: dict[ProbeKind, dict[Decision, float]]


def summarise(references: int, outcomes: Sequence[Outcome]) -> VerifierResult:
    decisions = {}
    for kind in KINDS:
        counts = Counter(verdict.decision for each in outcomes for draw in each.verdicts[kind] for verdict in draw)
        if counts:
            decisions[kind] = {name: 100 * counts[name] / counts.total() for name in get_args(Decision)}
    probes = {kind: sum(each.distinct[kind] for each in outcomes) for kind in KINDS}
    skilled, random = _errors(outcomes, "skilled"), _errors(outcomes, "random")
    return VerifierResult(references, len(outcomes), probes, skilled, random, decisions)


def eer_with_interval(genuine: Sequence[Floats], impostor: Sequence[Floats], probes: int) -> Rate:
    """Both lists have one array of scores for each writer, and `probes` counts the scarcer kind."""

    def rate(writers: Sequence[int]) -> float:
        return equal_error_rate(*(np.concatenate([side[i] for i in writers]) for side in (genuine, impostor)))

    return _rate(rate(range(len(genuine))), bootstrap_interval(rate, len(genuine)), probes)


def _errors(outcomes: Sequence[Outcome], kind: ProbeKind) -> Errors | None:
    tested = [each for each in outcomes if each.distinct[kind]]
    if not tested:
        return None
    probes = min(sum(each.distinct[side] for each in tested) for side in (KINDS[0], kind))
    own = np.array([_own_eer(each, kind) for each in tested])
    curve = det_curve(pooled(tested, "genuine"), pooled(tested, kind))
    # Steps of equal ratio keep the detail where either rate is small.
    levels = np.geomspace(1e-5, 1, _DET_POINTS // 2)
    ends = np.searchsorted(-curve.false_accept, -levels), np.searchsorted(curve.false_reject, levels)
    kept = np.union1d(*ends).clip(max=len(curve.thresholds) - 1)
    return Errors(
        eer_with_interval([each.scores("genuine") for each in tested], [each.scores(kind) for each in tested], probes),
        _rate(float(own.mean()), bootstrap_interval(lambda writers: float(own[writers].mean()), len(own)), probes),
        {each.name: 100 * float(rate) for each, rate in zip(tested, own, strict=True)},
        {
            "threshold": np.minimum(curve.thresholds[kept], 1).tolist(),
            "false_accept": (100 * curve.false_accept[kept]).tolist(),
            "false_reject": (100 * curve.false_reject[kept]).tolist(),
        },
    )


def _own_eer(outcome: Outcome, kind: ProbeKind) -> float:
    draws = zip(outcome.verdicts["genuine"], outcome.verdicts[kind], strict=True)
    return float(np.mean([equal_error_rate([v.score for v in own], [v.score for v in other]) for own, other in draws]))


def _rate(share: float, interval: tuple[float, float], probes: int) -> Rate:
    # Resampling cannot show errors that never occurred. By the rule of three, 3 in `probes` may go unseen.
    return Rate(100 * share, 100 * interval[0], 100 * max(interval[1], min(3 / probes, 1)))

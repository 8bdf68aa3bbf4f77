"""Putting a corpus through the verifier, as the service would."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from paraph.evaluation.trials import Trial
from paraph.io.corpus import Writer
from paraph.types import Floats
from paraph.verification.comparison import Verdict
from paraph.verification.duplicates import distinct
from paraph.verifier import Verifier

ProbeKind = Literal["genuine", "skilled", "random"]
KINDS: tuple[ProbeKind, ...] = ("genuine", "skilled", "random")

# Called after each writer of each draw, with the task's name and its number of steps.
Tick = Callable[[str, int], None]


@dataclass(frozen=True)
class Outcome:
    """One writer's verdicts: for each kind of probe, a list for each draw. `distinct` counts different probes."""

    name: str
    verdicts: dict[ProbeKind, list[list[Verdict]]]
    distinct: dict[ProbeKind, int]

    def scores(self, kind: ProbeKind) -> Floats:
        return np.array([verdict.score for draw in self.verdicts[kind] for verdict in draw])


def without_duplicates(writer: Writer) -> Writer:
    """A probe that is a copy of a reference would flatter the verifier."""
    return replace(writer, genuine=[writer.genuine[i] for i in distinct([one.signature for one in writer.genuine])])


def verify_draws(draws: Sequence[Sequence[Trial]], verifier: str, tick: Tick = lambda *_: None) -> list[Outcome]:
    """Every draw holds the same writers in the same order."""
    outcomes = []
    for trials in zip(*draws, strict=True):
        verdicts: dict[ProbeKind, list[list[Verdict]]] = {kind: [] for kind in KINDS}
        for trial in trials:
            fitted = Verifier.fit(trial.references, model=verifier)
            for kind in KINDS:
                verdicts[kind].append([fitted.verify(probe) for probe in getattr(trial, kind)])
            tick(f"Verifying against {len(trial.references)}", len(draws) * len(draws[0]))
        different = {kind: len({probe for trial in trials for probe in getattr(trial, kind)}) for kind in KINDS}
        outcomes.append(Outcome(trials[0].name, verdicts, different))
    return outcomes


def pooled(outcomes: Sequence[Outcome], kind: ProbeKind) -> Floats:
    return np.concatenate([outcome.scores(kind) for outcome in outcomes])

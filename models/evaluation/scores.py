"""Putting a corpus through the verifier, as the service would."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from models import catalog
from models.duplicates import originals
from models.evaluation.corpus import Trial, Writer
from models.protocols import Monitor, TrainingSet
from models.training import train
from models.verification import Verdict, prepare
from signatures.types import Floats

Kind = Literal["genuine", "skilled", "random"]
KINDS: tuple[Kind, ...] = ("genuine", "skilled", "random")

# Called after each writer of each draw, with the task's name and its number of steps.
Tick = Callable[[str, int], None]


@dataclass(frozen=True)
class Outcome:
    """One writer's verdicts: for each kind of probe, a list for each draw. `distinct` counts different probes."""

    name: str
    verdicts: dict[Kind, list[list[Verdict]]]
    distinct: dict[Kind, int]

    def scores(self, kind: Kind) -> Floats:
        return np.array([verdict.score for draw in self.verdicts[kind] for verdict in draw])


def without_duplicates(writer: Writer) -> Writer:
    """A probe that is a copy of a reference would flatter the verifier."""
    return replace(writer, genuine=[writer.genuine[i] for i in sorted(set(originals(writer.genuine)))])


def verify_draws(draws: Sequence[Sequence[Trial]], verifier: str, tick: Tick = lambda *_: None) -> list[Outcome]:
    """Every draw holds the same writers in the same order."""
    outcomes = []
    for trials in zip(*draws, strict=True):
        verdicts: dict[Kind, list[list[Verdict]]] = {kind: [] for kind in KINDS}
        for trial in trials:
            modality = trial.references[0].modality
            model = catalog.verifier(verifier, modality).learns_with
            checkpoint = train(model, TrainingSet(trial.references), {}, Monitor()) if model else None
            prepared = prepare(trial.references, modality, verifier, checkpoint)
            for kind in KINDS:
                verdicts[kind].append([prepared.verify(probe) for probe in getattr(trial, kind)])
            tick(f"Verifying against {len(trial.references)}", len(draws) * len(draws[0]))
        distinct = {kind: len({probe for trial in trials for probe in getattr(trial, kind)}) for kind in KINDS}
        outcomes.append(Outcome(trials[0].name, verdicts, distinct))
    return outcomes


def pooled(outcomes: Sequence[Outcome], kind: Kind) -> Floats:
    return np.concatenate([outcome.scores(kind) for outcome in outcomes])

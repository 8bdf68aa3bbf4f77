"""Everything that `paraph evaluate` measures."""

from collections.abc import Sequence
from dataclasses import dataclass

from paraph import catalog
from paraph.evaluation.classifiers import ClassifierName
from paraph.evaluation.errors import VerifierResult, summarise
from paraph.evaluation.gain import Gain, measure_gain
from paraph.evaluation.scores import Tick, verify_draws
from paraph.evaluation.trials import draw_trials, modality_of
from paraph.io.corpus import Writer
from paraph.types import Modality


@dataclass(frozen=True)
class Plan:
    """With no `model`, synthetic samples are not measured."""

    references: Sequence[int] = (1, 5)
    draws: int = 3
    first: bool = False
    verifier: str = catalog.DEFAULT_VERIFIER
    model: str | None = catalog.DEFAULT_MODEL
    classifier: ClassifierName = "ridge"


@dataclass(frozen=True)
class Evaluation:
    corpus: str
    modality: Modality
    plan: Plan
    verification: list[VerifierResult]
    synthesis: list[Gain]


def evaluate(name: str, writers: Sequence[Writer], plan: Plan, tick: Tick = lambda *_: None) -> Evaluation:
    modality = modality_of(writers)
    # Whatever can be refused is refused before the long work starts.
    catalog.verifier(plan.verifier, modality)
    if plan.model:
        catalog.generator(plan.model, modality)
    draws = {
        count: [draw_trials(writers, count, seed, first=plan.first) for seed in range(plan.draws)]
        for count in plan.references
    }
    verification = [summarise(count, verify_draws(trials, plan.verifier, tick)) for count, trials in draws.items()]
    synthesis = (
        [measure_gain(trials[0], plan.model, plan.classifier, tick) for trials in draws.values()] if plan.model else []
    )
    return Evaluation(name, modality, plan, verification, synthesis)

"""What synthetic samples add to a model that is trained on them and tested on real signatures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from models.evaluation.corpus import Trial
from models.evaluation.downstream import describe, downstream_scores
from models.evaluation.errors import Rate, eer_with_interval
from models.evaluation.scores import Tick
from models.protocols import Kind, Monitor, SampleRequest, TrainingSet
from models.synthesis import load_sampler, samples
from models.training import train
from signatures.types import Floats

SAMPLES = 50
BASELINE = "classic"
MOST_WRITERS = 40


@dataclass(frozen=True)
class Gain:
    """The downstream model's EER against `forgeries`, for each set of training samples added to the references."""

    references: int
    writers: int
    forgeries: str
    eer: dict[str, Rate]


def measure_gain(trials: Sequence[Trial], model: str, tick: Tick = lambda *_: None) -> Gain:
    forged = [trial for trial in trials if trial.skilled]
    kind = "skilled" if len(forged) > 1 else "random"
    trials = (forged if kind == "skilled" else trials)[:MOST_WRITERS]
    count = len(trials[0].references)
    real = [describe(trial.references) for trial in trials]
    genuine = [describe(trial.genuine) for trial in trials]
    impostors = [describe(getattr(trial, kind)) for trial in trials]
    probes = min(sum(map(len, side)) for side in (genuine, impostors))

    def eer(training: Sequence[Floats], negatives: Sequence[Floats] = ()) -> Rate:
        return eer_with_interval(*downstream_scores(training, genuine, impostors, negatives), probes)

    rates = {"none": eer(real)}
    for name in dict.fromkeys([BASELINE, model]):
        made = []
        for trial in trials:
            made.append(_synthesize(trial, name))
            tick(f"Training {name} on {count}", len(trials))
        training = [np.concatenate([own, extra["genuine"]]) for own, extra in zip(real, made, strict=True)]
        rates[name] = eer(training)
        if name != BASELINE and all("forgery" in extra for extra in made):
            rates[f"{name} with forgeries"] = eer(training, [extra["forgery"] for extra in made])
    return Gain(count, len(trials), kind, rates)


def _synthesize(trial: Trial, model: str) -> dict[Kind, Floats]:
    sampler = load_sampler(train(model, TrainingSet(trial.references), {}, Monitor()))
    kinds: Sequence[Kind] = ["genuine"] if model == BASELINE else sampler.kinds
    return {kind: describe(each.signature for each in samples(sampler, SampleRequest(kind), SAMPLES)) for kind in kinds}

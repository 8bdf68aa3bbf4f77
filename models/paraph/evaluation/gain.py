"""What synthetic samples add to a model that is trained on them and tested on real signatures."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from paraph.evaluation.classifiers import ClassifierName, classifier
from paraph.evaluation.errors import Rate, eer_with_interval
from paraph.evaluation.scores import Tick
from paraph.evaluation.trials import Trial
from paraph.synthesizer import Synthesizer
from paraph.types import Floats, Kind, Signature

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


Made = dict[Kind, list[Signature]]  # one writer's synthetic samples


def measure_gain(
    trials: Sequence[Trial], model: str, classifier: ClassifierName = "ridge", tick: Tick = lambda *_: None
) -> Gain:
    forged = [trial for trial in trials if trial.skilled]
    kind = "skilled" if len(forged) > 1 else "random"
    trials = (forged if kind == "skilled" else trials)[:MOST_WRITERS]
    count, bench = len(trials[0].references), Bench(trials, classifier, kind)

    def made_by(name: str) -> Iterator[Made]:
        for trial in trials:
            yield synthesize(trial, name)
            tick(f"Training {name} on {count}", len(trials))

    rates = {"none": bench.real_only()}
    for name in dict.fromkeys([BASELINE, model]):
        rates |= bench.with_samples(name, made_by(name))
    return Gain(count, len(trials), kind, rates)


def synthesize(trial: Trial, model: str, seed: int = 0) -> Made:
    synthesizer = Synthesizer.fit(trial.references, model=model, seed=seed)
    kinds: Sequence[Kind] = ["genuine"] if model == BASELINE else synthesizer.kinds
    return {kind: [each.signature for each in synthesizer.sample(SAMPLES, kind, seed=seed)] for kind in kinds}


class Bench:
    """A classifier's EER on the real probes of some trials, by what it is trained on."""

    def __init__(self, trials: Sequence[Trial], name: ClassifierName, impostors: str = "skilled") -> None:
        self._classifier = classifier(name)
        self._real, self._genuine, self._impostors = (
            [self._classifier.describe(getattr(trial, side)) for trial in trials]
            for side in ("references", "genuine", impostors)
        )

    def real_only(self) -> Rate:
        return self._eer(self._real)

    def with_samples(self, model: str, made: Iterable[Made]) -> dict[str, Rate]:
        """With the model's genuine samples and then, if it made any, with its forgeries as well."""
        inputs = [{kind: self._classifier.describe(own[kind]) for kind in own} for own in made]
        training = [np.concatenate([real, extra["genuine"]]) for real, extra in zip(self._real, inputs, strict=True)]
        rates = {model: self._eer(training)}
        if all("forgery" in extra for extra in inputs):
            rates[f"{model} with forgeries"] = self._eer(training, [extra["forgery"] for extra in inputs])
        return rates

    def _eer(self, training: Sequence[Floats], forged: Sequence[Floats] = ()) -> Rate:
        probes = min(sum(map(len, side)) for side in (self._genuine, self._impostors))
        return eer_with_interval(*self._classifier.scores(training, self._genuine, self._impostors, forged), probes)

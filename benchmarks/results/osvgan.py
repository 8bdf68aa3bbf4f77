"""OSVGAN's equal error rates on a corpus of pen signatures, under the paper's protocol and under ours."""

from collections import defaultdict
from collections.abc import Sequence
from typing import cast

import numpy as np

from benchmarks.results.study import Corpus, Study
from benchmarks.results.tables import Table, Tables
from paraph import Verifier
from paraph.evaluation.metrics import equal_error_rate
from paraph.evaluation.trials import draw_trials
from paraph.papers import osvgan
from paraph.papers.dwscnn import ChannelClassifier, Pens
from paraph.papers.options import OsvganOptions
from paraph.papers.profiles import shared_channels
from paraph.protocols import Monitor, SampleRequest, TrainingSet
from paraph.types import Floats
from paraph.verification.comparison import Verdict

COUNTS = (1, 5, 10, 15)
SYNTHETIC_FORGERIES = 100
WRITERS = 8
# Table II of the paper, by the forgeries tested and the profile.
PUBLISHED = {
    "Real": {"x": (2.87, 3.19, 2.71, 2.71), "y": (2.97, 5.18, 1.46, 1.29), "pressure": (4.6, 2.59, 1.23, 1.07)},
    "GAN": {"x": (2.95, 3.14, 2.83, 2.67), "y": (2.86, 5.24, 1.42, 1.76), "pressure": (4.52, 2.62, 1.48, 1.9)},
}

Scores = tuple[Floats, Floats]  # one writer's genuine probes and forgeries


def per_writer(scores: Sequence[Scores]) -> float:
    return 100 * float(np.mean([equal_error_rate(*own) for own in scores]))


def pooled(scores: Sequence[Scores]) -> float:
    return 100 * equal_error_rate(*map(np.concatenate, zip(*scores, strict=True)))


def score_all(references: Pens, known: Pens, probes: Pens, seed: int) -> dict[str, Floats]:
    """Scores by each profile's network, by their mean, and by the default verifier, which ignores `known`."""
    scores = {
        channel: ChannelClassifier.fit(references, known, channel, seed, Monitor()).log_odds(probes)
        for channel in shared_channels([*references, *known, *probes])
    }
    scores["all three"] = np.mean(list(scores.values()), axis=0)
    default = Verifier.fit(references)
    return scores | {"paraph": np.array([default.verify(probe).score for probe in probes])}


def papers_protocol(corpus: Corpus, seed: int) -> Table:
    """Train on N genuine signatures and N real forgeries, and test on the rest and on the GAN's forgeries."""
    rng = np.random.default_rng(seed)
    results: dict[tuple[str, str], dict[int, list[Scores]]] = defaultdict(lambda: defaultdict(list))
    for writer in corpus.writers()[:WRITERS]:
        kinds = [cast(Pens, [sample.signature for sample in side]) for side in (writer.genuine, writer.forgeries)]
        genuine, forged = ([pens[i] for i in rng.permutation(len(pens))] for pens in kinds)
        # As in the paper, the GAN sees all the writer's samples, the test ones too.
        gan = osvgan.GENERATOR.train(TrainingSet(genuine, forged), OsvganOptions(seed=seed), Monitor())
        sampler, request = osvgan.GENERATOR.load(gan), SampleRequest("forgery", seed)
        synthetic = cast(Pens, [sampler.sample(request, index).signature for index in range(SYNTHETIC_FORGERIES)])
        for count in COUNTS:
            probes = [*genuine[count:], *forged[count:], *synthetic]
            for name, scores in score_all(genuine[:count], forged[:count], probes, seed).items():
                own, both = np.split(scores, [len(genuine) - count])
                real, fake = np.split(both, [-SYNTHETIC_FORGERIES])
                for tested, impostors in {"Real": real, "GAN": fake}.items():
                    results[tested, name][count].append((own, impostors))

    rows = []
    for tested, published in PUBLISHED.items():
        for name, by_count in ((name, by_count) for (kind, name), by_count in results.items() if kind == tested):
            cells = [f"{per_writer(by_count[count]):.1f}" for count in COUNTS]
            if name in published:
                cells = [f"{cell} ({figure})" for cell, figure in zip(cells, published[name], strict=True)]
            rows.append([tested, "`paraph`" if name == "paraph" else f"CNN on {name}", *cells])
    return [["Forgeries tested", "Verifier", *(f"S_{count:02}" for count in COUNTS)], *rows]


def our_protocol(corpus: Corpus, seed: int) -> Table:
    """Enrol genuine signatures alone, train as the service does, and test with one threshold for all writers."""
    rows = []
    for count in (1, 5):
        verdicts: dict[str, list[list[list[Verdict]]]] = defaultdict(list)
        for trial in draw_trials(corpus.writers()[:WRITERS], count, seed):
            for name in ("dwscnn", "paraph"):
                verify = Verifier.fit(trial.references, model=name).verify
                verdicts[name].append([[*map(verify, group)] for group in (trial.genuine, trial.skilled, trial.random)])
        rows += [[f"`{name}`", str(count), *summary(by_writer)] for name, by_writer in verdicts.items()]
    headers = ["Skilled EER", "With a threshold per writer", "Random EER", "Accepted: genuine", "skilled", "random"]
    return [["Verifier", "References", *headers], *rows]


def summary(by_writer: list[list[list[Verdict]]]) -> list[str]:
    scores = [[np.array([verdict.score for verdict in group]) for group in groups] for groups in by_writer]
    skilled, random = ([(groups[0], groups[impostors]) for groups in scores] for impostors in (1, 2))
    accepted = (
        100 * np.mean([verdict.decision == "accept" for group in groups for verdict in group])
        for groups in zip(*by_writer, strict=True)
    )
    return [f"{figure:.1f}" for figure in (pooled(skilled), per_writer(skilled), pooled(random), *accepted)]


def tables(study: Study) -> Tables:
    """The paper's corpus is the second task of SVC2004, which is the last by name."""
    for corpus in study.main("pen")[-1:]:
        paper, ours = (study.pool.submit(protocol, corpus, 0) for protocol in (papers_protocol, our_protocol))
        yield "osvgan-paper", paper.result()
        yield "osvgan-ours", ours.result()

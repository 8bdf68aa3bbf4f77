"""OSVGAN's equal error rates on a corpus of pen signatures, under the paper's protocol and under ours."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import cast

import click
import numpy as np
from paraph.synthesizer2 import samples

from paraph.evaluation.metrics import equal_error_rate
from paraph.evaluation.trials import draw_trials, load_corpus
from paraph.io.corpus import Writer
from paraph.papers import osvgan
from paraph.papers.dwscnn import ChannelClassifier, Pens
from paraph.papers.options import OsvganOptions
from paraph.papers.profiles import shared_channels
from paraph.protocols import Monitor, SampleRequest, TrainingSet
from paraph.synthesizer import train
from paraph.types import Floats
from paraph.verification.comparison import Verdict, prepare

COUNTS = (1, 5, 10, 15)
SYNTHETIC_FORGERIES = 100
# Table II of the paper, by the forgeries tested and the profile.
PUBLISHED = {
    "real": {"x": (2.87, 3.19, 2.71, 2.71), "y": (2.97, 5.18, 1.46, 1.29), "pressure": (4.6, 2.59, 1.23, 1.07)},
    "GAN": {"x": (2.95, 3.14, 2.83, 2.67), "y": (2.86, 5.24, 1.42, 1.76), "pressure": (4.52, 2.62, 1.48, 1.9)},
    "both": {"x": (5.17, 3.99, 4.82, 2.75), "y": (4.78, 4.2, 3.27, 2.12), "pressure": (6.8, 4.27, 3.32, 1.89)},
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
    scores["all profiles"] = np.mean(list(scores.values()), axis=0)
    default = prepare(references, "pen")
    return scores | {"paraph": np.array([default.verify(probe).score for probe in probes])}


def papers_protocol(writers: Sequence[Writer], seed: int) -> None:
    """Train on N genuine signatures and N real forgeries, and test on the rest and on the GAN's forgeries."""
    rng = np.random.default_rng(seed)
    results: dict[tuple[str, str], dict[int, list[Scores]]] = defaultdict(lambda: defaultdict(list))
    for writer in writers:
        kinds = cast(Pens, writer.genuine), cast(Pens, writer.forgeries)
        genuine, forged = ([pens[i] for i in rng.permutation(len(pens))] for pens in kinds)
        # As in the paper, the GAN sees all the writer's samples, the test ones too.
        gan = osvgan.GENERATOR.train(TrainingSet(genuine, forged), OsvganOptions(seed=seed), Monitor())
        made = samples(osvgan.GENERATOR.load(gan), SampleRequest("forgery", seed), SYNTHETIC_FORGERIES)
        synthetic = cast(Pens, [sample.signature for sample in made])
        for count in COUNTS:
            probes = [*genuine[count:], *forged[count:], *synthetic]
            for name, scores in score_all(genuine[:count], forged[:count], probes, seed).items():
                own, both = np.split(scores, [len(genuine) - count])
                real, fake = np.split(both, [-SYNTHETIC_FORGERIES])
                for tested, impostors in {"real": real, "GAN": fake, "both": both}.items():
                    results[tested, name][count].append((own, impostors))
        click.echo(f"{writer.name}: done", err=True)

    rows = []
    for tested, published in PUBLISHED.items():
        for name, by_count in ((name, by_count) for (kind, name), by_count in results.items() if kind == tested):
            cells = [f"{per_writer(by_count[count]):.1f}" for count in COUNTS]
            if name in published:
                cells = [f"{cell} ({figure})" for cell, figure in zip(cells, published[name], strict=True)]
            rows.append([tested, name, *cells])
    for name in ("all profiles", "paraph"):
        rows.append(["real, one threshold", name, *(f"{pooled(results['real', name][n]):.1f}" for n in COUNTS)])
    print_table(["Forgeries tested", "Verifier", *(f"S_{count:02}" for count in COUNTS)], rows)


def our_protocol(writers: Sequence[Writer], seed: int) -> None:
    """Enrol genuine signatures alone, train as the service does, and test with one threshold for all writers."""
    rows = []
    for count in (1, 5):
        verdicts: dict[str, list[list[list[Verdict]]]] = defaultdict(list)
        for trial in draw_trials(writers, count, seed):
            checkpoint = train("osvgan", TrainingSet(trial.references), {"seed": seed}, Monitor())
            for name in ("dwscnn", "paraph"):
                verify = prepare(trial.references, "pen", name, checkpoint).verify
                verdicts[name].append([[*map(verify, group)] for group in (trial.genuine, trial.skilled, trial.random)])
        rows += [[name, str(count), *summary(by_writer)] for name, by_writer in verdicts.items()]
    headers = ["Skilled EER", "Per-writer EER", "Random EER", "Accepted: genuine", "skilled", "random"]
    print_table(["Verifier", "References", *headers], rows)


def summary(by_writer: list[list[list[Verdict]]]) -> list[str]:
    scores = [[np.array([verdict.score for verdict in group]) for group in groups] for groups in by_writer]
    skilled, random = ([(groups[0], groups[impostors]) for groups in scores] for impostors in (1, 2))
    accepted = (
        100 * np.mean([verdict.decision == "accept" for group in groups for verdict in group])
        for groups in zip(*by_writer, strict=True)
    )
    return [f"{figure:.1f}" for figure in (pooled(skilled), per_writer(skilled), pooled(random), *accepted)]


def print_table(headers: list[str], rows: Iterable[list[str]]) -> None:
    for row in [headers, ["---"] * len(headers), *rows]:
        click.echo(f"| {' | '.join(row)} |")
    click.echo()


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--writers", type=click.IntRange(2), help="Use only the first so many.")
@click.option("--protocol", type=click.Choice(["paper", "ours", "both"]), default="both", show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def main(corpus: Path, writers: int | None, protocol: str, seed: int) -> None:
    everyone = load_corpus(corpus, writers)
    if protocol != "ours":
        if any(min(len(writer.genuine), len(writer.forgeries)) <= max(COUNTS) for writer in everyone):
            raise click.ClickException(f"The paper's protocol needs over {max(COUNTS)} of each kind for every writer.")
        papers_protocol(everyone, seed)
    if protocol != "paper":
        our_protocol(everyone, seed)


if __name__ == "__main__":
    main()

"""What synthetic samples add to two small models, and how like real signatures they are."""

from typing import get_args

from benchmarks.results import fidelity
from benchmarks.results.study import COUNTS, MODALITIES, Corpus, Study
from benchmarks.results.tables import Table, Tables, mean
from paraph.evaluation.classifiers import ClassifierName
from paraph.evaluation.gain import BASELINE, Bench, synthesize
from paraph.evaluation.trials import draw_trials

ROWS = {
    "none": "The references alone",
    "classic": "With affine and elastic copies (`classic`)",
    "paraph": "With Paraph's genuine samples",
    "paraph with forgeries": "With its forgeries as well",
    "prior": "With `prior`'s genuine samples",
    "prior with forgeries": "With `prior`'s forgeries as well",
}
LIKENESS = {"spread": "Spread", "variety": "Variety", "auc": "Real-or-synthetic AUC"}
HEADLINE_ROWS = 4


def measure(corpus: Corpus, count: int, seed: int) -> dict[tuple[str, str], float]:
    trials = draw_trials(corpus.writers(), count, seed)
    benches = {name: Bench(trials, name) for name in get_args(ClassifierName)}
    figures = {(name, "none"): bench.real_only().percent for name, bench in benches.items()}
    for model in (BASELINE, "prior", "paraph"):
        made = [synthesize(trial, model, seed) for trial in trials]
        for name, bench in benches.items():
            figures |= {(name, row): rate.percent for row, rate in bench.with_samples(model, made).items()}
    for kind, real in (("genuine", [t.genuine for t in trials]), ("forgery", [t.skilled for t in trials])):
        as_many = [own[kind][: len(natural)] for own, natural in zip(made, real, strict=True)]
        figures[kind, "spread"] = fidelity.spread([trial.references for trial in trials], real, as_many)
        figures[kind, "variety"] = fidelity.variety(real, as_many)
        figures[kind, "auc"] = fidelity.real_or_synthetic_auc(real, as_many)
    return figures


def tables(study: Study) -> Tables:
    modalities, seeds = list(filter(study.of, MODALITIES)), range(study.draws)
    found = study.map(measure, [corpus for modality in modalities for corpus in study.main(modality)], COUNTS, seeds)
    columns = [(modality, count) for modality in modalities for count in COUNTS]

    def table(title: str, rows: dict[tuple[str, str], str], digits: int = 1) -> Table:
        def cell(key: tuple[str, str], modality: str, count: int) -> str:
            return mean((found[corpus, count, seed][key] for corpus in study.main(modality) for seed in seeds), digits)

        header = [title, *(f"{MODALITIES[modality]}, {count}" for modality, count in columns)]
        return [header, *([name, *(cell(key, *column) for column in columns)] for key, name in rows.items())]

    cnn = table("A small CNN trained on", {("cnn", row): name for row, name in ROWS.items()})
    yield "headline-worth", cnn[: 1 + HEADLINE_ROWS]
    yield "worth-cnn", cnn
    yield "worth-ridge", table("A ridge classifier trained on", {("ridge", row): name for row, name in ROWS.items()})
    rows = {(kind, key): f"{name}, {kind}" for key, name in LIKENESS.items() for kind in ("genuine", "forgery")}
    yield "fidelity", table("Synthetic against real", rows, 2)

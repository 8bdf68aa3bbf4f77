"""The verifiers' error rates and decisions, as `paraph evaluate` measures them."""

from collections.abc import Callable

from benchmarks.results.study import COUNTS, MODALITIES, Corpus, Study
from benchmarks.results.tables import Table, Tables, mean
from paraph.evaluation.errors import VerifierResult, summarise
from paraph.evaluation.scores import verify_draws
from paraph.evaluation.trials import draw_trials

Results = dict[tuple[object, ...], VerifierResult]

# Each column's title, whether the earliest signatures are enrolled, its figure and its digits.
COLUMNS: tuple[tuple[str, bool, Callable[[VerifierResult], float], int], ...] = (
    ("Skilled EER", False, lambda result: result.skilled.eer.percent, 1),
    ("Skilled EER, earliest", True, lambda result: result.skilled.eer.percent, 1),
    ("Random EER", False, lambda result: result.random.eer.percent, 2),
)
DECISIONS: tuple[tuple[str, bool, Callable[[VerifierResult], float], int], ...] = (
    ("Genuine accepted", False, lambda result: result.decisions["genuine"]["accept"], 0),
    ("Genuine accepted, earliest", True, lambda result: result.decisions["genuine"]["accept"], 0),
    ("Genuine rejected", False, lambda result: result.decisions["genuine"]["reject"], 1),
    ("Skilled accepted", False, lambda result: result.decisions["skilled"]["accept"], 1),
    ("Random accepted", False, lambda result: result.decisions["random"]["accept"], 2),
)


def measure(corpus: Corpus, count: int, first: bool, draws: int) -> VerifierResult:
    writers = corpus.writers()
    trials = [draw_trials(writers, count, seed, first=first) for seed in range(1 if first else draws)]
    return summarise(count, verify_draws(trials, "paraph"))


def tables(study: Study) -> Tables:
    found = study.map(measure, study.corpora, COUNTS, (False, True), [study.draws])

    def table(groups: dict[str, list[Corpus]], columns: tuple) -> Table:
        rows: Table = [["Corpus", "Writers", *(title for title, *_ in columns)]]
        for name, group in groups.items():
            cells = (
                " / ".join(mean((figure(found[c, n, first, study.draws]) for c in group), digits) for n in COUNTS)
                for _, first, figure, digits in columns
            )
            rows.append([name, sum(found[c, 1, False, study.draws].writers for c in group), *cells])
        return rows

    headline = {}
    for modality in filter(study.of, MODALITIES):
        main = study.main(modality)
        unseen = [corpus for corpus in study.of(modality) if corpus not in main]
        groups = {f"`{c.name}`": [c] for c in main} | {"**Mean**": main} | {f"`{c.name}`, unseen": [c] for c in unseen}
        yield f"{modality}-errors", table(groups, COLUMNS)
        yield f"{modality}-decisions", table(groups, DECISIONS)
        headline[f"{MODALITIES[modality]}, corpora of the fit"] = main
        headline |= {f"{MODALITIES[modality]}, other corpora": unseen} if unseen else {}
    yield "headline-verification", table(headline, (COLUMNS[0], DECISIONS[0], DECISIONS[3]))

"""Skilled error rates with each corpus left out of the fit in turn."""

from benchmarks.results.study import Corpus, Study
from benchmarks.results.tables import Tables, mean
from paraph.evaluation.fitting import image, pen

ROWS = {"Images": ("image", True), "With a clock": ("pen", True), "Without": ("pen", False)}


def measure(corpora: tuple[Corpus, ...], timed: bool) -> list[dict[int, float]]:
    writers = [corpus.writers(with_duplicates=True) for corpus in corpora]
    return image.held_out_eers(writers) if corpora[0].modality == "image" else pen.held_out_eers(writers, timed=timed)


def tables(study: Study) -> Tables:
    started = {
        name: study.pool.submit(measure, tuple(study.main(modality)), timed)
        for name, (modality, timed) in ROWS.items()
        if len(study.main(modality)) > 1
    }
    for modality in ("image", "pen"):
        if rows := {name: future.result() for name, future in started.items() if ROWS[name][0] == modality}:
            counts = sorted(set.intersection(*(set(rates) for row in rows.values() for rates in row)))
            cells = ([name, *(mean(100 * rates[n] for rates in row) for n in counts)] for name, row in rows.items())
            yield f"{modality}-held-out", [["References", *counts], *cells]

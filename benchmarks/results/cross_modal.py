"""Pen probes against scans and the reverse, where corpora NAME and pen-NAME have writers in common."""

from collections import Counter

from benchmarks.results.study import Corpus, Study
from benchmarks.results.tables import Tables
from paraph import Verdict, Verifier
from paraph.evaluation.metrics import equal_error_rate

REFERENCES, PROBES = 5, 6


def measure(enrolled: Corpus, probing: Corpus) -> list[object]:
    others = {writer.name: writer for writer in probing.writers()}
    pairs = [(writer, others[writer.name]) for writer in enrolled.writers() if writer.name in others]
    sides: dict[str, list[Verdict]] = {"genuine": [], "skilled": [], "random": []}
    for i, (own, probes) in enumerate(pairs):
        verify = Verifier.fit(own.genuine[:REFERENCES]).verify
        # Both corpora may record the same signings, so the probes come from the other end.
        sides["genuine"] += map(verify, probes.genuine[REFERENCES:][-PROBES:])
        sides["skilled"] += map(verify, probes.forgeries[:PROBES])
        sides["random"] += (verify(pairs[i - step][1].genuine[-1]) for step in (1, 2))
    eer = equal_error_rate(*([verdict.score for verdict in sides[kind]] for kind in ("genuine", "skilled")))
    rejected = (Counter(verdict.decision for verdict in side)["reject"] / len(side) for side in sides.values())
    return [f"`{probing.name}`", f"`{enrolled.name}`", len(pairs), *(f"{100 * rate:.0f}" for rate in (eer, *rejected))]


def tables(study: Study) -> Tables:
    pairs = [
        (scans, pens) for scans in study.of("image") for pens in study.of("pen") if pens.name == f"pen-{scans.name}"
    ]
    if started := [study.pool.submit(measure, *pair[::way]) for pair in pairs for way in (1, -1)]:
        header = [
            "Probes",
            "References",
            "Writers",
            "Skilled EER",
            "Genuine rejected",
            "Skilled rejected",
            "Random rejected",
        ]
        yield "cross-modal", [header, *(future.result() for future in started)]

"""Pen probes against scanned references, and the reverse, for writers who have the same name in both corpora.

python -m benchmarks.cross_modal PEN_CORPUS IMAGE_CORPUS
"""

import argparse
from collections import Counter
from pathlib import Path

from paraph.evaluation.metrics import equal_error_rate
from paraph.evaluation.trials import load_corpus
from paraph.io.corpus import Writer
from paraph.verification.comparison import Verdict, prepare

REFERENCES, PROBES = 5, 6


def measure(title: str, pairs: list[tuple[Writer, Writer]]) -> None:
    sides: dict[str, list[Verdict]] = {"genuine": [], "skilled": [], "random": []}
    for i, (enrolled, probing) in enumerate(pairs):
        prepared = prepare(enrolled.genuine[:REFERENCES], probing.genuine[0].modality)
        # Both corpora may record the same signings, so the probes come from the other end.
        sides["genuine"] += map(prepared.verify, probing.genuine[REFERENCES:][-PROBES:])
        sides["skilled"] += map(prepared.verify, probing.forgeries[:PROBES])
        sides["random"] += (prepared.verify(pairs[i - step][1].genuine[-1]) for step in (1, 2))
    eer = equal_error_rate(*([verdict.score for verdict in sides[kind]] for kind in ("genuine", "skilled")))
    print(f"{title}, {len(pairs)} writers: skilled EER {eer:.1%}")
    for kind, side in sides.items():
        decisions = Counter(verdict.decision for verdict in side)
        print(f"  {kind}:", *(f"{name} {decisions[name] / len(side):.1%}" for name in ("accept", "review", "reject")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pen_corpus", type=Path)
    parser.add_argument("image_corpus", type=Path)
    arguments = parser.parse_args()
    scans = {writer.name: writer for writer in load_corpus(arguments.image_corpus)}
    pairs = [(scans[pen.name], pen) for pen in load_corpus(arguments.pen_corpus) if pen.name in scans]
    measure("Pen probes, scanned references", pairs)
    measure("Scanned probes, pen references", [(pen, scan) for scan, pen in pairs])


if __name__ == "__main__":
    main()

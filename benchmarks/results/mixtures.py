"""How often the check for several people under one name fires, on real writers and on merged ones."""

from itertools import chain

import numpy as np

from benchmarks.results.study import Corpus, Study
from benchmarks.results.tables import Tables
from paraph import SignatureError
from paraph.io.folders import WriterFiles, find_writers
from paraph.verification.mixtures import require_unmixed

FEW = 5


def measure(corpus: Corpus) -> dict[str, list[bool]]:
    def stops(paths: list) -> bool:
        try:
            require_unmixed([WriterFiles("writer", paths)], {})
        except SignatureError:
            return True
        return False

    rng, own = np.random.default_rng(0), [one.genuine for one in find_writers(corpus.folder).writers[: corpus.most]]
    merged = {n: [list(chain(*(own * n)[at : at + n])) for at in range(len(own))] for n in (2, FEW)}
    folders = {
        "One real writer": own,
        f"{FEW} files of one real writer": [
            [paths[i] for i in sorted(rng.permutation(len(paths))[:FEW])] for paths in own
        ],
        "Two writers": merged[2],
        f"{FEW} writers": merged[FEW],
    }
    return {name: [*map(stops, each)] for name, each in folders.items()}


def tables(study: Study) -> Tables:
    found = list(study.map(measure, study.corpora).values())
    rows = {name: [stopped for own in found for stopped in own[name]] for name in found[0]}
    yield (
        "mixtures",
        [["Under one name", "Stopped"], *([name, f"{sum(row)} of {len(row)}"] for name, row in rows.items())],
    )

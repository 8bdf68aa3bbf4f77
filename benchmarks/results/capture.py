"""What happens when probes are captured differently from the references."""

import numpy as np

from benchmarks.results.study import MODALITIES, Corpus, Study
from benchmarks.results.tables import Tables, mean
from paraph import Verifier
from paraph.evaluation import image_capture, pen_capture
from paraph.evaluation.metrics import equal_error_rate
from paraph.evaluation.trials import draw_trials

CAPTURES = {"image": image_capture, "pen": pen_capture}
REFERENCES, PROBES = 5, 5


def measure(corpus: Corpus) -> dict[str, list[float]]:
    capture = CAPTURES[corpus.modality]
    writers = [(Verifier.fit(t.references), t) for t in draw_trials(corpus.writers(), REFERENCES, probes=PROBES)]
    rows = {}
    for change in capture.CHANGES:
        sides = [
            [own.verify(capture.captured(probe, change)) for own, trial in writers for probe in getattr(trial, kind)]
            for kind in ("genuine", "skilled")
        ]
        eer = equal_error_rate(*([verdict.score for verdict in side] for side in sides))
        rows[change] = [eer, *(np.mean([*map(bool, side)]) for side in sides)]
    return rows


def tables(study: Study) -> Tables:
    for modality in filter(study.of, MODALITIES):
        found = list(study.map(measure, study.main(modality)).values())
        rows = ([change, *(mean(100 * own[change][i] for own in found) for i in range(3))] for change in found[0])
        yield f"{modality}-capture", [["Probes", "Skilled EER", "Genuine accepted", "Skilled accepted"], *rows]

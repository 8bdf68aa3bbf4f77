"""Whether a writer's synthetic samples would lower the verifier's own error.

Each use adds inputs to the verifier's score, through a logistic model fitted on the other corpora.
"""

import numpy as np
from scipy.optimize import minimize

from benchmarks.results.study import COUNTS, MODALITIES, Corpus, Study
from benchmarks.results.tables import Tables, mean
from paraph import Synthesizer, catalog
from paraph.evaluation.metrics import equal_error_rate
from paraph.evaluation.trials import draw_trials
from paraph.types import Floats

SAMPLES, PROBES = 4, 6
# Columns of a row: the label, the score, and then what each use adds.
USES = {"None": [], "Normalising the score": [2, 3], "As more references": [4], "As known forgeries": [5]}


def measure(corpus: Corpus, count: int) -> Floats:
    matcher, rows = catalog.verifier(catalog.DEFAULT_VERIFIER, corpus.modality).load(), []
    for trial in draw_trials(corpus.writers(), count, probes=PROBES):
        made = Synthesizer.fit(trial.references)
        genuine, forged = ([each.signature for each in made.sample(SAMPLES, kind, seed=0)] for kind in made.kinds)
        templates = [matcher.enroll(group, None) for group in (trial.references, [*trial.references, *genuine], forged)]
        levels = [float(np.mean([templates[0].compare(each).score for each in group])) for group in (genuine, forged)]
        for label, probes in ((1, trial.genuine), (-1, trial.skilled)):
            for probe in probes:
                plain, widened, against_forged = (template.compare(probe).score for template in templates)
                rows.append([label, plain, *levels, widened, against_forged])
    return np.array(rows)


def held_out_eer(training: Floats, test: Floats, added: list[int]) -> float:
    def scores(rows: Floats, weights: Floats) -> Floats:
        return rows[:, [1, *added]] @ weights[1:] + weights[0]

    fitted = minimize(lambda w: np.logaddexp(0, -training[:, 0] * scores(training, w)).mean(), np.zeros(len(added) + 2))
    return equal_error_rate(*(scores(test[test[:, 0] == label], fitted.x) for label in (1, -1)))


def tables(study: Study) -> Tables:
    for modality in MODALITIES:
        if len(corpora := study.main(modality)) < 2:
            continue
        found = study.map(measure, corpora, COUNTS)
        splits = [
            [(np.concatenate([found[other, n] for other in corpora if other != own]), found[own, n]) for own in corpora]
            for n in COUNTS
        ]
        rows = (
            [use, *(mean(100 * held_out_eer(*split, added) for split in column) for column in splits)]
            for use, added in USES.items()
        )
        yield f"{modality}-self-help", [["Use of synthetic samples", "Skilled EER, 1 reference", "5"], *rows]

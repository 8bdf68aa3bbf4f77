"""Whether a writer's synthetic samples would lower the pen verifier's error.

Each use adds inputs to the verifier's score through a logistic model fitted on the other corpora.

python -m benchmarks.pen_synthetic_scoring CORPUS CORPUS...
"""

import argparse
from pathlib import Path

import numpy as np
from paraph.synthesizer2 import samples
from scipy.optimize import minimize

from paraph import catalog
from paraph.evaluation.metrics import equal_error_rate
from paraph.evaluation.trials import Trial, draw_trials, load_corpus
from paraph.protocols import Monitor, SampleRequest, TrainingOptions, TrainingSet
from paraph.types import Floats
from paraph.verification.pen import MATCHER

SAMPLES = 4
# Columns of a row: the label, the score, and then what each use adds.
USES = {"none": [], "normalising the score": [2, 3], "as more references": [4], "as known forgeries": [5]}


def rows_of(trial: Trial) -> list[list[float]]:
    generator = catalog.generator(catalog.DEFAULT_MODEL, "pen").load()
    sampler = generator.load(generator.train(TrainingSet(trial.references), TrainingOptions(), Monitor()))
    genuine, forged = ([each.signature for each in samples(sampler, SampleRequest(k), SAMPLES)] for k in sampler.kinds)
    templates = [MATCHER.enroll(group, None) for group in (trial.references, [*trial.references, *genuine], forged)]
    levels = [float(np.mean([templates[0].compare(each).score for each in group])) for group in (genuine, forged)]
    rows = []
    for label, probes in ((1, trial.genuine), (-1, trial.skilled)):
        for probe in probes:
            plain, widened, against_forged = (template.compare(probe).score for template in templates)
            rows.append([label, plain, *levels, widened, against_forged])
    return rows


def held_out_eer(training: Floats, test: Floats, added: list[int]) -> float:
    def scores(rows: Floats, weights: Floats) -> Floats:
        return rows[:, [1, *added]] @ weights[1:] + weights[0]

    fitted = minimize(lambda w: np.logaddexp(0, -training[:, 0] * scores(training, w)).mean(), np.zeros(len(added) + 2))
    return equal_error_rate(*(scores(test[test[:, 0] == label], fitted.x) for label in (1, -1)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--draws", type=int, default=3)
    arguments = parser.parse_args()
    corpora = [load_corpus(folder) for folder in arguments.corpora]
    for count in (1, 5):
        trials = [[t for seed in range(arguments.draws) for t in draw_trials(each, count, seed)] for each in corpora]
        tables = [np.concatenate([rows_of(trial) for trial in own]) for own in trials]
        for use, added in USES.items():
            splits = ((np.concatenate(tables[:i] + tables[i + 1 :]), test) for i, test in enumerate(tables))
            print(f"{count} references, {use}: {np.mean([held_out_eer(*split, added) for split in splits]):.2%}")


if __name__ == "__main__":
    main()

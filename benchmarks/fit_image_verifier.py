"""Fit the image verifier's weights, and measure each corpus with weights fitted on the others.

python -m benchmarks.fit_image_verifier CORPUS CORPUS...
"""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import cycle
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares

from benchmarks.capture import CHANGES, captured
from models.evaluation.corpus import Writer, draw_trials, load_corpus
from models.metrics import equal_error_rate
from models.verifiers.image.evidence import Evidence, References
from models.verifiers.image.scoring import Weights, log_odds
from models.verifiers.image.tracing import Trace, trace
from signatures.render import grey
from signatures.types import Floats, ImageSignature, Ints

GENUINE, SKILLED, RANDOM = range(3)
SEED = 100
# Of the references drawn, the range that is enrolled together, and the step between the probes that meet it.
GROUPS = ((0, 1, 1), (1, 2, 1), (2, 4, 1), (4, 7, 2), (7, 12, 1), (0, 12, 2))
# Every fifth probe was captured differently, so that no weight goes to what a scanner or a pen decides.
CHANGED_EVERY = 5
KIND_WEIGHTS = np.array([1.0, 1.0, 0.5])
RIDGE = 3e-4
BIASES = ("bias", "bias_known", "bias_many")
# What survives when a pen signature is drawn as an image.
BY_SHAPE = ("shape", "cover", "bend", "curvature", "density", "spread_trust", "prediction_fade", "gain", *BIASES)


@dataclass(frozen=True)
class Table:
    """One row a probe."""

    evidence: Evidence
    kinds: Ints
    changed: Ints


def tabulate(writers: Sequence[Writer]) -> Table:
    @cache
    def traced(signature: ImageSignature) -> Trace:
        return trace(grey(signature))

    changes, rows = cycle(CHANGES.values()), []
    drawn = 12 if min(len(writer.genuine) for writer in writers) >= 20 else 5
    for trial in draw_trials(writers, drawn, SEED):
        probes = [
            (kind, at, changed, traced(captured(probe, next(changes)) if changed else probe))
            for kind, group in enumerate((trial.genuine, trial.skilled, trial.random[:3]))
            for at, probe in enumerate(group)
            for changed in [at % CHANGED_EVERY == CHANGED_EVERY - 1]
        ]
        for start, stop, step in (group for group in GROUPS if group[1] - group[0] <= drawn):
            references = References([traced(trial.references[at % drawn]) for at in range(start, stop)])
            rows += [
                (references.examine(probe).evidence, kind, changed)
                for kind, at, changed, probe in probes
                if at % step == 0
            ]
    evidence, kinds, changed = zip(*rows, strict=True)
    return Table(Evidence(*map(np.array, zip(*evidence, strict=True))), np.array(kinds), np.array(changed))


def fit(tables: Sequence[Table], names: Sequence[str]) -> Weights:
    """Logistic regression in which all corpora count alike, and so do genuine and skilled probes."""
    evidence = Evidence(*map(np.concatenate, zip(*(table.evidence for table in tables), strict=True)))
    signs = np.concatenate([np.where(table.kinds == GENUINE, 1, -1) for table in tables])
    shares = np.concatenate([(KIND_WEIGHTS / np.bincount(table.kinds))[table.kinds] for table in tables]) / len(tables)
    ridge = np.sqrt(RIDGE) * ~np.isin(names, BIASES)

    def weights(values: Floats) -> Weights:
        return Weights(**dict(zip(names, values.tolist(), strict=True)))

    def residuals(values: Floats) -> Floats:
        losses = np.logaddexp(0, -signs * log_odds(evidence, weights(values)))
        return np.concatenate([np.sqrt(shares * losses), ridge * values])

    return weights(least_squares(residuals, np.isin(names, ("shape", "cover")) * 1.0, ftol=1e-5).x.round(2))


def report(tables: dict[str, Table]) -> None:
    for label, names in (("WEIGHTS", Weights._fields), ("SHAPE_WEIGHTS", BY_SHAPE)):
        fitted = fit(list(tables.values()), names)
        print(f"{label} = Weights({', '.join(f'{name}={getattr(fitted, name)}' for name in names)})")
    for name, table in tables.items():
        if others := [other for other in tables.values() if other is not table]:
            scores = log_odds(table.evidence, fit(others, Weights._fields))
            for count in np.unique(table.evidence.references):
                chosen = (table.evidence.references == count) & ~table.changed
                error = equal_error_rate(*(scores[chosen & (table.kinds == kind)] for kind in (GENUINE, SKILLED)))
                print(f"# {name} held out, {count:.0f} references: skilled EER {error:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+")
    report({folder.name: tabulate(load_corpus(folder)) for folder in parser.parse_args().corpora})


if __name__ == "__main__":
    main()

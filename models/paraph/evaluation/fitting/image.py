"""Fitting the image verifier: the statistics of genuine signatures, and then the weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import cycle
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

from paraph.evaluation.image_capture import CHANGES, captured
from paraph.evaluation.metrics import equal_error_rate
from paraph.evaluation.trials import draw_trials
from paraph.ink.rendering import as_image, grey
from paraph.io.corpus import Writer
from paraph.types import Floats, Ints, Signature
from paraph.verification.image.evidence import ImageEvidence, References
from paraph.verification.image.fitted import ImageParameters, Population, Weights
from paraph.verification.image.measures import Distances
from paraph.verification.image.scoring import log_odds
from paraph.verification.image.tracing import LineTraits, Trace, trace

GENUINE, SKILLED, RANDOM = range(3)
SEED = 100
MOST_DRAWN, FEWEST_DRAWN, ENOUGH_FOR_MOST = 12, 5, 20
STRANGERS = 3
EXCESS_SHARE, STEADIEST_SHARE = 0.95, 0.01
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

    evidence: ImageEvidence
    kinds: Ints
    changed: NDArray[np.bool_]


def tabulate(writers: Sequence[Writer]) -> Table:
    @cache
    def traced(signature: Signature) -> Trace:
        return trace(grey(as_image(signature)))

    changes, rows = cycle(list(CHANGES)[1:]), []
    drawn = MOST_DRAWN if min(len(writer.genuine) for writer in writers) >= ENOUGH_FOR_MOST else FEWEST_DRAWN
    for trial in draw_trials(writers, drawn, SEED):
        probes = [
            (kind, at, changed, traced(captured(probe, next(changes)) if changed else probe))
            for kind, group in enumerate((trial.genuine, trial.skilled, trial.random[:STRANGERS]))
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
    return Table(ImageEvidence(*map(np.array, zip(*evidence, strict=True))), np.array(kinds), np.array(changed))


def fit_to(corpora: Sequence[Sequence[Writer]]) -> dict[str, Any]:
    tables = [tabulate(writers) for writers in corpora]
    population = describe(tables)
    return ImageParameters(
        population, *(fit(tables, population, names) for names in (Weights._fields, BY_SHAPE))
    ).to_json()


def describe(tables: Sequence[Table]) -> Population:
    """From the genuine probes that were left as they were."""
    evidence = _joined(tables)
    genuine = np.concatenate([(table.kinds == GENUINE) & ~table.changed for table in tables])
    single, several = genuine & (evidence.references == 1), genuine & (evidence.references > 1)
    typical, far = np.quantile(evidence.distances[single], [0.5, EXCESS_SHARE], axis=0)
    steadiest = np.quantile(evidence.apart[several], STEADIEST_SHARE, axis=0)
    # A probe and one reference both vary about the writer's mean.
    spread = evidence.change[single].std(axis=0) / np.sqrt(2)
    return Population(
        Distances(*typical.round(2).tolist()),
        Distances(*(far - typical).round(2).tolist()),
        Distances(*steadiest.round(2).tolist()),
        LineTraits(*np.median(evidence.traits[genuine], axis=0).round(2).tolist()),
        LineTraits(*spread.round(3).tolist()),
    )


def held_out_eers(corpora: Sequence[Sequence[Writer]]) -> list[dict[int, float]]:
    """Each corpus's skilled EER by number of references, with parameters fitted to the other corpora."""
    tables, found = [tabulate(writers) for writers in corpora], []
    for table in tables:
        others = [other for other in tables if other is not table]
        population = describe(others)
        scores = log_odds(table.evidence, population, fit(others, population, Weights._fields))
        rows = {int(n): (table.evidence.references == n) & ~table.changed for n in set(table.evidence.references)}
        sides = [table.kinds == kind for kind in (GENUINE, SKILLED)]
        found.append({n: equal_error_rate(*(scores[own & side] for side in sides)) for n, own in rows.items()})
    return found


def _joined(tables: Sequence[Table]) -> ImageEvidence:
    return ImageEvidence(*map(np.concatenate, zip(*(table.evidence for table in tables), strict=True)))


def fit(tables: Sequence[Table], population: Population, names: Sequence[str]) -> Weights:
    """Logistic regression in which all corpora count alike, and so do genuine and skilled probes."""
    evidence = _joined(tables)
    signs = np.concatenate([np.where(table.kinds == GENUINE, 1, -1) for table in tables])
    shares = np.concatenate([(KIND_WEIGHTS / np.bincount(table.kinds))[table.kinds] for table in tables]) / len(tables)
    ridge = np.sqrt(RIDGE) * ~np.isin(names, BIASES)

    def weights(values: Floats) -> Weights:
        return Weights(**dict(zip(names, values.tolist(), strict=True)))

    def residuals(values: Floats) -> Floats:
        losses = np.logaddexp(0, -signs * log_odds(evidence, population, weights(values)))
        return np.concatenate([np.sqrt(shares * losses), ridge * values])

    return weights(least_squares(residuals, np.isin(names, ("shape", "cover")) * 1.0, ftol=1e-5).x.round(2))

"""Fitting the pen verifier: the statistics of genuine signatures, and then the weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise
from typing import Any, cast

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from paraph.errors import ModelError
from paraph.evaluation.metrics import equal_error_rate
from paraph.evaluation.trials import draw_trials
from paraph.geometry.trajectory import has_clock
from paraph.invented import InventedWriter
from paraph.io.corpus import Writer
from paraph.io.samples import Sample
from paraph.types import Floats, Ints, PenSignature, Signature
from paraph.verification.pen import scoring
from paraph.verification.pen.differences import aspects
from paraph.verification.pen.evidence import Gallery, match
from paraph.verification.pen.fitted import MODES, PenParameters
from paraph.verification.pen.motion import CHANNELS, Motion, motion_of

COUNTS = (1, 2, 3, 5, 10)
DRAWS = 8
GENUINE, SKILLED, RANDOM = range(3)
KIND_WEIGHTS = np.array([1.0, 1.0, 0.5])
RIDGE = 2e-5
# Invented forgers follow the shape more closely than any in the corpora, so a few of them keep the weights wary.
INVENTED_SHARE = 0.02
# Strangers are rarely near the threshold, so the data alone would leave them too little margin.
LEAST = {"strangeness": 12, "bias": None}
INVENTED_WRITERS, INVENTED_GENUINE, INVENTED_FORGED = 12, 13, 5
STRANGERS = 4
EDGE_SHARE = 0.95


@dataclass(frozen=True)
class Table:
    """One row a probe. `inputs` is row x term x 2. `alone` are the aspects of genuine probes with one reference."""

    names: list[str]
    inputs: Floats
    kinds: Ints
    counts: Ints
    alone: list[dict[str, float | None]]
    share: float


def invented_writers() -> list[Writer]:
    return [
        Writer(
            f"writer-{hand.seed}",
            [Sample(hand.sign(seed)) for seed in range(INVENTED_GENUINE)],
            [Sample(hand.forge(seed)) for seed in range(INVENTED_FORGED)],
        )
        for hand in map(InventedWriter, range(INVENTED_WRITERS))
    ]


def fit_to(corpora: Sequence[Sequence[Writer]]) -> dict[str, Any]:
    pens = (sample.signature for writers in corpora for writer in writers for sample in writer.genuine)
    if not all(has_clock(cast(PenSignature, pen)) for pen in pens):
        raise ModelError("no_clock", "Fitting the pen verifier needs signatures with timestamps.")
    return {mode: _fit_mode(corpora, timed=timed)._asdict() for timed, mode in MODES.items()}


def held_out_eers(corpora: Sequence[Sequence[Writer]], *, timed: bool = True) -> list[dict[int, float]]:
    """Each corpus's skilled EER by number of references, with weights fitted to the other corpora."""
    *tables, prior = _tables(corpora, typical_residuals(corpora, timed=timed), timed=timed)
    found = []
    for table in tables:
        scores, _ = log_odds(table, fit([*(other for other in tables if other is not table), prior]))
        rows = {int(count): table.counts == count for count in set(table.counts)}
        sides = [table.kinds == kind for kind in (GENUINE, SKILLED)]
        found.append({n: equal_error_rate(*(scores[own & side] for side in sides)) for n, own in rows.items()})
    return found


def typical_residuals(corpora: Sequence[Sequence[Writer]], *, timed: bool) -> dict[str, float]:
    rng, means = np.random.default_rng(0), []
    for writer in (writer for writers in corpora for writer in writers):
        motions = [_motion(writer.genuine[i].signature, timed=timed) for i in rng.permutation(len(writer.genuine))]
        means += [match(*pair).means for pair in pairwise(motions)]
    return _quantiles([dict(zip(CHANNELS, row, strict=True)) for row in means], 0.5)


def _fit_mode(corpora: Sequence[Sequence[Writer]], *, timed: bool) -> PenParameters:
    typical = typical_residuals(corpora, timed=timed)
    tables = _tables(corpora, typical, timed=timed)
    edges = _quantiles([row for table in tables[:-1] for row in table.alone], EDGE_SHARE)
    return PenParameters(typical, edges, dict(zip(tables[0].names, fit(tables).round(2).tolist(), strict=True)))


def _quantiles(rows: list[dict[str, float | None]], share: float) -> dict[str, float]:
    columns = {name: np.array([row[name] for row in rows], float) for name in rows[0]}
    if missing := [name for name, values in columns.items() if np.isnan(values).all()]:
        raise ModelError("corpus_too_small", f"Fitting the pen verifier needs some signatures with {missing[0]}.")
    return {name: round(float(np.nanquantile(values, share)), 3) for name, values in columns.items()}


def _tables(corpora: Sequence[Sequence[Writer]], typical: dict[str, float], *, timed: bool) -> list[Table]:
    """The last is of invented writers."""
    tables = [tabulate(writers, typical, timed=timed) for writers in corpora]
    return [*tables, tabulate(invented_writers(), typical, timed=timed, share=INVENTED_SHARE * len(tables))]


def _motion(signature: Signature, *, timed: bool) -> Motion:
    return motion_of(cast(PenSignature, signature), timed=timed)


def tabulate(writers: Sequence[Writer], typical: dict[str, float], *, timed: bool, share: float = 1) -> Table:
    motion = cache(partial(_motion, timed=timed))
    supported = [count for count in COUNTS if sum(len(writer.genuine) > count for writer in writers) > 1]
    draws = [(count, draw_trials(writers, count, seed)) for count in supported for seed in range(DRAWS)]
    rows, alone = [], []
    for writer in writers:
        remembered = cache(match)
        for count, trial in (
            (count, trial) for count, trials in draws for trial in trials if trial.name == writer.name
        ):
            gallery = Gallery([motion(each) for each in trial.references], typical, timed=timed, matcher=remembered)
            for kind, probes in enumerate((trial.genuine, trial.skilled, trial.random[:STRANGERS])):
                for probe in probes:
                    evidence = gallery.weigh(motion(probe))
                    terms = scoring.terms(evidence)
                    if (count, kind) == (1, GENUINE):
                        alone.append(aspects(evidence))
                    rows.append((np.outer(list(terms.values()), scoring.blend(count)), kind, count))
    inputs, kinds, counts = map(np.array, zip(*rows, strict=True))
    return Table(list(terms), inputs, kinds, counts, alone, share)


def log_odds(table: Table, weights: Floats) -> tuple[Floats, Floats]:
    """As `scoring.log_odds` for every row, with which terms are within their limits."""
    parts = np.einsum("rtb,tb->rt", table.inputs, weights)
    limits = np.where(np.array(table.names) == "pressure", scoring.PRESSURE_LIMIT, np.inf)
    return parts.clip(-limits, limits).sum(axis=1), np.abs(parts) < limits


def fit(tables: Sequence[Table]) -> Floats:
    """Logistic regression in which a table counts by its share, and its genuine and skilled probes alike."""

    def loss(flat: Floats) -> tuple[float, Floats]:
        total, gradient = RIDGE * flat @ flat, 2 * RIDGE * flat
        for table in tables:
            share = (
                (KIND_WEIGHTS / np.bincount(table.kinds))[table.kinds]
                * table.share
                / sum(each.share for each in tables)
            )
            sign = np.where(table.kinds == GENUINE, 1, -1)
            scores, free = log_odds(table, flat.reshape(-1, 2))
            total += share @ np.logaddexp(0, -sign * scores)
            slope = -share * sign * expit(-sign * scores)
            gradient += np.einsum("rt,rtb->tb", slope[:, None] * free, table.inputs).ravel()
        return float(total), gradient

    bounds = [(LEAST.get(name, 0), None) for name in tables[0].names for _ in range(2)]
    return np.reshape(minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds, method="L-BFGS-B").x, (-1, 2))

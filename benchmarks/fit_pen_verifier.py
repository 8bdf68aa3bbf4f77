"""Fit the pen verifier's weights, and measure each corpus with weights fitted on the others.

python -m benchmarks.fit_pen_verifier CORPUS CORPUS...
"""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from models.evaluation.corpus import Writer, draw_trials, load_corpus
from models.metrics import equal_error_rate
from models.verifiers.pen import scoring
from models.verifiers.pen.evidence import Gallery, match
from models.verifiers.pen.motion import motion_of
from signatures.invented import InventedWriter
from signatures.types import Floats, Ints

COUNTS = (1, 2, 3, 5, 10)
DRAWS = 8
GENUINE, SKILLED, RANDOM = range(3)
KIND_WEIGHTS = np.array([1.0, 1.0, 0.5])
RIDGE = 2e-5
# Invented forgers follow the shape more closely than any in the corpora, so a few of them keep the weights wary.
INVENTED_SHARE = 0.02
# Strangers are rarely near the threshold, so the data alone would leave them too little margin.
LEAST = {"strangeness": 12, "bias": None}
NAMES = list(scoring.WEIGHTS[True])


@dataclass(frozen=True)
class Table:
    """One row a probe. `inputs` is row x term x 2."""

    inputs: Floats
    kinds: Ints
    counts: Ints
    share: float


def invented_writers() -> list[Writer]:
    hands = {f"writer-{seed}": InventedWriter(seed) for seed in range(12)}
    return [Writer(name, [*map(hand.sign, range(13))], [*map(hand.forge, range(5))]) for name, hand in hands.items()]


def tabulate(writers: Sequence[Writer], *, timed: bool, share: float = 1) -> Table:
    motion = cache(partial(motion_of, timed=timed))
    draws = [(count, draw_trials(writers, count, seed)) for count in COUNTS for seed in range(DRAWS)]
    rows = []
    for writer in writers:
        remembered = cache(match)
        for count, trial in (
            (count, trial) for count, trials in draws for trial in trials if trial.name == writer.name
        ):
            gallery = Gallery([motion(each) for each in trial.references], timed=timed, matcher=remembered)
            for kind, probes in enumerate((trial.genuine, trial.skilled, trial.random[:4])):
                for probe in probes:
                    terms = scoring.terms(gallery.weigh(motion(probe)))
                    rows.append((np.outer([terms[name] for name in NAMES], scoring.blend(count)), kind, count))
    inputs, kinds, counts = map(np.array, zip(*rows, strict=True))
    return Table(inputs, kinds, counts, share)


def log_odds(table: Table, weights: Floats) -> tuple[Floats, Floats]:
    """As `scoring.log_odds` for every row, with which terms are within their limits."""
    parts = np.einsum("rtb,tb->rt", table.inputs, weights)
    limits = np.where(np.array(NAMES) == "pressure", scoring.PRESSURE_LIMIT, np.inf)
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
        return total, gradient

    bounds = [(LEAST.get(name, 0), None) for name in NAMES for _ in range(2)]
    return minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds, method="L-BFGS-B").x.reshape(-1, 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+")
    corpora = {folder.name: load_corpus(folder) for folder in parser.parse_args().corpora}
    for timed in (True, False):
        tables = {name: tabulate(writers, timed=timed) for name, writers in corpora.items()}
        prior = tabulate(invented_writers(), timed=timed, share=INVENTED_SHARE * len(tables))
        weights = fit([*tables.values(), prior]).round(2).tolist()
        print(f"{timed}: {dict(zip(NAMES, map(tuple, weights), strict=True))},")
        for name, table in tables.items():
            if others := [other for other in tables.values() if other is not table]:
                scores, _ = log_odds(table, fit([*others, prior]))
                for count in COUNTS:
                    genuine, skilled, random = (scores[(table.counts == count) & (table.kinds == k)] for k in range(3))
                    rates = equal_error_rate(genuine, skilled), equal_error_rate(genuine, random)
                    print(f"# {name} held out, {count} references: skilled EER {rates[0]:.2%}, random {rates[1]:.2%}")


if __name__ == "__main__":
    main()

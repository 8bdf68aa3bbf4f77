"""Error rates of a verifier, as shares from 0 to 1. A higher score means more likely genuine."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from paraph.types import Floats

CONFIDENCE = 0.95


@dataclass(frozen=True)
class DetCurve:
    """The errors made by accepting every score at or above each threshold, from lenient to strict."""

    thresholds: Floats
    false_accept: Floats
    false_reject: Floats

    @property
    def equal_error_rate(self) -> float:
        return float(np.interp(0, self.false_reject - self.false_accept, self.false_reject))


def det_curve(genuine: ArrayLike, impostor: ArrayLike) -> DetCurve:
    genuine, impostor = np.sort(genuine, axis=None), np.sort(impostor, axis=None)
    if not (genuine.size and impostor.size):
        raise ValueError("An error rate needs both genuine and impostor scores.")
    thresholds = np.append(np.union1d(genuine, impostor), np.inf)
    return DetCurve(
        thresholds,
        false_accept=1 - np.searchsorted(impostor, thresholds) / impostor.size,
        false_reject=np.searchsorted(genuine, thresholds) / genuine.size,
    )


def equal_error_rate(genuine: ArrayLike, impostor: ArrayLike) -> float:
    return det_curve(genuine, impostor).equal_error_rate


def threshold_at(impostor: ArrayLike, false_accept: float) -> float:
    """The lowest threshold that accepts at most this share of the impostors."""
    descending = np.sort(impostor, axis=None)[::-1]
    allowed = min(int(false_accept * descending.size + 1e-9), descending.size - 1)
    return float(np.nextafter(descending[allowed], np.inf))


def bootstrap_interval(statistic: Callable[[list[int]], float], groups: int, rounds: int = 500) -> tuple[float, float]:
    """A 95% interval for `statistic` of a list of groups.

    Whole groups are drawn because one writer's scores are not independent of each other.
    """
    choices = np.random.default_rng(0).integers(groups, size=(rounds, groups))
    low, high = np.quantile([statistic(row) for row in choices.tolist()], [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return float(low), float(high)

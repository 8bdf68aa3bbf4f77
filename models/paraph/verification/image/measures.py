"""How far a signature lies from a set of references, in several respects."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from paraph.types import Floats
from paraph.verification.image.matching import Match, View, match
from paraph.verification.image.tracing import standardised

COMPARED = 8  # Of more references than this, those whose strokes run most like the probe's are matched.
_FLOOR = 0.01  # Keeps the logarithms finite for a copy of a reference.
_BEST_MATCHES = 2
# How fast a match's say fades with its cost: in what the references agree on, and in the gap between inks.
_VOTE_FADE, _INK_GAP_FADE = 5, 2.5
_LEAST_SUPPORT = 0.05  # Keeps a piece with only poor matches from taking them at full weight.


class Distances(NamedTuple):
    """Logarithms, each larger for a greater difference."""

    shape: float  # Each piece against its few best matches in any reference.
    cover: float  # Whole signatures, both ways, so that missing strokes count.
    edges: float
    bend: float
    ink: float  # Against what the references agree on at each piece, as are `bend`, `swell` and `lean`.
    ink_gap: float  # Against whole references.
    swell: float
    lean: float


@dataclass(frozen=True, eq=False)
class Measurement:
    """`match` is with the nearest reference, and `matches` with all those `compared`.

    `costs` are the probe's pieces' shares of `distances.shape`.
    """

    distances: Distances
    nearest: int
    match: Match
    costs: Floats
    probe: View
    compared: list[View]
    matches: list[Match]


def measure(probe: View, references: Sequence[View]) -> Measurement:
    chosen = np.argsort([-each.pose.edges @ probe.pose.edges for each in references], kind="stable")[:COMPARED]
    compared = [references[at] for at in chosen]
    poses, own = [each.pose for each in compared], probe.pose.trace
    matches = [match(probe, each) for each in compared]
    wholes = np.log(np.array([_whole(probe, *pair) for pair in zip(compared, matches, strict=True)]) + _FLOOR)
    cover, ink_gap = (wholes.mean(axis=0) + wholes.min(axis=0)) / 2

    costs = np.array([found.forward.cost for found in matches])
    trust = np.exp(-_VOTE_FADE * costs)
    support = trust.sum(axis=0) + _LEAST_SUPPORT
    votes = list(zip(trust / support, poses, (found.forward.at for found in matches), strict=True))
    ink = np.sum([share * pose.trace.ink[at] for share, pose, at in votes], axis=0)
    vectors = np.sum([share[:, None] * pose.vectors[at] for share, pose, at in votes], axis=0)
    weights = own.clear * np.sqrt(support) / (own.clear @ np.sqrt(support))
    energies = (own.clear @ abs(vectors) ** 2) * (own.clear @ abs(probe.pose.vectors) ** 2)
    swell, lean, bend = 1 - own.clear @ (vectors * probe.pose.vectors.conj()).real / np.sqrt(energies + 1e-12)
    best_costs = np.sort(costs, axis=0)[:_BEST_MATCHES].mean(axis=0)

    def log(distance: float | np.floating) -> float:
        return float(np.log(distance + _FLOOR))

    distances = Distances(
        shape=log(own.weights @ best_costs),
        cover=cover,
        edges=log(np.linalg.norm(probe.pose.edges - np.mean([pose.edges for pose in poses], axis=0))),
        bend=log(bend),
        ink=log(1 - weights @ (standardised(ink, weights) * standardised(own.ink, weights))),
        ink_gap=ink_gap,
        swell=log(swell),
        lean=log(lean),
    )
    nearest = int(wholes[:, 0].argmin())
    return Measurement(distances, int(chosen[nearest]), matches[nearest], best_costs, probe, compared, matches)


def _whole(probe: View, reference: View, found: Match) -> tuple[float, float]:
    """The mean cost of all pieces of both signatures, and the gap between the ink of those that found a match."""
    cost = gap = total = 0.0
    own, other = probe.pose.trace, reference.pose.trace
    for side, far_side, partners in ((own, other, found.forward), (other, own, found.backward)):
        weights = np.sqrt(side.clear * far_side.clear[partners.at]) * np.exp(-_INK_GAP_FADE * partners.cost)
        cost += float(side.weights @ partners.cost) / 2
        gap += float(weights @ abs(side.ink - far_side.ink[partners.at]))
        total += float(weights.sum())
    return cost, gap / total

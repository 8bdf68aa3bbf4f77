"""Finding each piece of one signature in another."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from paraph.jit import compiled
from paraph.types import Floats, Ints
from paraph.verification.image.posing import Pose

_HANDLES = 16
_HANDLE_REACH = 0.6
# How freely each kind of warp moves. The stiffness holds back the smaller ones more.
_SHIFT_FREEDOM, _AFFINE_FREEDOM, _BUMP_FREEDOM = 2.0, 0.7, 0.6
# For each round of bending: how far to look, the cost of going that far, and the stiffness of the warp.
_ROUNDS = ((0.9, 0.4, 0.05), (0.5, 0.3, 0.013))
_FINAL = (0.45, 0.2)
_BENDING_STRIDE = 2  # Only one piece in so many steers the warp.
# How fast a match's pull fades with its cost, and with its excess over the best that either piece has.
_COST_FADE, _EXCESS_FADE = 4, 20


@dataclass(frozen=True, eq=False)
class View:
    """A pose, ready to be matched. The columns of `warps` are the smooth ways in which its points may move."""

    pose: Pose
    descriptors: Floats
    warps: Floats

    @classmethod
    def of(cls, pose: Pose, descriptors: Floats) -> Self:
        bumps = _BUMP_FREEDOM * np.exp(-_to_handles(pose.points) / (2 * _HANDLE_REACH**2))
        shift = np.full(len(bumps), _SHIFT_FREEDOM)
        return cls(pose, descriptors, np.column_stack([shift, _AFFINE_FREEDOM * pose.points, bumps]))


class Partners(NamedTuple):
    """For each piece of one side: its best match on the other, and their cost. Cost 1 means that it has none."""

    at: Ints
    cost: Floats


class Match(NamedTuple):
    """`moved` are the probe's points, bent onto the reference."""

    moved: Floats
    forward: Partners
    backward: Partners


def match(probe: View, reference: View, start: Floats | None = None) -> Match:
    """`start` is where the probe's points are first put. By default they span the reference."""
    if start is None:
        start = probe.pose.points * (reference.pose.extent / probe.pose.extent)
    moved, warps, targets = start, probe.warps[::_BENDING_STRIDE], reference.pose.points

    def best(points: Floats, reach: float, penalty: float, step: int) -> tuple[Partners, Partners]:
        found = _best(points, probe.descriptors, targets, reference.descriptors, reach, penalty, step)
        return Partners(*found[:2]), Partners(*found[2:])

    for reach, penalty, stiffness in _ROUNDS:
        forward, backward = best(moved, reach, penalty, _BENDING_STRIDE)
        pull, pulled_to = _pulls(*forward, *backward, targets[::_BENDING_STRIDE])
        normal = (warps.T * pull) @ warps + stiffness * len(warps) * np.eye(warps.shape[1])
        shifts = pulled_to - pull[:, None] * start[::_BENDING_STRIDE]
        moved = start + probe.warps @ np.linalg.solve(normal, warps.T @ shifts)
    return Match(moved, *best(moved, *_FINAL, 1))


@compiled
def _to_handles(points: Floats) -> Floats:
    """Squared distances to a few points, each chosen as far as possible from those before it."""
    distances, nearest, handle = np.empty((len(points), _HANDLES)), np.full(len(points), 1e9), 0
    for index in range(_HANDLES):
        distances[:, index] = (points[:, 0] - points[handle, 0]) ** 2 + (points[:, 1] - points[handle, 1]) ** 2
        nearest = np.minimum(nearest, distances[:, index])
        handle = int(nearest.argmax())
    return distances


@compiled
def _best(
    points: Floats, looks: Floats, targets: Floats, target_looks: Floats, reach: float, penalty: float, step: int
) -> tuple[Ints, Floats, Ints, Floats]:
    """The cheapest partners both ways, among every `step`th piece. Only pieces within reach are compared."""
    x, y = (targets[::step, 0] / reach).astype(np.float32), (targets[::step, 1] / reach).astype(np.float32)
    count = len(points[::step])
    forward, forward_cost = np.zeros(count, np.int64), np.ones(count)
    backward, backward_cost = np.zeros(len(x), np.int64), np.ones(len(x))
    distance, candidates = np.empty(len(x), np.float32), np.empty(len(x) + 1, np.int64)
    for at in range(count):
        own_x, own_y = np.float32(points[at * step, 0] / reach), np.float32(points[at * step, 1] / reach)
        for to in range(len(x)):
            distance[to] = (x[to] - own_x) ** 2 + (y[to] - own_y) ** 2
        found = 0
        for to in range(len(x)):
            candidates[found] = to
            found += distance[to] < 1
        for to in candidates[:found]:
            own, other, likeness = looks[at * step], target_looks[to * step], np.float32(0)
            for k in range(len(own)):
                likeness += own[k] * other[k]
            cost = max(1 - likeness, 0) + penalty * distance[to]
            if cost < forward_cost[at]:
                forward[at], forward_cost[at] = to, cost
            if cost < backward_cost[to]:
                backward[to], backward_cost[to] = at, cost
    return forward, forward_cost, backward, backward_cost


@compiled
def _pulls(
    forward: Ints, forward_cost: Floats, backward: Ints, backward_cost: Floats, targets: Floats
) -> tuple[Floats, Floats]:
    """How hard each point is pulled, and the weighted sum of where to. Cheap and mutual matches pull hardest."""
    pull, pulled_to = np.zeros(len(forward)), np.zeros((len(forward), 2))
    for pair in range(len(forward) + len(backward)):
        if pair < len(forward):
            at, to, cost = pair, forward[pair], forward_cost[pair]
        else:
            to = pair - len(forward)
            at, cost = backward[to], backward_cost[to]
        if cost < 1:
            strength = np.exp(-_COST_FADE * cost - _EXCESS_FADE * (cost - min(forward_cost[at], backward_cost[to])))
            pull[at] += strength
            pulled_to[at, 0] += strength * targets[to, 0]
            pulled_to[at, 1] += strength * targets[to, 1]
    usual = pull.mean() + 1e-12
    return pull / usual, pulled_to / usual

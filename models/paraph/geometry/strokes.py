"""From a stroke graph's branches to strokes that carry on through the places where they cross."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np
from numpy.typing import NDArray

from paraph.geometry.stroke_graph import StrokeGraph
from paraph.types import Floats

End = tuple[int, int]  # a branch's number, and 0 for its start or -1 for its finish

_SHARPEST_CONTINUATION = -0.3  # cosine between two branches that leave a junction; -1 is straight on
_JUNCTION_PIXELS = 4  # of a branch, at both ends together
# In pen widths.
_SPUR, _BRIDGE, _SHORTEST_LOOP, _HEADING_REACH = 0.7, 2, 2, 3


@dataclass(frozen=True)
class TracedStroke:
    """`free` tells, for the start and the finish, whether it ends on bare paper rather than on other ink."""

    points: Floats
    free: tuple[bool, bool]


@dataclass(frozen=True)
class _Branch:
    """`junctions` are the labels of the junctions at its start and finish, 0 for none."""

    points: Floats
    junctions: tuple[int, int]


def trace(mask: NDArray[np.bool_], pen_width: float) -> list[TracedStroke]:
    graph = StrokeGraph.of(np.pad(mask, 1).view(np.uint8), int(_SPUR * pen_width) + 1)
    branches, dots = _without_bridges(_branches(graph), pen_width)
    return _join(branches, pen_width) + dots


def _branches(graph: StrokeGraph) -> list[_Branch]:
    points, labels, branches = graph.pixels.T - 1, dict[tuple[float, ...], int](), []
    for start, stop in pairwise(graph.bounds.tolist()):
        first, last = (
            labels.setdefault(tuple(points[end]), len(labels) + 1) if graph.degrees[end] > 2 else 0
            for end in (start, stop - 1)
        )
        branches.append(_Branch(points[start:stop], (first, last)))
    return branches


def _without_bridges(branches: list[_Branch], pen_width: float) -> tuple[list[_Branch], list[TracedStroke]]:
    """Thinning splits a crossing into two junctions and a bridge. A blot that is all bridges is given as a dot."""
    merged = np.arange(2 * len(branches) + 1)
    grown = np.zeros(len(merged))
    kept, bridges = [], []
    for branch in sorted(branches, key=lambda branch: len(branch.points)):
        first, last = merged[list(branch.junctions)]
        length = max(len(branch.points) - _JUNCTION_PIXELS, 0)
        if first and last and grown[first] + grown[last] + length < _BRIDGE * pen_width:
            grown[first] += grown[last] + length
            merged[merged == last] = first
            bridges.append(branch)
        else:
            kept.append(branch)
    kept = [_Branch(_clear_of_junctions(b), (int(merged[b.junctions[0]]), int(merged[b.junctions[1]]))) for b in kept]
    touched = {label for branch in kept for label in branch.junctions}
    blots = {int(merged[bridge.junctions[0]]): bridge.points[:1] for bridge in bridges}
    return kept, [TracedStroke(point, (True, True)) for label, point in blots.items() if label not in touched]


def _clear_of_junctions(branch: _Branch) -> Floats:
    """Thinning bends a line towards a junction, so those pixels are left out and the stroke runs straight across."""
    first, last = (min(_JUNCTION_PIXELS // 2, (len(branch.points) - 1) // 2) * bool(end) for end in branch.junctions)
    return branch.points[first : len(branch.points) - last]


def _join(branches: list[_Branch], pen_width: float) -> list[TracedStroke]:
    meeting: dict[int, list[End]] = defaultdict(list)
    for number, branch in enumerate(branches):
        for side in (0, -1):
            meeting[branch.junctions[side]].append((number, side))
    free = set(meeting.pop(0, [])) | {ends[0] for ends in meeting.values() if len(ends) == 1}
    partner: dict[End, End] = {}
    for ends in meeting.values():
        partner |= _straightest_pairs({end: _heading(branches[end[0]], end[1], pen_width) for end in ends})

    strokes, seen = [], set()
    every_end = [(number, side) for number in range(len(branches)) for side in (0, -1)]
    # Open strokes first, so that only closed loops are cut open.
    for first in sorted(every_end, key=lambda end: end in partner):
        pieces: list[Floats] = []
        entry: End | None = first
        while entry is not None and entry[0] not in seen:
            number, side = entry
            seen.add(number)
            pieces.append(branches[number].points[:: 1 if side == 0 else -1])
            last = (number, -1 - side)
            entry = partner.get(last)
        if pieces:
            points = np.concatenate(pieces)
            closed = len(points) > _SHORTEST_LOOP * pen_width and np.abs(points[0] - points[-1]).max() <= 1
            strokes.append(TracedStroke(points, (first in free and not closed, last in free and not closed)))
    return strokes


def _heading(branch: _Branch, side: int, pen_width: float) -> Floats:
    points = branch.points[:: 1 if side == 0 else -1]
    step = points[min(len(points) - 1, int(_HEADING_REACH * pen_width) + 2)] - points[0]
    return np.asarray(step / max(float(np.hypot(*step)), 1e-9))


def _straightest_pairs(headings: dict[End, Floats]) -> dict[End, End]:
    partner: dict[End, End] = {}
    for cosine, a, b in sorted((float(headings[a] @ headings[b]), a, b) for a, b in combinations(headings, 2)):
        if a not in partner and b not in partner and (cosine < _SHARPEST_CONTINUATION or len(headings) == 2):
            partner |= {a: b, b: a}
    return partner

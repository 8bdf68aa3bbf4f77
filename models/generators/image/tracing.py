"""Following the ink: from a mask to strokes that carry on through the places where they cross."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np
from numpy.typing import NDArray
from skimage.morphology import skeletonize

from signatures.types import Floats

Pixel = tuple[int, int]
End = tuple[int, int]  # a branch's number, and 0 for its start or -1 for its finish

_STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1))
_SHARPEST_CONTINUATION = -0.3  # cosine between two branches that leave a junction; -1 is straight on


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
    skeleton = np.pad(skeletonize(mask, method="lee"), 1).astype(np.uint8)
    neighbours = cv2.boxFilter(skeleton, -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT)
    crowded = (skeleton > 0) & (neighbours > 3)
    count, labels, _, centres = cv2.connectedComponentsWithStats(crowded.view(np.uint8))
    branches = [_branch(path, labels) for path in _paths((skeleton > 0) & ~crowded)]
    branches = _without_stubs(branches, count, pen_width)
    strokes = _join(branches, pen_width)
    # A blot may thin to a junction and nothing else.
    touched = {label for branch in branches for label in branch.junctions}
    ink = cv2.connectedComponents(skeleton)[1]
    inked = {int(ink[int(branch.points[0, 1]), int(branch.points[0, 0])]) for branch in branches}
    for y, x in np.argwhere(crowded).tolist():
        if labels[y, x] not in touched and ink[y, x] not in inked:
            inked.add(int(ink[y, x]))
            strokes.append(TracedStroke(centres[labels[y, x]][None], (True, True)))
    return [TracedStroke(stroke.points - 1, stroke.free) for stroke in strokes]


def _paths(lines: NDArray[np.bool_]) -> list[list[Pixel]]:
    pixels = [(x, y) for y, x in np.argwhere(lines).tolist()]
    left = set(pixels)

    def walk(x: int, y: int) -> list[Pixel]:
        path = []
        while step := next(((x + dx, y + dy) for dx, dy in _STEPS if (x + dx, y + dy) in left), None):
            left.remove(step)
            path.append(step)
            x, y = step
        return path

    paths = []
    for pixel in pixels:
        if pixel in left:
            left.remove(pixel)
            paths.append([*reversed(walk(*pixel)), pixel, *walk(*pixel)])
    return paths


def _branch(path: list[Pixel], labels: NDArray[np.generic]) -> _Branch:
    def touching(x: int, y: int) -> list[int]:
        return [label for label in labels[y - 1 : y + 2, x - 1 : x + 2].ravel().tolist() if label] or [0]

    first, last = touching(*path[0]), touching(*path[-1])
    lone_spur = len(path) == 1 and len(first) == 1
    return _Branch(np.array(path, float), (first[0], 0 if lone_spur else last[-1]))


def _without_stubs(branches: list[_Branch], junctions: int, pen_width: float) -> list[_Branch]:
    """Thinning splits a crossing into two junctions and a bridge, and grows spurs on rough edges."""
    merged = np.arange(junctions)
    grown = np.zeros(junctions)
    kept = []
    for branch in sorted(branches, key=lambda branch: len(branch.points)):
        first, last = merged[list(branch.junctions)]
        length = len(branch.points)
        if first and last and grown[first] + grown[last] + length < 2 * pen_width:
            grown[first] += grown[last] + length
            merged[merged == last] = first
        elif bool(first) == bool(last) or length > 0.7 * pen_width:
            kept.append(branch)
    return [_Branch(b.points, (int(merged[b.junctions[0]]), int(merged[b.junctions[1]]))) for b in kept]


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
            closed = len(points) > 2 * pen_width and np.abs(points[0] - points[-1]).max() <= 1
            strokes.append(TracedStroke(points, (first in free and not closed, last in free and not closed)))
    return strokes


def _heading(branch: _Branch, side: int, pen_width: float) -> Floats:
    points = branch.points[:: 1 if side == 0 else -1]
    step = points[min(len(points) - 1, int(3 * pen_width) + 2)] - points[0]
    return np.asarray(step / max(float(np.hypot(*step)), 1e-9))


def _straightest_pairs(headings: dict[End, Floats]) -> dict[End, End]:
    partner: dict[End, End] = {}
    for cosine, a, b in sorted((float(headings[a] @ headings[b]), a, b) for a, b in combinations(headings, 2)):
        if a not in partner and b not in partner and (cosine < _SHARPEST_CONTINUATION or len(headings) == 2):
            partner |= {a: b, b: a}
    return partner

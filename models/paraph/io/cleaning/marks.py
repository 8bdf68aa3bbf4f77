"""Telling the marks of a signature from speckle, dust, captions and pages of text."""

from dataclasses import dataclass

import cv2
import numpy as np

from paraph.io.cleaning.lines import Line
from paraph.io.cleaning.outlying import Flags, outlying
from paraph.io.cleaning.paper import square
from paraph.jit import compiled
from paraph.types import Ints, Pixels

_GRID = 96  # cells along the longer side, for judging what is near what
_SPECKLED = 12  # lone specks
_MOST_DIAGONALS = 80  # of ink, which is five times a dense signature's
_MOST_MARKS = 70  # that make up four fifths of a signature's ink


@dataclass(frozen=True)
class Marks:
    """The connected patches of ink. Label n is row n - 1 of the other arrays."""

    labels: Ints
    left: Ints
    top: Ints
    width: Ints
    height: Ints
    area: Ints
    pen_width: float

    @classmethod
    def of(cls, darkness: Pixels, faintest: int = 0) -> "Marks":
        count, labels = cv2.connectedComponents((darkness > faintest).view(np.uint8))
        left, top, right, bottom, area, edge = _measure(np.asarray(labels, np.int32), count)[1:].T
        # Area over half the outline, for the largest mark. An outline of pixels' sides is 4 / pi too long.
        pen_width = float(8 / np.pi * area.max() / edge[area.argmax()]) if len(area) else 1.0
        return cls(np.asarray(labels, np.int32), left, top, right - left, bottom - top, area, pen_width)

    def without(self, darkness: Pixels, unwanted: Flags) -> Pixels:
        return np.asarray(darkness * np.append(False, ~unwanted).take(self.labels))

    @property
    def size(self) -> Ints:
        return np.maximum(self.width, self.height)


@compiled
def _measure(labels: Ints, count: int) -> Ints:
    """Each label's left, top, right, bottom, area and outline. OpenCV's statistics also visit the paper, slowly."""
    height, width = labels.shape
    found = np.zeros((count, 6), np.int64)
    found[:, 0], found[:, 1] = width, height
    for y in range(height):
        for x in range(width):
            n = labels[y, x]
            if n > 0:
                found[n, 0], found[n, 1] = min(found[n, 0], x), min(found[n, 1], y)
                found[n, 2], found[n, 3] = max(found[n, 2], x + 1), y + 1
                found[n, 4] += 1
                if x == 0 or labels[y, x - 1] == 0:
                    found[n, 5] += 2
                if y == 0 or labels[y - 1, x] == 0:
                    found[n, 5] += 2
    return found


def specks(marks: Marks) -> tuple[Flags, bool]:
    """Marks too small to be a pen's, and whether the paper is speckled all over.

    On clean paper, those near the writing stay: they are dots, and the crumbs of a faint stroke.
    """
    small = marks.size <= max(4.0, 1.5 * marks.pen_width)
    if small.all() or not small.any():
        return small & (len(small) > _SPECKLED), False
    cell = max(3, max(marks.labels.shape) // _GRID)
    rows, columns = (marks.top + marks.height // 2) // cell, (marks.left + marks.width // 2) // cell
    step = max(1, min(cell, int(marks.pen_width)))
    writing = np.append(False, ~small).take(marks.labels[::step, ::step])
    paper = np.ones((marks.labels.shape[0] // cell + 1, marks.labels.shape[1] // cell + 1), np.uint8)
    paper[rows[~small], columns[~small]] &= marks.size[~small] > 4 * cell
    paper[tuple(axis * step // cell for axis in np.nonzero(writing))] = 0
    distance = cv2.distanceTransform(paper, cv2.DIST_L2, 3)[rows, columns]
    lone = small & (distance > 3)
    occupied = np.zeros_like(paper)
    occupied[rows[lone], columns[lone]] = 1
    # The crumbs of a stroke lie in a row, and speckle is spread out.
    groups = cv2.connectedComponents(cv2.dilate(occupied, square(3)))[0] - 1
    if groups >= _SPECKLED or occupied.mean() > 0.05:
        return small & (lone | (marks.area <= np.quantile(marks.area[lone], 0.98))), True
    crowd = cv2.boxFilter(occupied, -1, (7, 7), normalize=False)[rows, columns]
    return lone & (crowd < 3) & (distance > 6) & (marks.area < marks.pen_width**2 / 3), False


def far_away(marks: Marks) -> Flags:
    """Ink further from the writing than a dot or a flourish would be. A sliver may be part of a box's edge."""
    lows, sides = np.column_stack([marks.left, marks.top]), np.column_stack([marks.width, marks.height])
    sliver = (sides.min(axis=1) <= marks.size / 50 + 2) & (marks.size > 20)
    reach = np.where(sliver, 0.15, np.where(marks.size > 3 * marks.pen_width, 0.6, 0.25))
    return outlying(lows, lows + sides, np.where(sliver, marks.area / 100, marks.area), reach)


def leftovers(marks: Marks, level: list[Line], upright: list[Line]) -> Flags:
    """What lies wholly along a line that was erased."""
    found = np.zeros(len(marks.area), bool)
    across, down = (marks.left, marks.width), (marks.top, marks.height)
    for lines, (start, length), (side, breadth) in ((level, across, down), (upright, down, across)):
        for line in lines:
            apart = np.abs(side + (breadth - 1) / 2 - line.offset - line.slope * (start + length / 2))
            found |= apart + (breadth - abs(line.slope) * length) / 2 < line.thickness / 2 + 3.5
    return found


def caption(marks: Marks, lines: list[Line]) -> Flags:
    """A row of small letters under a printed line, such as the word "Signature"."""
    middle_x, bottom = marks.left + marks.width / 2, marks.top + marks.height
    found = np.zeros(len(marks.area), bool)
    for line in lines:
        depth = marks.top - (line.offset + line.slope * middle_x)
        under = (depth > line.thickness) & (marks.height < marks.height.max() / 3) & (depth[marks.area.argmax()] < 0)
        if len(depth) >= 8 and depth.min() > 0 and marks.height.max() < line.length / 20:  # nobody has signed
            under[:] = True
        letters = under & (marks.height > 3)
        if letters.sum() >= 4:
            baseline, height = (bottom - line.slope * middle_x)[letters], np.median(marks.height[letters])
            if np.mean(np.abs(baseline - np.median(baseline)) <= 1 + height / 10) >= 0.6:
                found |= under
    return found


def is_texture(marks: Marks) -> bool:
    """Whether there is far more outline than any pen leaves, as in noise or a photo of something else."""
    return bool(marks.area.sum() / marks.pen_width > _MOST_DIAGONALS * np.hypot(*marks.labels.shape))


def is_text(marks: Marks) -> bool:
    """Print is many marks of like size. A signature is a few large ones, whatever crumbs come with them."""
    areas = np.sort(marks.area)[::-1]
    return int(np.searchsorted(np.cumsum(areas), 0.8 * areas.sum())) > _MOST_MARKS

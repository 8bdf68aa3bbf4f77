"""Removing printed lines and boxes, and keeping the strokes that cross them.

Length alone does not tell print from a writer's underline or a Devanagari headline. Straightness does: the
straightest hand-drawn lines stray from their axis by about 1/2000 of their length, and most by ten times that.
"""

import cv2
import numpy as np

from paraph.io.cleaning.lines import Line, candidates, run_at
from paraph.jit import compiled
from paraph.types import Pixels

_LEAST_SPAN, _LEAST_LENGTH = 0.45, 60  # of the ink's extent; in pixels
_ANYWHERE, _AROUND_THE_INK, _THROUGH_THE_FRAME = 3.5e-4, 9.5e-4, 3e-3  # the most wobble, over length
_GRID_NOISE = 0.09  # the wobble of a perfect line, in pixels
_LEVEL = 0.025  # the slope of a form in a scanner
_UNIFORM, _UNIFORM_SPANNING = 0.04, 0.1  # the most taper
_DOTTED = 10


def find(darkness: Pixels, faintest: int, fills_frame: tuple[bool, bool]) -> tuple[list[Line], list[Line]]:
    """The level and the upright printed lines in ink that is cropped tight.

    `fills_frame` says whether the ink reaches both sides of the picture, across and down.
    """
    upright_view = np.asarray(cv2.transpose(darkness), np.uint8)
    shortest = max(_LEAST_SPAN * darkness.shape[1], _LEAST_LENGTH)
    across = candidates(darkness, faintest, shortest)
    level = [line for line in across if _is_printed(line, darkness, faintest, fills_frame[0], upright=False)]
    shortest = max(darkness.shape[0] / 5, 20) if level else max(_LEAST_SPAN * darkness.shape[0], _LEAST_LENGTH)
    upright = [
        line
        for line in candidates(upright_view, faintest, shortest)
        if _is_printed(line, upright_view, faintest, fills_frame[1], upright=True) or _closes_a_box(line, level)
    ]
    return level + [line for line in across if line not in level and _closes_a_box(line, upright)], upright


def _is_printed(line: Line, darkness: Pixels, faintest: int, fills_frame: bool, upright: bool) -> bool:
    """The more a line looks like an underline by its place, the more it must look like print in itself."""
    height, width = darkness.shape
    if line.even < 0.4 or line.length < max(30 * line.thickness, _LEAST_LENGTH, _LEAST_SPAN * width):
        return False
    wobble, free, square = line.wobble / line.length, line.free_ends > 0.6, abs(line.slope) < _LEVEL
    spans = line.length > max(0.97 * width, 150)
    uniform = line.even > 0.85 and line.taper < (_UNIFORM_SPANNING if spans else _UNIFORM)
    if line.pieces >= _DOTTED and line.length > 0.6 * max(width, height):
        return line.even > 0.5 and (free or spans) and wobble < _AROUND_THE_INK
    if uniform and line.length > 150 and (spans or square) and line.wobble < _GRID_NOISE / (1 if spans else 2):
        return True
    if uniform and free and (spans or square) and line.length > 0.6 * max(width, height / 2) and wobble < _ANYWHERE:
        return True
    if spans and free and fills_frame and wobble < _THROUGH_THE_FRAME and _overshoots(darkness, faintest):
        return True
    if not square or wobble > _AROUND_THE_INK or line.length < 100:
        return False
    # What a scan's own edge leaves of a box is often thin and uneven.
    rows = line.row(line.start), line.row(line.stop)
    if min(min(rows), height - max(rows)) > line.thickness + 3:
        return spans and free and uniform
    if upright:
        return line.wobble < (0.35 if free else 0.22) or (spans and free)
    return (spans and (free or line.wobble < 0.22)) or (free and line.thickness < 2.2 and line.wobble < 0.35)


def _overshoots(darkness: Pixels, faintest: int) -> bool:
    """Whether both sides of the picture hold only lines that run straight out of it."""
    depth = max(4, darkness.shape[1] // 40)
    for side in (darkness[:, :depth], darkness[:, -depth:]):
        amounts = (side > faintest).sum(axis=0)
        if amounts.max() > 1.5 * amounts.min() + 1:
            return False
    return True


def _closes_a_box(line: Line, crosswise: list[Line]) -> bool:
    """Whether the line is square to printed lines, and joins two of them or makes a corner with one."""
    if line.even < 0.6 or line.wobble > max(0.3, _THROUGH_THE_FRAME * line.length):
        return False
    ends_met = set()
    for other in crosswise:
        near = 4 + other.thickness + line.thickness
        for end in (line.start, line.stop) if abs(line.slope + other.slope) < 2 * _LEVEL else ():
            meeting = line.row(end)
            if abs(other.row(meeting) - end) < near and other.start - near < meeting < other.stop + near:
                ends_met.add(end)
                if min(abs(meeting - other.start), abs(meeting - other.stop)) < near:
                    return True
    return len(ends_met) == 2 and line.wobble < 2 * _GRID_NOISE


def erase(darkness: Pixels, level: list[Line], upright: list[Line], faintest: int, pen_width: float) -> Pixels:
    for lines in (level, upright):
        darkness = darkness.copy()
        for line in lines:
            ends = max(line.start - 3, 0), min(line.stop + 3, darkness.shape[1])
            if line.pieces > 1:  # it fades in and out, and may have more pieces beyond
                ends = _along_the_edge(line, darkness.shape, ends)
            _erase(darkness, line.offset, line.slope, *ends, line.thickness, line.darkness, faintest, pen_width)
        darkness = np.asarray(cv2.transpose(darkness), np.uint8)
    return darkness


def _along_the_edge(line: Line, shape: tuple[int, ...], ends: tuple[int, int]) -> tuple[int, int]:
    middle = line.row(shape[1] / 2)
    return (0, shape[1]) if min(middle, shape[0] - middle) < line.thickness + 4 else ends


@compiled
def _erase(
    darkness: Pixels,
    offset: float,
    slope: float,
    start: int,
    stop: int,
    thickness: float,
    line_darkness: float,
    faintest: int,
    pen_width: float,
) -> None:
    """Within the line's band, a pixel stays as dark as the ink on both sides of it suggests."""
    before = darkness.copy()
    height, width = darkness.shape
    half, drift = thickness / 2 + 1, 0.0
    for column in range(start, stop):
        middle = offset + slope * column + drift
        top, bottom = run_at(before, min(max(int(np.rint(middle)), 0), height - 1), column, faintest)
        alone = 0 < bottom - top <= thickness + 2
        if alone:  # follow curled paper, slowly enough not to follow a stroke away
            drift += min(max((top + bottom - 1) / 2 - middle, -1.0), 1.0) * 0.04
        first, last = int(np.floor(middle - half + 0.5)), int(np.ceil(middle + half - 0.5))
        for row in range(max(first - 1, 0), min(last + 2, height)):
            if row < first or row > last:
                if before[row, column] <= faintest:
                    darkness[row, column] = 0
                continue
            kept = 0.0
            up, down = row - first + 1, last + 1 - row
            if first > 0 and last + 1 < height:
                for lean in (-3.0, -2.0, -1.5, -1.0, -0.5, 0.0, 0.5, 1.0, 1.5, 2.0, 3.0):
                    left, right = column - int(np.rint(lean * up)), column + int(np.rint(lean * down))
                    if 0 <= left < width and 0 <= right < width:
                        kept = max(kept, min(before[first - 1, left], before[last + 1, right]))
            kept = kept if kept > faintest else 0.0
            # A stroke that only grazes the line shows on one side, and is as wide as the pen.
            if bottom - top > thickness + 2.5:
                above = top < middle - half + 0.5 and row < top + pen_width + 0.5
                below = bottom - 1 > middle + half - 0.5 and row > bottom - 1.5 - pen_width
                kept = 255.0 if above or below else kept
            if before[row, column] > 1.3 * line_darkness + 15:
                kept = 255.0
            darkness[row, column] = min(before[row, column], int(kept))

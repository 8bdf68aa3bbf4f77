"""A coarse summary of where the ink lies and which way it runs, for finding the few candidates worth aligning."""

import numpy as np

from paraph.jit import compiled
from paraph.types import Floats, Ints, Pixels

_COLUMNS, _ROWS, _DIRECTIONS = 8, 4, 4
SIZE = _COLUMNS * _ROWS * _DIRECTIONS

_ONE_SIDE, _SEVERAL_SIDES = (0.04, 0.08, 0.12, 0.16, 0.21, 0.27), (0.03, 0.06, 0.1)
_SIDES = ((1, 0, 1, 0), (0, 1, 0, 1), (1, 1, 1, 1), (1, 1, 0, 0), (0, 0, 1, 1), (1, 0, 0, 1), (0, 1, 1, 0))
_ONE_END = (0.03, 0.06, 0.1, 0.15)
# The shares cut from the left, top, right and bottom, and from the start and end of a pen's path.
CROPS = np.array(
    [share * side for side in np.eye(6)[:4] for share in _ONE_SIDE]
    + [share * np.array([*sides, 0, 0]) for sides in _SIDES for share in _SEVERAL_SIDES]
    + [share * end for end in np.eye(6)[4:] for share in _ONE_END]
)


@compiled
def frame(points: Floats) -> tuple[float, float, float, float, float]:
    """The ink's centre, its spread in x, its slope, and its spread in y about that slope."""
    x = y = xx = xy = yy = 0.0
    for i in range(len(points)):
        x, y = x + points[i, 0], y + points[i, 1]
        xx, xy, yy = xx + points[i, 0] ** 2, xy + points[i, 0] * points[i, 1], yy + points[i, 1] ** 2
    count = max(len(points), 1)
    x, y = x / count, y / count
    xx, xy, yy = max(xx / count - x * x, 0) + 1e-4, xy / count - x * y, yy / count - y * y
    return x, y, np.sqrt(xx), xy / xx, np.sqrt(max(yy - xy * xy / xx, 0) + 1e-4)


@compiled
def summary(points: Floats) -> Pixels:
    """Ink by place and direction in the ink's own frame, so that size and a slight turn do not change it."""
    centre_x, centre_y, spread_x, slope, spread_y = frame(points)
    bins = np.zeros((_COLUMNS + 1, _ROWS + 1, _DIRECTIONS), np.float32)
    for i in range(len(points)):
        x, y = points[i, 0] - centre_x, points[i, 1] - centre_y
        u = min(max((x / spread_x / 3.6 + 0.5) * (_COLUMNS - 1), 0.0), _COLUMNS - 1)
        v = min(max(((y - slope * x) / spread_y / 3.4 + 0.5) * (_ROWS - 1), 0.0), _ROWS - 1)
        w = points[i, 2] / np.pi * _DIRECTIONS
        column, row, direction = int(u), int(v), int(w)
        u, v, w = u - column, v - row, w - direction
        for right in range(2):
            for down in range(2):
                share = (u if right else 1 - u) * (v if down else 1 - v)
                bins[column + right, row + down, direction % _DIRECTIONS] += share * (1 - w)
                bins[column + right, row + down, (direction + 1) % _DIRECTIONS] += share * w
    shares = bins[:_COLUMNS, :_ROWS].flatten() / max(len(points), 1)
    levels: Floats = np.minimum(np.sqrt(shares) * 600 + 0.5, 255)
    return levels.astype(np.uint8)


@compiled
def cropped(points: Floats, cut: Floats) -> Floats:
    if not len(points):
        return points
    x, y = points[:, 0], points[:, 1]
    left, top, right, bottom = x.min(), y.min(), x.max(), y.max()
    left, right = left + cut[0] * (right - left), right - cut[2] * (right - left)
    top, bottom = top + cut[1] * (bottom - top), bottom - cut[3] * (bottom - top)
    kept, count = np.empty_like(points), 0
    for i in range(int(cut[4] * len(points)), int((1 - cut[5]) * len(points))):
        if left <= x[i] <= right and top <= y[i] <= bottom:
            kept[count, 0], kept[count, 1], kept[count, 2] = x[i], y[i], points[i, 2]
            count += 1
    return kept[:count]


@compiled
def crop_summaries(points: Floats, crops: Floats) -> Pixels:
    found = np.empty((len(crops), SIZE), np.uint8)
    for i in range(len(crops)):
        found[i] = summary(cropped(points, crops[i]))
    return found


@compiled
def distances(summaries: Pixels, probe: Pixels) -> Ints:
    found = np.empty(len(summaries), np.int32)
    for i in range(len(summaries)):
        total = np.int32(0)
        for j in range(SIZE):
            difference = np.int16(np.int16(summaries[i, j]) - np.int16(probe[j]))
            total = np.int32(total + np.int32(difference) * np.int32(difference))
        found[i] = total
    return found

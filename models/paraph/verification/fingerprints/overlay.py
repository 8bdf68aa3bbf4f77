"""Laying one signature's strokes on another's. Two signings never coincide, and copies of one do."""

import numpy as np

from paraph.jit import compiled
from paraph.types import Floats, Ints
from paraph.verification.fingerprints.outline import frame

# Lengths are in radii: the root mean square distance of the ink from its centre.
_TOLERANCE = 0.005
_SCHEDULE = (0.12, 0.08, 0.05, 0.035, 0.025, 0.017, 0.012, 0.009, 0.007)
_COURSE = 0.15  # radians
_MOST_SLANT, _MOST_STRETCH = 0.04, 0.2  # for a signature that is not `intricate`
_ROUGH_STEPS = 6
_UNITS, _DIRECTION_UNITS = 300, 14  # of the integer search: to a radius, and to a doubled direction's unit vector


@compiled
def overlap(probe: Floats, known: Floats, shown: Floats, intricate: bool) -> float:
    """The share of the probe that lies on the known strokes, once aligned with `shown`, a part of them."""
    if min(len(probe), len(shown)) < 8:
        return 0.0
    from_x, from_y, from_width, from_slope, from_height = frame(probe)
    to_x, to_y, to_width, to_slope, to_height = frame(shown)
    a, d = to_width / from_width, to_height / from_height
    c = to_slope * a - d * from_slope
    affine = np.array([a, 0.0, to_x - a * from_x, c, d, to_y - c * from_x - d * from_y])
    sources, targets = _with_tangents(probe), _with_tangents(known)
    table = _search_table(targets)
    share = 0.0
    for step, reach in enumerate(_SCHEDULE):
        share = _improve(affine, sources, targets, table, reach, 3 if step < _ROUGH_STEPS else 1)
        if step == _ROUGH_STEPS - 1 and share < 0.5:
            return 0.0
    share = _improve(affine, sources, targets, table, _TOLERANCE, 1)
    a, b, c, d = affine[0], affine[1], affine[3], affine[4]
    across, down = np.hypot(a, c) + 1e-9, np.hypot(b, d) + 1e-9
    # With enough slant and stretch, any three straight strokes can be laid on any others.
    distorted = abs(a * b + c * d) > _MOST_SLANT * across * down or abs(np.log(across / down)) > _MOST_STRETCH
    return 0.0 if distorted and not intricate else share


@compiled
def curliness(points: Floats) -> float:
    """The share of the points at which a stroke bends, ends or meets another."""
    rows = _with_tangents(points)
    curly = 0
    for i in range(len(rows)):
        in_line = 0
        for j in range(len(rows)):
            dx, dy = rows[j, 0] - rows[i, 0], rows[j, 1] - rows[i, 1]
            along, across = dx * rows[i, 2] + dy * rows[i, 3], dx * rows[i, 3] - dy * rows[i, 2]
            parallel = abs(rows[i, 2] * rows[j, 2] + rows[i, 3] * rows[j, 3]) > 0.97
            if 0.07 < abs(along) < 0.15 and abs(across) < 0.015 and parallel:
                in_line |= 1 if along > 0 else 2
        curly += in_line != 3
    return curly / max(len(rows), 1)


@compiled
def _with_tangents(points: Floats) -> Floats:
    rows = np.empty((len(points), 4))
    for i in range(len(points)):
        rows[i, 0], rows[i, 1] = points[i, 0], points[i, 1]
        rows[i, 2], rows[i, 3] = np.cos(points[i, 2]), np.sin(points[i, 2])
    return rows


@compiled
def _search_key(x: float, y: float, tx: float, ty: float) -> tuple[np.int32, np.int32, np.int32, np.int32]:
    """Place and doubled direction as integers small enough that a squared distance fits in 23 bits."""
    x, y = min(max(x, -3.3), 3.3), min(max(y, -3.3), 3.3)
    cosine, sine = (tx * tx - ty * ty) * _DIRECTION_UNITS, 2 * tx * ty * _DIRECTION_UNITS
    return np.int32(x * _UNITS), np.int32(y * _UNITS), np.int32(cosine), np.int32(sine)


@compiled
def _search_table(targets: Floats) -> Ints:
    table = np.empty((4, len(targets)), np.int32)
    for i in range(len(targets)):
        key = _search_key(targets[i, 0], targets[i, 1], targets[i, 2], targets[i, 3])
        table[0, i], table[1, i], table[2, i], table[3, i] = key
    return table


@compiled
def _nearest(table: Ints, x: float, y: float, tx: float, ty: float) -> int:
    """The position rides in the distance's low byte, so that the search is a plain minimum, which vectorises."""
    key = _search_key(x, y, tx, ty)
    best = np.int32(2**31 - 1)
    for j in range(table.shape[1]):
        dx, dy = np.int32(table[0, j] - key[0]), np.int32(table[1, j] - key[1])
        dc, ds = np.int32(table[2, j] - key[2]), np.int32(table[3, j] - key[3])
        best = min(best, np.int32((dx * dx + dy * dy + dc * dc + ds * ds) * 256 + j))
    return int(best) & 255


@compiled
def _improve(affine: Floats, sources: Floats, targets: Floats, table: Ints, reach: float, stride: int) -> float:
    """One step of iterative closest points, in place. Returns the share of points that were within reach."""
    normal, row = np.zeros((6, 7)), np.empty(7)
    within, count = 0.0, 0
    for i in range(0, len(sources), stride):
        sx, sy, su, sv = sources[i, 0], sources[i, 1], sources[i, 2], sources[i, 3]
        x, y = affine[0] * sx + affine[1] * sy + affine[2], affine[3] * sx + affine[4] * sy + affine[5]
        tx, ty = affine[0] * su + affine[1] * sv, affine[3] * su + affine[4] * sv
        length = np.sqrt(tx * tx + ty * ty) + 1e-9
        tx, ty = tx / length, ty / length
        j = _nearest(table, x, y, tx, ty)
        dx, dy, agreement = targets[j, 0] - x, targets[j, 1] - y, tx * targets[j, 2] + ty * targets[j, 3]
        count += 1
        if abs(agreement) < 0.7 or dx * dx + dy * dy > (0.07 + 2 * reach) ** 2:
            continue
        # Along the mean of the two normals, points on one arc are no distance apart.
        sign, length = (1.0 if agreement > 0 else -1.0), np.sqrt(2 + 2 * abs(agreement))
        nx, ny = -(ty + sign * targets[j, 3]) / length, (tx + sign * targets[j, 2]) / length
        error = dx * nx + dy * ny
        # The further apart two points are along a stroke, the less sure is its course between them.
        weight = 1 / (1 + (error**2 / (reach**2 + _COURSE**2 * (dx * dx + dy * dy))) ** 2)
        within += weight
        row[0], row[1], row[2], row[3], row[4], row[5], row[6] = nx * sx, nx * sy, nx, ny * sx, ny * sy, ny, error
        for m in range(6):
            for n in range(7):
                normal[m, n] += weight * row[m] * row[n]
    for m in range(6):
        normal[m, m] += 0.02
    for m in range(6):  # Gauss-Jordan: LAPACK costs more to call than this does to run
        for other in range(6):
            factor = normal[other, m] / normal[m, m] if other != m else 0.0
            for n in range(7):
                normal[other, n] -= factor * normal[m, n]
    for m in range(6):
        affine[m] += normal[m, 6] / normal[m, m]
    return within / count

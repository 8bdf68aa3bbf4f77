"""Dynamic time warping."""

import numpy as np

from paraph.jit import compiled
from paraph.types import Floats, Ints

# How far, as a share of its length, one signature may run ahead of the other.
BAND = 0.25

_STRETCH_COST = np.float32(0.45)
_UNREACHABLE = np.float32(1e30)


@compiled
def align(probe: Floats, reference: Floats) -> tuple[float, Ints]:
    """The mean cost of the best alignment of two float32 arrays of feature x frame, and its rows of paired frames."""
    rows, columns = probe.shape[1], reference.shape[1]
    reach = int(BAND * columns) + columns // rows + 2
    total = np.empty((rows + 1, columns + 1), np.float32)
    total[0] = _UNREACHABLE
    total[0, 0] = 0
    buffer = np.empty(columns, np.float32)
    for row in range(rows):
        middle = row * (columns - 1) // (rows - 1)
        first, last = max(0, middle - reach), min(columns, middle + reach + 1)
        # Loops over whole slices, indexed from zero, are the ones that the compiler turns into vector instructions.
        cost = buffer[: last - first]
        cost[:] = 0
        for feature in range(len(probe)):
            value, others = probe[feature, row], reference[feature, first:last]
            for i in range(len(cost)):
                cost[i] += (value - others[i]) * (value - others[i])
        total[row + 1] = _UNREACHABLE
        diagonal, above, here = total[row, first:last], total[row, first + 1 :], total[row + 1, first + 1 :]
        for i in range(len(cost)):
            distance = np.sqrt(cost[i])
            here[i] = distance + min(diagonal[i], above[i] + _STRETCH_COST)
            cost[i] = distance + _STRETCH_COST
        # Only this pass is serial. Taking two cells a turn halves the chain of dependent operations.
        left = _UNREACHABLE
        for i in range(0, len(cost) - 1, 2):
            near, far = here[i], min(here[i + 1], here[i] + cost[i + 1])
            here[i] = min(near, left + cost[i])
            left = here[i + 1] = min(far, left + (cost[i] + cost[i + 1]))
        if len(cost) % 2:
            here[len(cost) - 1] = min(here[len(cost) - 1], left + cost[-1])
    return float(total[rows, columns]) / (rows + columns), _trace_back(total)


@compiled
def _trace_back(total: Floats) -> Ints:
    row, column = total.shape[0] - 1, total.shape[1] - 1
    pairs = np.empty((row + column, 2), np.int64)
    count = len(pairs)
    while row > 0 and column > 0:
        count -= 1
        pairs[count, 0], pairs[count, 1] = row - 1, column - 1
        above, left = total[row - 1, column] + _STRETCH_COST, total[row, column - 1] + _STRETCH_COST
        if total[row - 1, column - 1] <= min(above, left):
            row, column = row - 1, column - 1
        elif above <= left:
            row -= 1
        else:
            column -= 1
    return pairs[count:]

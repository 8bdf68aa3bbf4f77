"""What the strokes look like around each point: a grid of histograms of direction."""

import numpy as np

from signatures.jit import compiled
from signatures.types import Floats

DIRECTIONS = 8


@compiled
def describe(points: Floats, tangents: Floats, cell: float, reach: int) -> Floats:
    """Unit vectors, one a point, over (2 * reach + 1) squared cells of the given size."""
    side = 2 * reach + 1
    count = len(points)
    shares = np.zeros((count, DIRECTIONS), np.float32)
    for at in range(count):
        turn = (np.arctan2(tangents[at, 1], tangents[at, 0]) / np.pi + 1) * DIRECTIONS
        length, low = np.hypot(tangents[at, 0], tangents[at, 1]), int(turn)
        shares[at, low % DIRECTIONS] = length * (1 - turn + low)
        shares[at, (low + 1) % DIRECTIONS] = length * (turn - low)
    result = np.empty((count, side * side * DIRECTIONS), np.float32)
    grid = np.empty((side + 2, side + 2, DIRECTIONS), np.float32)
    for at in range(count):
        grid[:] = 0
        for other in range(count):
            x = (points[other, 0] - points[at, 0]) / cell + reach + 1
            y = (points[other, 1] - points[at, 1]) / cell + reach + 1
            if 0 < x < side + 1 and 0 < y < side + 1:
                column, row = int(x), int(y)
                right, down = np.float32(x - column), np.float32(y - row)
                for k in range(DIRECTIONS):
                    share = shares[other, k]
                    grid[row, column, k] += share * (1 - right) * (1 - down)
                    grid[row, column + 1, k] += share * right * (1 - down)
                    grid[row + 1, column, k] += share * (1 - right) * down
                    grid[row + 1, column + 1, k] += share * right * down
        inner = np.maximum(grid[1:-1, 1:-1], 0).ravel()
        result[at] = np.sqrt(inner / inner.sum())
    return result

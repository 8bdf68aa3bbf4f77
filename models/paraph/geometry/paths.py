"""Smoothing, differentiating and cutting values that run along paths of pixels.

Values have a row a quantity and a column a pixel. Path `i` takes the columns from `bounds[i]` up to `bounds[i + 1]`.
"""

import numpy as np
from numpy.typing import NDArray

from paraph.jit import compiled
from paraph.types import Floats, Ints


@compiled
def smooth(values: Floats, bounds: Ints, sigma: float) -> Floats:
    """Blur along each path, continuing it by point reflection so that its ends stay in place."""
    reach = int(3 * sigma)
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    result, padded = np.zeros(values.shape), np.empty(values.shape[1] + 2 * reach)
    for index in range(len(bounds) - 1):
        first, last = bounds[index], bounds[index + 1] - 1
        span = min(reach, last - first)
        total = kernel[reach - span : reach + span + 1].sum()
        for row in range(len(values)):
            for at in range(first - span, last + span + 1):
                pivot = min(max(at, first), last)
                padded[at - first + span] = 2 * values[row, pivot] - values[row, 2 * pivot - at]
            blurred = result[row, first : last + 1]
            for tap in range(2 * span + 1):
                weight, shifted = kernel[reach - span + tap] / total, padded[tap:]
                for at in range(len(blurred)):
                    blurred[at] += weight * shifted[at]
    return result


@compiled
def slope(values: Floats, bounds: Ints) -> Floats:
    result = np.empty(values.shape)
    for index in range(len(bounds) - 1):
        for at in range(bounds[index], bounds[index + 1]):
            before, after = max(at - 1, bounds[index]), min(at + 1, bounds[index + 1] - 1)
            for row in range(len(values)):
                result[row, at] = (values[row, after] - values[row, before]) / max(after - before, 1)
    return result


@compiled
def pieces(bounds: Ints, length: float) -> tuple[Ints, Ints]:
    """The first and last pixel of each piece, when every path is cut into equal pieces of about this length."""
    cuts, count = np.empty((2, bounds[-1]), np.int64), 0
    for index in range(len(bounds) - 1):
        first, steps = bounds[index], bounds[index + 1] - 1 - bounds[index]
        parts = max(1, round(steps / max(length, 1.0)))
        for part in range(parts):
            cuts[0, count] = first + round(part * steps / parts)
            cuts[1, count] = first + round((part + 1) * steps / parts)
            count += 1
    return cuts[0, :count], cuts[1, :count]


def steps_to(marked: NDArray[np.bool_], bounds: Ints) -> Floats:
    """How far each pixel is from a marked end of its path: infinitely far if neither end is."""
    sizes, at = np.diff(bounds), np.arange(bounds[-1])
    first, last = np.repeat(bounds[:-1], sizes), np.repeat(bounds[1:] - 1, sizes)
    return np.minimum(np.where(marked[first], at - first, np.inf), np.where(marked[last], last - at, np.inf))

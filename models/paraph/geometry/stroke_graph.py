"""The stroke graph of an ink mask: its centre lines, as branches that run between ends and junctions."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from paraph.jit import compiled
from paraph.types import Floats, Ints, Pixels


def _removable() -> Pixels:
    """Guo and Hall's two thinning passes, as tables over the eight neighbours, clockwise from north."""
    n, ne, e, se, s, sw, w, nw = ((np.arange(256) >> bit) & 1 for bit in range(8))
    pieces = (1 - n) * (ne | e) + (1 - e) * (se | s) + (1 - s) * (sw | w) + (1 - w) * (nw | n)
    around = np.minimum((nw | n) + (ne | e) + (se | s) + (sw | w), (n | ne) + (e | se) + (s | sw) + (w | nw))
    simple = (pieces == 1) & (around >= 2) & (around <= 3)
    kept = ((s | sw | (1 - nw)) & w, (n | ne | (1 - se)) & e)
    return np.array([simple & (side == 0) for side in kept], np.uint8)


_REMOVABLE = _removable()


@dataclass(frozen=True, eq=False)
class StrokeGraph:
    """`pixels` has rows x and y, and `bounds` cuts its columns into branches as in `paths`.

    `degrees` counts the branches that leave each pixel: 1 at a free end, and 3 or more at a junction.
    """

    pixels: Floats
    bounds: Ints
    degrees: Ints

    @classmethod
    def of(cls, mask: Pixels, spur: int) -> Self:
        """The mask holds 0 and 1, and its border must be empty. Side branches of up to `spur` pixels are dropped."""
        width = mask.shape[1]
        ring = np.array([-width, 1 - width, 1, width + 1, width, width - 1, -1, -width - 1])
        flat = mask.flatten()
        pixels = _thin(flat, np.flatnonzero(flat.view(np.bool_)), ring, _REMOVABLE)
        path, bounds, degrees = _walk(flat, pixels, ring)
        _prune(flat, path, bounds, degrees, spur)
        pixels = _thin(flat, pixels[flat[pixels] > 0], ring, _REMOVABLE)
        path, bounds, degrees = _walk(flat, pixels, ring)
        return cls(np.array([path % width, path // width], float), bounds, degrees)


@compiled
def _thin(flat: Pixels, pixels: Ints, ring: Ints, removable: Pixels) -> Ints:
    count, idle, turn = len(pixels), 0, 0
    doomed = np.empty(count, np.int64)
    while idle < 2:
        kept = removed = 0
        for pixel in pixels[:count]:
            code = 0
            for bit in range(8):
                code |= flat[pixel + ring[bit]] << bit
            if removable[turn, code]:
                doomed[removed] = pixel
                removed += 1
            else:
                pixels[kept] = pixel
                kept += 1
        for pixel in doomed[:removed]:
            flat[pixel] = 0
        count, turn = kept, 1 - turn
        idle = 0 if removed else idle + 1
    return pixels[:count]


@compiled
def _walk(flat: Pixels, pixels: Ints, ring: Ints) -> tuple[Ints, Ints, Ints]:
    links, degree = np.zeros(len(flat), np.uint8), np.zeros(len(flat), np.uint8)
    for pixel in pixels:
        for bit in range(8):
            # A diagonal step is left out where two straight steps lead to the same pixel.
            shortcut = bit % 2 == 1 and (flat[pixel + ring[bit - 1]] or flat[pixel + ring[(bit + 1) % 8]])
            if flat[pixel + ring[bit]] and not shortcut:
                links[pixel] |= 1 << bit
                degree[pixel] += 1
    path, bounds = np.empty(8 * len(pixels), np.int64), np.zeros(4 * len(pixels) + 1, np.int64)
    size = paths = 0
    for closed_loops in (False, True):
        for start in pixels:
            lone = degree[start] == 0 and not closed_loops
            while lone or (links[start] and (closed_loops or degree[start] != 2)):
                lone, pixel = False, start
                path[size] = pixel
                size += 1
                while links[pixel]:
                    bit = 0
                    while not links[pixel] >> bit & 1:
                        bit += 1
                    links[pixel] ^= 1 << bit
                    pixel += ring[bit]
                    links[pixel] ^= 1 << (bit + 4) % 8
                    path[size] = pixel
                    size += 1
                    if degree[pixel] != 2:
                        break
                paths += 1
                bounds[paths] = size
    return path[:size], bounds[: paths + 1], degree[path[:size]]


@compiled
def _prune(flat: Pixels, path: Ints, bounds: Ints, degrees: Ints, spur: int) -> None:
    for index in range(len(bounds) - 1):
        first, last = bounds[index], bounds[index + 1] - 1
        if last - first <= spur and min(degrees[first], degrees[last]) == 1 < max(degrees[first], degrees[last]):
            for at in range(first, last + 1):
                if degrees[at] < 3:
                    flat[path[at]] = 0

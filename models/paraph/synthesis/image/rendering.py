"""Rendering a reference's own ink along strokes that have moved. The line keeps its width however they stretch."""

import math

import numpy as np
from numpy.typing import NDArray

from paraph.jit import compiled
from paraph.synthesis.image.strokes import COLUMNS_A_PIXEL, Strokes, tangents
from paraph.types import Floats, ImageSignature, Pixels

_MARGIN = 2
# Where the line hardly turns (a cosine), its ink lies in the box of its normals, but for a share of the radius.
_NEARLY_STRAIGHT, _BULGE = 0.9, 0.03


def render(
    strokes: Strokes, nodes: Floats, drawn: NDArray[np.bool_], darkness: Floats, width: Floats
) -> ImageSignature:
    """`drawn` tells whether each node's line to the next is there. `darkness` and `width` multiply its own."""
    reach = float((strokes.reach * width).max()) + _MARGIN + 1
    nodes = nodes + [reach - axis.min() for axis in nodes.T]
    columns, rows = (math.ceil(axis.max() + reach) + 1 for axis in nodes.T)
    canvas = np.zeros((rows, columns, strokes.ribbon.shape[2]), np.uint8)
    _render_lines(
        canvas, nodes, strokes.continues, drawn, strokes.reach, darkness, width, strokes.ribbon, strokes.tones
    )
    return ImageSignature(~canvas[..., 0] if canvas.shape[2] == 1 else ~canvas)


@compiled
def _render_lines(
    canvas: Pixels,
    nodes: Floats,
    continues: NDArray[np.bool_],
    drawn: NDArray[np.bool_],
    reach: Floats,
    darkness: Floats,
    width: Floats,
    ribbon: Pixels,
    tones: Pixels,
) -> None:
    """A pixel belongs to the segment between whose two normals it lies.

    Each segment finds its pixels, then their places on the ribbon, then their ink. Loops with no branches run faster,
    and unlike `/`, `np.divide` has none for a zero.
    """
    headings, rows_a_node, columns = tangents(nodes, continues), len(ribbon) // len(nodes), ribbon.shape[1]
    longest = (np.abs(nodes[1:] - nodes[:-1]).sum(axis=1) * drawn[:-1]).max()
    most = int(longest + 2 * (reach * width).max() + 2) ** 2  # pixels in one segment's box
    xs, ys = np.empty(most, np.uint32), np.empty(most, np.uint32)
    alongs, acrosses = np.empty(most), np.empty(most)
    for i in range(len(nodes) - 1):
        if not drawn[i]:
            continue
        x0, y0, x1, y1 = nodes[i, 0], nodes[i, 1], nodes[i + 1, 0], nodes[i + 1, 1]
        dx0, dy0, dx1, dy1 = headings[i, 0], headings[i, 1], headings[i + 1, 0], headings[i + 1, 1]
        opens, closes = i == 0 or not drawn[i - 1], not drawn[i + 1]
        width0, width1, darkness0, darkness1 = width[i], width[i + 1], darkness[i], darkness[i + 1]
        wide = high = max(reach[i] * width0, reach[i + 1] * width1)
        if not (opens or closes) and dx0 * dx1 + dy0 * dy1 > _NEARLY_STRAIGHT:
            wide *= min(1, max(abs(dy0), abs(dy1)) + _BULGE)
            high *= min(1, max(abs(dx0), abs(dx1)) + _BULGE)
        count = np.uint32(0)
        for y in range(int(min(y0, y1) - high) + 1, int(max(y0, y1) + high) + 1):
            for x in range(int(min(x0, x1) - wide) + 1, int(max(x0, x1) + wide) + 1):
                past, short = (x - x0) * dx0 + (y - y0) * dy0, (x1 - x) * dx1 + (y1 - y) * dy1
                xs[count], ys[count] = x, y
                count += np.uint32(((past >= 0) | opens) & ((short >= 0) | closes))
        for at in range(count):
            right, below = xs[at] - x0, ys[at] - y0
            past = max(right * dx0 + below * dy0, 0)
            t = np.divide(past, past + max((x1 - xs[at]) * dx1 + (y1 - ys[at]) * dy1, 1e-12))
            away_x, away_y = right - t * (x1 - x0), below - t * (y1 - y0)
            side = away_y * (dx0 + t * (dx1 - dx0)) - away_x * (dy0 + t * (dy1 - dy0))
            offset = np.divide(np.sqrt(away_x * away_x + away_y * away_y), width0 + t * (width1 - width0))
            alongs[at], acrosses[at] = t, columns // 2 + COLUMNS_A_PIXEL * np.copysign(offset, side)
        for at in range(count):
            t, column = alongs[at], acrosses[at]
            row, near = np.uint32((i + t) * rows_a_node + 0.5), np.uint32(min(max(column, 0), columns - 2))
            on_ribbon = (column >= 0) & (column < columns - 1)
            blend, gain = column - near, on_ribbon * (darkness0 + t * (darkness1 - darkness0))
            for channel in range(canvas.shape[2]):
                lifted = (1 - blend) * ribbon[row, near, channel] + blend * ribbon[row, near + np.uint32(1), channel]
                ink = tones[np.uint32(min(255, gain * lifted + 0.5))]
                canvas[ys[at], xs[at], channel] = max(ink, canvas[ys[at], xs[at], channel])

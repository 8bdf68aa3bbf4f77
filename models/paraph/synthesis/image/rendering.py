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
    headings = tangents(nodes, strokes.continues)
    left, top, right, bottom = _render_lines(
        canvas, nodes, headings, drawn, strokes.reach, darkness, width, strokes.ribbon, strokes.tones
    )
    pixels = ~canvas[top - _MARGIN : bottom + _MARGIN + 1, left - _MARGIN : right + _MARGIN + 1]
    return ImageSignature(pixels[..., 0] if pixels.shape[2] == 1 else pixels)


@compiled
def _render_lines(
    canvas: Pixels,
    nodes: Floats,
    headings: Floats,
    drawn: NDArray[np.bool_],
    reach: Floats,
    darkness: Floats,
    width: Floats,
    ribbon: Pixels,
    tones: Pixels,
) -> tuple[int, int, int, int]:
    """A pixel belongs to the segment between whose two normals it lies. Returns the box that holds the ink."""
    left, top, right, bottom = canvas.shape[1], canvas.shape[0], 0, 0
    rows_a_node, columns = len(ribbon) // len(nodes), ribbon.shape[1]
    for i in range(len(nodes) - 1):
        if not drawn[i]:
            continue
        x0, y0, x1, y1 = nodes[i, 0], nodes[i, 1], nodes[i + 1, 0], nodes[i + 1, 1]
        dx0, dy0, dx1, dy1 = headings[i, 0], headings[i, 1], headings[i + 1, 0], headings[i + 1, 1]
        opens, closes = i == 0 or not drawn[i - 1], not drawn[i + 1]
        radius = max(reach[i] * width[i], reach[i + 1] * width[i + 1])
        wide = high = radius
        if not (opens or closes) and dx0 * dx1 + dy0 * dy1 > _NEARLY_STRAIGHT:
            wide *= min(1, max(abs(dy0), abs(dy1)) + _BULGE)
            high *= min(1, max(abs(dx0), abs(dx1)) + _BULGE)
        for y in range(int(min(y0, y1) - high) + 1, int(max(y0, y1) + high) + 1):
            for x in range(int(min(x0, x1) - wide) + 1, int(max(x0, x1) + wide) + 1):
                past, short = (x - x0) * dx0 + (y - y0) * dy0, (x1 - x) * dx1 + (y1 - y) * dy1
                if (past < 0 and not opens) or (short < 0 and not closes):
                    continue
                t = 0.0 if past <= 0 else 1.0 if short <= 0 else past / (past + short)
                away_x, away_y = x - x0 - t * (x1 - x0), y - y0 - t * (y1 - y0)
                side = away_y * (dx0 + t * (dx1 - dx0)) - away_x * (dy0 + t * (dy1 - dy0))
                offset = np.sqrt(away_x * away_x + away_y * away_y) / (width[i] + t * (width[i + 1] - width[i]))
                column = columns // 2 + COLUMNS_A_PIXEL * (offset if side > 0 else -offset)
                if column < 0 or column >= columns - 1:
                    continue
                row, near = int((i + t) * rows_a_node + 0.5), int(column)
                blend, gain = column - near, darkness[i] + t * (darkness[i + 1] - darkness[i])
                for channel in range(canvas.shape[2]):
                    lifted = (1 - blend) * ribbon[row, near, channel] + blend * ribbon[row, near + 1, channel]
                    ink = tones[min(255, int(gain * lifted + 0.5))]
                    if ink > canvas[y, x, channel]:
                        canvas[y, x, channel] = ink
                        left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
    return left, top, right, bottom

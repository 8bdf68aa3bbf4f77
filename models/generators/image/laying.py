"""Laying lifted ink along strokes that have moved. The line keeps its width however they were stretched."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from models.generators.image.strokes import COLUMNS_A_PIXEL, Strokes, tangents
from signatures.jit import compiled
from signatures.types import Floats, ImageSignature, Pixels

_MARGIN = 2


@dataclass(frozen=True)
class Inking:
    """Where one reference's nodes go, and how each is inked.

    `drawn` tells whether the line to the next node is there. `darkness` and `width` multiply the reference's own.
    `evenness`, from 0 to 1, fills thin and faint stretches up to the usual line, as a slow pen does.
    """

    strokes: Strokes
    nodes: Floats
    drawn: NDArray[np.bool_]
    darkness: Floats
    width: Floats
    evenness: float


def lay(inkings: Sequence[Inking]) -> ImageSignature:
    reach = max(float((inking.strokes.reach * inking.width).max()) for inking in inkings) + _MARGIN + 1
    nodes = np.concatenate([inking.nodes for inking in inkings])
    corner = nodes.min(axis=0) - reach
    width, height = np.ceil(nodes.max(axis=0) + reach - corner).astype(int) + 1
    canvas = np.zeros((height, width, inkings[0].strokes.ribbon.shape[2]), np.uint8)
    box = np.array([width, height, 0, 0])
    for inking in inkings:
        strokes = inking.strokes
        _lay_lines(
            canvas,
            box,
            inking.nodes - corner,
            tangents(inking.nodes, strokes.continues),
            inking.drawn,
            strokes.reach,
            inking.darkness,
            inking.width,
            strokes.ribbon,
            strokes.pen * inking.evenness,
            inkings[0].strokes.tones,
        )
    left, top, right, bottom = box
    pixels = cv2.bitwise_not(canvas[top - _MARGIN : bottom + _MARGIN + 1, left - _MARGIN : right + _MARGIN + 1])
    return ImageSignature(np.asarray(pixels, np.uint8))


@compiled
def _lay_lines(
    canvas: Pixels,
    box: NDArray[np.int64],
    nodes: Floats,
    headings: Floats,
    drawn: NDArray[np.bool_],
    reach: Floats,
    darkness: Floats,
    width: Floats,
    ribbon: Pixels,
    least: Floats,
    tones: Pixels,
) -> None:
    """A pixel belongs to the segment between whose two normals it lies. `box` grows to hold what is inked."""
    rows_a_node, columns = len(ribbon) // len(nodes), ribbon.shape[1]
    for i in range(len(nodes) - 1):
        if not drawn[i]:
            continue
        x0, y0, x1, y1 = nodes[i, 0], nodes[i, 1], nodes[i + 1, 0], nodes[i + 1, 1]
        dx0, dy0, dx1, dy1 = headings[i, 0], headings[i, 1], headings[i + 1, 0], headings[i + 1, 1]
        opens, closes = i == 0 or not drawn[i - 1], not drawn[i + 1]
        radius = max(reach[i] * width[i], reach[i + 1] * width[i + 1])
        for y in range(int(min(y0, y1) - radius) + 1, int(max(y0, y1) + radius) + 1):
            for x in range(int(min(x0, x1) - radius) + 1, int(max(x0, x1) + radius) + 1):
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
                    floor = (1 - blend) * least[near, channel] + blend * least[near + 1, channel]
                    ink = tones[min(255, int(gain * max(lifted, min(floor, 3 * lifted)) + 0.5))]
                    if ink > canvas[y, x, channel]:
                        canvas[y, x, channel] = ink
                        box[0], box[1], box[2], box[3] = min(box[0], x), min(box[1], y), max(box[2], x), max(box[3], y)

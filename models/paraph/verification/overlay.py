"""A probe drawn over a reference, coloured by how much it differs."""

import cv2
import numpy as np

from paraph.types import Floats, Pixels

_WIDTH, _HEIGHT, _MARGIN, _LEGEND = 760, 380, 24, 30
_REFERENCE, _MISSING, _SIMILAR, _DIFFERENT = (195, 195, 195), (250, 190, 90), (30, 90, 200), (225, 45, 30)
_FRACTION_BITS = 4


def overlay(reference: Floats, probe: Floats, differs: Floats, missing: Floats | None = None) -> Pixels:
    """Both are segments, n x 2 ends x 2 axes, in one frame.

    `differs` runs from 0 to 1 for each segment of the probe, and `missing` for each of the reference.
    """
    both = np.concatenate([reference, probe]).reshape(-1, 2)
    low, span = both.min(axis=0), np.maximum(np.ptp(both, axis=0), 1e-6)
    room = np.array([_WIDTH, _HEIGHT - _LEGEND])
    scale = np.min((room - 2 * _MARGIN) / span)
    offset = (room - span * scale) / 2 - low * scale
    canvas = np.full((_HEIGHT, _WIDTH, 3), 255, np.uint8)
    layers = (
        (reference, np.zeros(len(reference)) if missing is None else missing, _REFERENCE, _MISSING, 5),
        (probe, differs, _SIMILAR, _DIFFERENT, 2),
    )
    for segments, shares, plain, marked, thickness in layers:
        ends = np.round((segments * scale + offset) * 2**_FRACTION_BITS).astype(int).tolist()
        colours = (np.outer(1 - shares, plain) + np.outer(shares, marked)).tolist()
        for (start, end), colour in zip(ends, colours, strict=True):
            cv2.line(canvas, start, end, colour, thickness, cv2.LINE_AA, _FRACTION_BITS)
    legend = {"reference": _REFERENCE, "alike": _SIMILAR, "differs": _DIFFERENT}
    for place, (label, key) in enumerate((legend if missing is None else legend | {"missing": _MISSING}).items()):
        x, y = _MARGIN + 130 * place, _HEIGHT - _LEGEND // 2
        cv2.line(canvas, (x, y), (x + 22, y), key, 3, cv2.LINE_AA)
        cv2.putText(canvas, label, (x + 30, y + 5), cv2.FONT_HERSHEY_SIMPLEX, 0.45, (60, 60, 60), 1, cv2.LINE_AA)
    return canvas

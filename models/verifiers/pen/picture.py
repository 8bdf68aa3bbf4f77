"""A probe drawn over its nearest reference, coloured by how much its movement differs at each point."""

import cv2
import numpy as np

from models.verifiers.pen.evidence import match
from models.verifiers.pen.motion import CHANNELS, Motion
from signatures.types import Floats, Pixels

_WIDTH, _HEIGHT, _MARGIN, _LEGEND = 760, 380, 24, 30
_REFERENCE, _SIMILAR, _DIFFERENT = (195, 195, 195), (30, 90, 200), (225, 45, 30)
# Snap residuals: what genuine signatures reach, and what unrelated movements do.
_SIMILAR_UP_TO, _DIFFERENT_FROM = 0.8, 1.3
_WINDOW_FRAMES = 15
_FRACTION_BITS = 4


def picture(probe: Motion, reference: Motion) -> Pixels:
    found = match(probe, reference)
    own, other = found.pairs.T
    path = _laid_over(probe.path, probe.path[own], reference.path[other])
    residual = cv2.blur(found.local[:, CHANNELS.index("snap"), None], (1, _WINDOW_FRAMES))
    share = np.clip((residual - _SIMILAR_UP_TO) / (_DIFFERENT_FROM - _SIMILAR_UP_TO), 0, 1)
    colours = (1 - share) * _SIMILAR + share * _DIFFERENT

    both = np.concatenate([path, reference.path])
    low, span = both.min(axis=0), np.maximum(np.ptp(both, axis=0), 1e-6)
    room = np.array([_WIDTH, _HEIGHT - _LEGEND])
    scale = np.min((room - 2 * _MARGIN) / span)
    offset = (room - span * scale) / 2 - low * scale
    canvas = np.full((_HEIGHT, _WIDTH, 3), 255, np.uint8)
    _draw(canvas, reference.path * scale + offset, reference.touching, np.tile(_REFERENCE, (len(reference.path), 1)), 5)
    _draw(canvas, path * scale + offset, probe.touching, colours, 2)
    for place, (label, colour) in enumerate(
        {"reference": _REFERENCE, "alike": _SIMILAR, "differs": _DIFFERENT}.items()
    ):
        x, y = _MARGIN + 130 * place, _HEIGHT - _LEGEND // 2
        cv2.line(canvas, (x, y), (x + 22, y), colour, 3, cv2.LINE_AA)
        cv2.putText(canvas, label, (x + 30, y + 5), cv2.FONT_HERSHEY_SIMPLEX, 0.45, (60, 60, 60), 1, cv2.LINE_AA)
    return canvas


def _laid_over(path: Floats, paired: Floats, target: Floats) -> Floats:
    """Turn and shift `path` so that its `paired` points lie nearest to `target`. Both already have the same size."""
    points, paired, target = (array @ np.array([1, 1j]) for array in (path, paired, target))
    turn = np.exp(1j * np.angle(np.vdot(paired - paired.mean(), target - target.mean())))
    moved = (points - paired.mean()) * turn + target.mean()
    return np.column_stack([moved.real, moved.imag])


def _draw(canvas: Pixels, path: Floats, touching: Floats, colours: Floats, thickness: int) -> None:
    points = np.round(path * 2**_FRACTION_BITS).astype(int).tolist()
    for i in np.flatnonzero(touching):
        end = i + 1 if i + 1 < len(points) and touching[i + 1] else i
        cv2.line(canvas, points[i], points[end], colours[i].tolist(), thickness, cv2.LINE_AA, _FRACTION_BITS)

"""Pictures for people to look at: previews and contact sheets."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from paraph.ink.rendering import ink
from paraph.io import png
from paraph.types import PenSignature, Pixels, Signature

_CELL_WIDTH, _CELL_HEIGHT, _GAP, _TITLE_HEIGHT, _COLUMNS = 280, 130, 14, 40, 5


def preview(signature: Signature, width: int = 360, height: int = 160) -> bytes:
    """A PNG that fits in the given size."""
    return png.encode(_fitted(signature, width, height))


def _fitted(signature: Signature, width: int, height: int) -> Pixels:
    pixels = (ink(signature, height) if isinstance(signature, PenSignature) else signature).pixels
    scale = min(width / pixels.shape[1], height / pixels.shape[0])
    if scale >= 1:
        return pixels
    size = max(1, round(pixels.shape[1] * scale)), max(1, round(pixels.shape[0] * scale))
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), np.uint8)


def contact_sheet(rows: Mapping[str, Sequence[Signature]], *, synthetic: bool = True) -> bytes:
    """One PNG with a titled grid for each group that has signatures."""
    columns = max(1, min(_COLUMNS, max(map(len, rows.values()), default=1)))
    step_x, step_y = _CELL_WIDTH + _GAP, _CELL_HEIGHT + _GAP
    bands = [np.full((_GAP, columns * step_x + _GAP, 3), 255, np.uint8)]
    for title, signatures in rows.items():
        if not signatures:
            continue
        band = np.full((_TITLE_HEIGHT + -(-len(signatures) // columns) * step_y, *bands[0].shape[1:]), 255, np.uint8)
        cv2.putText(band, title, (_GAP, 20), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (60, 60, 60), 1, cv2.LINE_AA)
        band[29, _GAP:-_GAP] = 210
        for place, signature in enumerate(signatures):
            cell = np.atleast_3d(_fitted(signature, _CELL_WIDTH, _CELL_HEIGHT))
            top = _TITLE_HEIGHT + place // columns * step_y + (_CELL_HEIGHT - cell.shape[0]) // 2
            left = _GAP + place % columns * step_x + (_CELL_WIDTH - cell.shape[1]) // 2
            band[top : top + cell.shape[0], left : left + cell.shape[1]] = cell
        bands.append(band)
    return png.encode(np.concatenate(bands), synthetic=synthetic)

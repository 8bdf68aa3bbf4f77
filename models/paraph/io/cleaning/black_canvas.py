"""Dark coloured ink on a transparent canvas, after JPEG has turned the canvas black."""

import cv2
import numpy as np

from paraph.io.cleaning.paper import lightness, percentile
from paraph.types import Pixels

_BLACK = 2  # the lightness of most of the canvas
_DARK_INK, _LEAST_COLOUR = 80, 24


def on_paper(picture: Pixels) -> Pixels:
    """The same ink on white. Any other picture comes back as it is."""
    if picture.ndim == 2 or percentile(lightness(np.ascontiguousarray(picture[::3, ::3])), 0.6) > _BLACK:
        return picture
    light, brightest = lightness(picture), picture.max(axis=2)
    if light.max() > _DARK_INK or brightest.max() < max(_LEAST_COLOUR, 1.3 * light.max()):
        return picture
    # JPEG blurs colour and keeps lightness sharp, so colour finds the ink and lightness draws its edge.
    near = brightest > brightest.max() // 4
    full = max(percentile(light, 0.8, near.view(np.uint8)), 1)
    cover = np.clip((light / np.float32(full) - 0.2) / 0.7, 0, 1) * near
    ink = np.median(picture[cover > 0.9], axis=0) if (cover > 0.9).any() else np.zeros(3)
    return np.asarray(cv2.merge([np.rint(255 - cover * (255 - level)).astype(np.uint8) for level in ink]), np.uint8)

"""Pixel-by-pixel comparisons of two images of one shape, grey or RGB."""

import math

import numpy as np
from matplotlib import colormaps
from skimage.metrics import structural_similarity

from paraph.types import Floats, Pixels

_WHITE = 255


def psnr(one: Pixels, other: Pixels) -> float:
    """Peak signal-to-noise ratio in decibels, infinite for equal images."""
    error = float(np.mean(_difference(one, other) ** 2))
    return 10 * math.log10(_WHITE**2 / error) if error else math.inf


def ssim(one: Pixels, other: Pixels) -> float:
    """Structural similarity over 7x7 windows, averaged over the channels. Equal images give 1."""
    return float(structural_similarity(np.atleast_3d(one), np.atleast_3d(other), data_range=_WHITE, channel_axis=2))


def difference_map(one: Pixels, other: Pixels) -> Pixels:
    """RGB in the HSV colour map: red where the images agree, then yellow, green and blue as they differ more."""
    # The map's last third leads back to red, where black on white would pass for agreement.
    hue = np.atleast_3d(_difference(one, other)).mean(axis=2) / _WHITE * 2 / 3
    return np.ascontiguousarray(colormaps["hsv"](hue, bytes=True)[..., :3], np.uint8)


def _difference(one: Pixels, other: Pixels) -> Floats:
    if one.shape != other.shape:
        raise ValueError(f"Images of shapes {one.shape} and {other.shape} cannot be compared pixel by pixel.")
    return np.abs(one.astype(np.float64) - other)

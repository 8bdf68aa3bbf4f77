"""Scraps that lie too far from the writing to belong to it: palm touches, dust and smudges."""

import numpy as np
from numpy.typing import NDArray

from paraph.types import Floats, Ints

Flags = NDArray[np.bool_]


def outlying(lows: Floats | Ints, highs: Floats | Ints, amounts: Floats | Ints, reach: Floats) -> Flags:
    """Each mark has a box, an amount of ink, and a reach as a share of the writing's diagonal.

    The writing grows from its largest marks, so small letters in a row all join it. Much ink is never a scrap.
    """
    near: Flags = amounts >= min(amounts.max(), amounts.sum() / 12)
    while not near.all():
        low, high = lows[near].min(axis=0), highs[near].max(axis=0)
        gaps = np.hypot(*np.maximum(np.maximum(low - highs, lows - high), 0).T)
        joining = ~near & (gaps <= reach * np.hypot(*(high - low)))
        if not joining.any():
            break
        near |= joining
    return ~near if amounts[~near].sum() < amounts.sum() / 6 else np.zeros_like(near)

"""Where a marked signature's measures lie."""

import numpy as np

from paraph.jit import compiled
from paraph.types import Floats

MARKED = 0.6
SETTLED = 0.85  # marking stops here
MOST_ROUNDS = 8
_GOLDEN = (5**0.5 - 1) / 2


@compiled
def misses(measures: Floats, step: float) -> Floats:
    """The way from each measure to its nearest lattice point, in steps. Each has an offset, so zeros are no hit."""
    offsets = _GOLDEN * np.arange(1, len(measures) + 1)
    return np.asarray((offsets - measures / step + 0.5) % 1 - 0.5)


@compiled
def agreement(found: Floats) -> float:
    """1 on the lattice, and about 0 by chance."""
    return float(np.cos(2 * np.pi * found).mean())

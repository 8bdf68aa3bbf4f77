"""Smoothing along the line of ink: strokes that join move together, and strokes that only cross do not."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from models.generators.image.strokes import Strokes
from signatures.types import Floats


def smooth(strokes: Strokes, values: Floats, reach: float) -> Floats:
    """`values` has a row for each node, and `reach` counts nodes."""
    count = len(strokes.nodes)
    lines = np.flatnonzero(strokes.continues)
    first, second = np.append(lines, strokes.links[:, 0]), np.append(lines + 1, strokes.links[:, 1])
    weights = np.append(np.ones(len(lines)), np.full(len(strokes.links), 2.0))
    edges = sparse.coo_array((weights, (first, second)), shape=(count, count))
    edges = edges + edges.T
    solver = splu((sparse.diags_array(1 + reach**2 * edges.sum(axis=1)) - reach**2 * edges).tocsc())
    return np.asarray(solver.solve(solver.solve(values)))


def smooth_noise(strokes: Strokes, reach: float, fields: int, rng: np.random.Generator) -> Floats:
    """Nodes x fields, such that a standard normal mix of the fields has unit variance at every node."""
    noise = smooth(strokes, rng.standard_normal((len(strokes.nodes), fields)), reach)
    return np.asarray(noise / np.linalg.norm(noise, axis=1, keepdims=True))

"""Smoothing along the line of ink: strokes that meet move together, and strokes that only lie near do not."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu
from scipy.spatial import KDTree

from paraph.synthesis.image.strokes import Strokes
from paraph.types import Floats, Ints

_TIE_WEIGHT = 2.0  # against a step along a stroke
_CROSSING_REACH = 0.75  # in spacings; two lines that cross have a pair of nodes within 0.71 of each other
_NEIGHBOUR_NODES = 2  # nodes this near in order are one line, not a crossing


def smooth(strokes: Strokes, values: Floats, reach: float, ties: Ints) -> Floats:
    """`values` has a row for each node, `reach` counts nodes, and `ties` pairs the nodes at which strokes meet."""
    count = len(strokes.nodes)
    lines = np.flatnonzero(strokes.continues)
    first, second = np.append(lines, ties[:, 0]), np.append(lines + 1, ties[:, 1])
    weights = np.append(np.ones(len(lines)), np.full(len(ties), _TIE_WEIGHT))
    edges = sparse.coo_array((weights, (first, second)), shape=(count, count))
    edges = edges + edges.T
    solver = splu((sparse.diags_array(1 + reach**2 * edges.sum(axis=1)) - reach**2 * edges).tocsc())
    return np.asarray(solver.solve(solver.solve(values)))


def smooth_noise(strokes: Strokes, reach: float, fields: int, rng: np.random.Generator) -> Floats:
    """Nodes x fields, such that a standard normal mix of the fields has unit variance at every node."""
    # What the tracing took for a crossing is often a letter's joint, and the letter would come apart if it slid.
    ties = np.vstack([strokes.links, _crossings(strokes)])
    noise = smooth(strokes, rng.standard_normal((len(strokes.nodes), fields)), reach, ties)
    return np.asarray(noise / np.linalg.norm(noise, axis=1, keepdims=True))


def _crossings(strokes: Strokes) -> Ints:
    pairs = KDTree(strokes.nodes).query_pairs(_CROSSING_REACH * strokes.spacing, output_type="ndarray")
    return np.asarray(pairs[pairs[:, 1] - pairs[:, 0] > _NEIGHBOUR_NODES])

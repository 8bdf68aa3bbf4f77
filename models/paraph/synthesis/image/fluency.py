"""Keeping changed strokes fluent. A hand varies where the line turns; between turns, its sweeps stay smooth."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.ndimage import gaussian_filter1d
from scipy.sparse.linalg import splu

from paraph.types import Floats, Ints

_STIFF_RADII = 0.55  # the length over which a curve resists bending, in radii of its own curvature
_STIFFEST, _SUPPLEST = 1.2, 0.06  # the bounds of that length, in letters
_STIFFEST_NODES = 300  # keeps the system well conditioned
_CURVATURE_BLUR = 2  # nodes
_LINK = 1e3


def fluent(shifts: Floats, points: Floats, continues: NDArray[np.bool_], links: Ints, letter: float) -> Floats:
    """The shifts nearest to these that keep straight lines straight and arcs round, and linked nodes together.

    `points` are evenly spaced along their strokes, and `shifts` has a row for each.
    """
    count = len(points)
    inner = np.flatnonzero(continues[:-1] & continues[1:]) + 1
    spacing = np.linalg.norm(points[inner + 1] - points[inner], axis=1) + 1e-9
    bend = points[inner - 1] - 2 * points[inner] + points[inner + 1]
    curvature = np.linalg.norm(gaussian_filter1d(bend, _CURVATURE_BLUR, axis=0), axis=1) / spacing**2
    length = np.clip(_STIFF_RADII / (curvature + 1e-9), _SUPPLEST * letter, _STIFFEST * letter)
    identity = sparse.eye_array(count, format="csr")
    bending = identity[inner - 1] - 2 * identity[inner] + identity[inner + 1]
    parting = identity[links[:, 0]] - identity[links[:, 1]]
    stiffness = sparse.diags_array(np.minimum(length / spacing, _STIFFEST_NODES) ** 4)
    system = identity + bending.T @ stiffness @ bending + _LINK * parting.T @ parting
    return np.asarray(splu(system.tocsc()).solve(shifts.reshape(count, -1))).reshape(shifts.shape)

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paraph.geometry.dtw import BAND, align
from paraph.verification.pen.evidence import residuals

STRETCH_COST = 0.45


def textbook_cost(probe, reference):
    rows, columns = probe.shape[1], reference.shape[1]
    total = np.full((rows + 1, columns + 1), np.inf)
    total[0, 0] = 0
    for i, j in np.ndindex(rows, columns):
        if abs(j - i * (columns - 1) // (rows - 1)) <= int(BAND * columns) + columns // rows + 2:
            before = min(total[i, j], total[i, j + 1] + STRETCH_COST, total[i + 1, j] + STRETCH_COST)
            total[i + 1, j + 1] = before + np.linalg.norm(probe[:, i] - reference[:, j])
    return total[-1, -1]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(2, 45), st.integers(2, 45), st.integers(1, 5))
def test_the_path_is_whole_and_as_cheap_as_the_textbook_recurrence_allows(rows, columns, features):
    rng = np.random.default_rng([rows, columns])
    probe, reference = (rng.normal(size=(features, frames)).astype(np.float32) for frames in (rows, columns))
    cost, pairs = align(probe, reference)
    steps = np.diff(pairs, axis=0)
    assert pairs[[0, -1]].tolist() == [[0, 0], [rows - 1, columns - 1]]
    assert set(map(tuple, steps)) <= {(0, 1), (1, 0), (1, 1)}
    walked = np.linalg.norm(probe[:, pairs[:, 0]] - reference[:, pairs[:, 1]], axis=0).sum()
    best = pytest.approx(textbook_cost(probe, reference), rel=1e-4)
    assert cost * (rows + columns) == best
    assert walked + STRETCH_COST * (steps.sum(axis=1) == 1).sum() == best


def test_residuals_are_averaged_over_pairs_and_at_each_frame():
    probe = np.zeros((2, 1, 2), np.float32)
    reference = np.array([[[3, 4]], [[0, 1]], [[0, 0]]], np.float32)
    means, local = residuals(probe, reference, np.array([[0, 0], [0, 1], [1, 2]]))
    assert (means.tolist(), local.tolist()) == ([2], [[3], [0]])

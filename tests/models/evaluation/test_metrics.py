import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paraph.evaluation.metrics import bootstrap_interval, det_curve, equal_error_rate, threshold_at

scores = st.lists(st.integers(-20, 20), min_size=1, max_size=30)


@pytest.mark.parametrize(
    ("genuine", "impostor", "expected"),
    [([3, 4], [1, 2], 0), ([1, 2], [3, 4], 1), ([1, 1], [1, 1], 0.5), ([2, 4, 5, 6], [0, 1, 1.5, 3], 0.25)],
    ids=["separated", "reversed", "all tied", "one of four each"],
)
def test_equal_error_rate(genuine, impostor, expected):
    assert equal_error_rate(genuine, impostor) == pytest.approx(expected)


def test_normals_two_deviations_apart_have_the_textbook_rate():
    rng = np.random.default_rng(0)
    assert equal_error_rate(rng.normal(2, 1, 50_000), rng.normal(0, 1, 50_000)) == pytest.approx(0.1587, abs=0.004)


def test_a_rate_needs_both_kinds_of_score():
    with pytest.raises(ValueError, match="both"):
        det_curve([1], [])


@settings(derandomize=True, deadline=None)
@given(scores, scores)
def test_each_point_of_the_curve_is_what_its_threshold_does(genuine, impostor):
    curve = det_curve(genuine, impostor)
    assert curve.false_accept == pytest.approx([np.mean(np.array(impostor) >= t) for t in curve.thresholds])
    assert curve.false_reject == pytest.approx([np.mean(np.array(genuine) < t) for t in curve.thresholds])


@settings(derandomize=True, deadline=None)
@given(scores, st.floats(0, 0.99))
def test_the_threshold_is_the_lowest_that_keeps_to_the_rate(impostor, rate):
    threshold, impostor = threshold_at(np.array(impostor, float), rate), np.array(impostor)
    assert np.mean(impostor >= threshold) <= rate + 1e-9
    assert np.mean(impostor >= threshold - 0.5) > rate


def test_the_interval_of_a_mean_is_about_two_standard_errors():
    values = np.random.default_rng(0).normal(size=100)
    low, high = bootstrap_interval(lambda chosen: values[chosen].mean(), len(values))
    assert low < values.mean() < high
    assert (high - low) / 2 == pytest.approx(1.96 * values.std() / 10, rel=0.15)

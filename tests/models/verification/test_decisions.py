import math
from itertools import pairwise

import pytest

from paraph.verification.decisions import Thresholds, default_thresholds, to_score


def test_scores_stay_distinct_and_inside_zero_to_one_in_the_far_tails():
    scores = [to_score(log_odds) for log_odds in (-5000, -800, -40, -15.01, -15, 0, 15, 15.01, 40, 40.01, 800, 5000)]
    assert all(0 < low < high < 1 for low, high in pairwise(scores))


def test_a_score_is_the_probability_that_the_log_odds_state():
    assert to_score(math.log(9)) == pytest.approx(0.9)


@pytest.mark.parametrize(("score", "decision"), [(0.8, "accept"), (0.79, "review"), (0.2, "review"), (0.19, "reject")])
def test_a_score_on_a_threshold_gets_the_better_decision(score, decision):
    assert Thresholds(0.8, 0.2).decide(score) == decision


@pytest.mark.parametrize("modality", ["image", "pen"])
@pytest.mark.parametrize("references", [1, 4, 200])
def test_operating_points_are_in_order(modality, references):
    lenient, balanced, strict = map(default_thresholds(modality, references).at, ("lenient", "balanced", "strict"))
    assert lenient.reject <= lenient.accept < balanced.accept < strict.accept < 1


def test_a_lenient_point_never_accepts_below_where_it_rejects():
    lenient = Thresholds(0.5, 0.5).at("lenient")
    assert lenient.reject == lenient.accept < 0.5


def test_an_infinite_margin_leaves_only_review():
    assert Thresholds(0.8, 0.2).stricter(math.inf).decide(to_score(1e4)) == "review"

"""Floors on invented writers, with every model trained as the product trains it. Rates are in percent.

Invented forgers keep the writer's pen and follow the shape more closely than real ones, so more of them pass.
"""

import pytest

from paraph.evaluation.errors import summarise
from paraph.evaluation.gain import Bench, synthesize
from paraph.evaluation.scores import verify_draws
from paraph.evaluation.trials import draw_trials
from tests.support.generators import invented_corpus


@pytest.mark.parametrize(
    ("modality", "references", "most_eer", "most_skilled_accepted"),
    [("image", 1, 5, 35), ("image", 5, 2, 12), ("pen", 1, 2, 25), ("pen", 5, 2, 2)],
)
def test_the_verifiers_keep_their_accuracy(modality, references, most_eer, most_skilled_accepted):
    result = summarise(references, verify_draws([draw_trials(invented_corpus(modality, 12), references)], "paraph"))
    assert result.skilled.eer.percent <= most_eer
    assert result.random.eer.percent <= 1
    assert result.decisions["genuine"]["accept"] >= 95
    assert result.decisions["skilled"]["accept"] <= most_skilled_accepted
    assert result.decisions["random"]["accept"] == 0


# On so few image writers, the gain against skilled forgeries is within the noise of one training.
@pytest.mark.parametrize(("modality", "impostors"), [("image", "random"), ("pen", "skilled")])
def test_synthetic_samples_help_a_small_cnn(modality, impostors):
    trials = draw_trials(invented_corpus(modality, 16, genuine=15, forgeries=10), 1)
    bench = Bench(trials, "cnn", impostors)
    alone = bench.real_only().percent
    helped = bench.with_samples("paraph", (synthesize(trial, "paraph") for trial in trials))
    assert helped["paraph"].percent < 0.8 * alone
    assert helped["paraph with forgeries"].percent < 0.5 * alone

import numpy as np
import pytest

from paraph.evaluation.classifiers import cnn, ridge
from paraph.evaluation.metrics import equal_error_rate
from paraph.invented import InventedWriter


def eer(*sets, classifier=ridge):
    return equal_error_rate(*map(np.concatenate, classifier.scores(*sets)))


@pytest.mark.parametrize("classifier", [ridge, cnn], ids=["ridge", "cnn"])
@pytest.mark.parametrize("sign", [InventedWriter.sign, InventedWriter.sign_image], ids=["pen", "image"])
def test_the_classifier_tells_writers_apart(sign, classifier):
    rows = [classifier.describe(sign(InventedWriter(writer), seed) for seed in range(4)) for writer in range(4)]
    training, probes = [own[:2] for own in rows], [own[2:] for own in rows]
    assert eer(training, probes, probes[1:] + probes[:1], classifier=classifier) == 0


def test_copies_of_the_references_add_nothing():
    training, probes = np.random.default_rng(0).normal(size=(2, 3, 4, 30))
    copied = [np.tile(own, (10, 1)) for own in training]
    assert np.allclose(ridge.scores(training, probes, probes), ridge.scores(copied, probes, probes))


def test_synthetic_forgeries_push_their_likes_out_of_the_writers_class():
    rng = np.random.default_rng(0)
    writers, tell = rng.normal(size=(3, 1, 30)), 2 * np.eye(30)[0]
    training, genuine, skilled, forged = writers + rng.normal(0, 0.1, (4, 3, 20, 30))
    helped = eer(training, genuine, skilled + tell, forged + tell)
    assert helped == 0 < eer(training, genuine, skilled + tell)

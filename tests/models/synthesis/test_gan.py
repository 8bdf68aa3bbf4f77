import numpy as np
import pytest

from paraph.synthesis.latent.gan import EPOCHS, train_codes
from paraph.synthesis.latent.network import CodeGenerator

SIZE = 20


def learned(codes):
    return train_codes(codes, 0, EPOCHS, "cpu", lambda _: None)[0]


def codes_from(generator):
    rng = np.random.default_rng(0)
    return np.array([generator.draw(rng) for _ in range(2000)]) / np.sqrt(1 + 1 / generator.known)


def test_untrained_it_is_the_prior():
    assert np.cov(codes_from(CodeGenerator.prior(SIZE)).T) == pytest.approx(np.eye(SIZE), abs=0.12)


def test_it_learns_the_direction_in_which_a_writer_varies_without_collapsing():
    direction = np.ones(SIZE) / np.sqrt(SIZE)
    made = codes_from(learned(np.outer([-6, -3, 0, 3, 6], direction)))
    variances, directions = np.linalg.eigh(np.cov(made.T))
    assert abs(directions[:, -1] @ direction) > 0.95
    assert variances[-1] > 5 * variances[-2]
    assert variances[0] > 0.1


def test_it_learns_that_a_steady_writer_varies_less():
    codes = np.random.default_rng(0).standard_normal((8, SIZE))
    steady, loose = (codes_from(learned(codes * size)).std() for size in (0.2, 1.2))
    assert 1.8 * steady < loose


def test_a_writer_has_licence_by_how_they_compare_with_the_usual_one():
    codes = np.random.default_rng(0).standard_normal((8, SIZE))
    steady, usual, loose = (learned((codes - codes.mean(0)) * size).variance_scale(0.25) for size in (0.2, 0.5, 1.2))
    assert steady < 0.85 < usual < 1.15 < loose
    assert CodeGenerator.prior(SIZE).variance_scale(0.25) == pytest.approx(1, abs=0.03)

from dataclasses import replace

import numpy as np
import pytest
import torch
from torch import nn

from paraph import Synthesizer
from paraph.errors import ModelError
from paraph.evaluation.metrics import equal_error_rate
from paraph.invented import InventedWriter
from paraph.io.reading import read
from paraph.io.writing import write
from paraph.papers import dwscnn, osvgan
from paraph.papers.options import OsvganOptions
from paraph.papers.profiles import from_profiles, profile, to_profiles
from paraph.protocols import Monitor, SampleRequest, TrainingSet
from paraph.training.checkpoint import Checkpoint
from paraph.types import PenSignature
from paraph.verification.comparison import prepare

WRITER = InventedWriter(3)
GENUINE = [WRITER.sign(seed) for seed in range(3)]
FORGED = [WRITER.forge(seed) for seed in range(3)]


@pytest.fixture(scope="module")
def trained():
    checkpoint = Synthesizer.fit(GENUINE, forgeries=FORGED, model="osvgan", epochs=15).checkpoint
    return Checkpoint.from_bytes(checkpoint.to_bytes())


def size(layers):
    return sum(parameter.numel() for layer in layers for parameter in layer.parameters())


def gap(pen, others):
    """From the pen's path to the nearest of the others', in standard deviations."""
    return np.abs(to_profiles(others, "xy") - to_profiles([pen], "xy")).mean(axis=(1, 2)).min()


def test_the_cnn_has_the_papers_number_of_parameters():
    network = dwscnn.network()
    assert size(network) == 7_350
    convolutions = [layer for layer in network if isinstance(layer, nn.Conv1d)]
    standard = [
        nn.Conv1d(depthwise.in_channels, pointwise.out_channels, depthwise.kernel_size)
        for depthwise, pointwise in zip(convolutions[::2], convolutions[1::2], strict=True)
    ]
    assert size(network) - size(convolutions) + size(standard) == 15_361
    assert [layer.share for layer in network if hasattr(layer, "share")] == [0.5, 0.3, 0.3, 0.3, 0.3]
    assert network(torch.zeros(4, 1, 200)).shape == (4, 2)


def test_the_gan_has_the_papers_latent_output_and_discriminator():
    generator, judge = osvgan.ProfileGenerator(1, 64), osvgan.discriminator(1, 64)
    assert generator.spreads.requires_grad
    assert generator.spreads[0].tolist() == pytest.approx([0.4] * 5)
    made = generator(torch.tensor([0, 1]), torch.zeros(2, 5), torch.tensor([0, 1]))
    assert made.shape == (2, 1, 200)
    assert [type(layer) for layer in judge if hasattr(layer, "weight")] == [nn.Conv1d, *[nn.Linear] * 3]
    assert judge(made).shape == (2, 2)


def test_a_short_training_draws_each_class_close_to_its_examples(trained):
    sampler = Synthesizer(trained).sampler
    for kind, own, other in (("genuine", GENUINE, FORGED), ("forgery", FORGED, GENUINE)):
        made = [sampler.sample(SampleRequest(kind), index).signature for index in range(10)]
        assert np.median([gap(pen, own) for pen in made]) < np.median([gap(pen, other) for pen in made]) / 2


def test_samples_are_repeatable_distinct_and_playable(trained):
    sampler = Synthesizer(trained).sampler
    first, again, second = (sampler.sample(SampleRequest(), index) for index in (0, 0, 1))
    assert np.array_equal(first.signature.x, again.signature.x)
    assert not np.array_equal(first.signature.x, second.signature.x)
    played = read(write(first.signature, "json").data).signature
    source = GENUINE[first.sources[0]]
    assert np.array_equal(played.t, source.t)
    assert np.array_equal(played.starts, source.starts)


def test_the_verifier_ranks_unseen_genuine_signatures_above_forgeries_and_strangers(trained):
    prepared = prepare(GENUINE, "pen", "dwscnn", trained)
    genuine = [prepared.verify(WRITER.sign(seed)).score for seed in range(10, 20)]
    forged = [prepared.verify(WRITER.forge(seed)).score for seed in range(10, 20)]
    strangers = [prepared.verify(InventedWriter(seed).sign(0)).score for seed in range(10, 20)]
    assert equal_error_rate(genuine, forged) <= 0.1
    assert equal_error_rate(genuine, strangers) <= 0.2
    assert prepared.verify(GENUINE[2]).nearest == 2
    assert prepared.picture(FORGED[0]).shape[2] == 3


def test_a_probe_without_pressure_or_time_is_judged_by_its_path(trained):
    verify = prepare(GENUINE, "pen", "dwscnn", trained).verify
    own, stranger = (replace(pen, t=None, pressure=None) for pen in (WRITER.sign(10), InventedWriter(10).sign(0)))
    assert verify(own).score > verify(stranger).score


def test_one_bare_reference_and_no_known_forgery_are_enough_to_train():
    bare = PenSignature(GENUINE[0].x, GENUINE[0].y, GENUINE[0].starts)
    progress = []
    checkpoint = Synthesizer.fit([bare], model="osvgan", epochs=2, progress=progress.append).checkpoint
    assert progress == sorted(progress)
    assert list(Synthesizer(checkpoint).sampler.sample(SampleRequest("forgery"), 0).signature.channels) == ["x", "y"]
    verify = prepare([bare], "pen", "dwscnn", checkpoint).verify
    assert verify(bare).score > verify(InventedWriter(10).sign(0)).score


def test_the_seed_decides_the_training():
    def fit(seed):
        options = OsvganOptions(epochs=1, seed=seed)
        return osvgan.GENERATOR.train(TrainingSet(GENUINE, FORGED), options, Monitor()).to_bytes()

    assert fit(1) == fit(1) != fit(2)


def test_the_verifier_refuses_to_work_untrained():
    with pytest.raises(ModelError, match="osvgan"):
        dwscnn.MATCHER.enroll(GENUINE, None)


def test_profiles_turn_back_into_the_signature_without_hooks_at_pen_lifts():
    x = np.concatenate([np.arange(300.0), 1000 + np.arange(300.0), [2000.0]])
    pen = PenSignature(x, np.sin(x / 50), np.array([0, 300, 600]))
    restored = from_profiles(to_profiles([pen], "xy")[0], "xy", pen)
    assert restored.x == pytest.approx(pen.x, abs=3.1)


def test_a_window_longer_than_the_signature_ends_in_zeros():
    padded = profile(PenSignature(np.arange(50.0), np.arange(50.0), np.array([0])), "x", window=2)
    assert padded[99] > 1.5
    assert not padded[100:].any()

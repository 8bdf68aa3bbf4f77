import cv2
import numpy as np
import pytest

from paraph import Synthesizer, catalog
from paraph.errors import ModelError
from paraph.ink.rendering import grey, ink
from paraph.invented import InventedWriter
from paraph.papers.barros import generator
from paraph.papers.barros.frames import from_frame, to_frames
from paraph.papers.barros.recipe import Recipe
from paraph.papers.options import DcganOptions
from paraph.protocols import Monitor, SampleRequest, TrainingSet
from paraph.training.checkpoint import Checkpoint
from paraph.types import ImageSignature

WRITER = InventedWriter(3)
GENUINE = [WRITER.sign_image(seed) for seed in range(2)]
FORGED = [WRITER.forge_image(0)]
TINY = {"size": 64, "width": 4, "epochs": 4}


def train(model="cdcgan", references=GENUINE, forgeries=(), monitor=Monitor(), **options):  # noqa: B008
    entry = catalog.generator(model, "image")
    checkpoint = entry.load().train(TrainingSet(references, forgeries), entry.parse_options(TINY | options), monitor)
    return Checkpoint.from_bytes(checkpoint.to_bytes())


def load(checkpoint):
    return catalog.generator("cdcgan", "image").load().load(checkpoint)


def likeness(one, other):
    small = (cv2.resize(grey(image), (32, 32), interpolation=cv2.INTER_AREA).ravel() for image in (one, other))
    return np.corrcoef(*small)[0, 1]


@pytest.mark.parametrize("model", ["dcgan", "cdcgan", "infodcgan"])
def test_a_short_training_learns_to_draw_the_writers_signature(model):
    own, stranger = (ink(writer.sign(0), pen_width=12) for writer in (WRITER, InventedWriter(7)))
    sampler = load(train(model, [own], width=8, epochs=400))
    drawn = [ImageSignature(sampler.frame(SampleRequest(), index)) for index in range(10)]
    assert max(likeness(image, own) for image in drawn) > 0.6
    assert max(likeness(image, stranger) for image in drawn) < 0.5


@pytest.mark.parametrize(
    ("model", "options"), [("gan", {}), ("infodcgan", {"variant": "original"}), ("dcgan", {"preprocessing": "centre"})]
)
def test_configurations_that_failed_for_the_author_still_train_and_report_their_curves(model, options):
    checkpoint = train(model, **options)
    losses = checkpoint.manifest["losses"]
    assert {name: len(curve) for name, curve in losses.items()} == dict.fromkeys(
        ["generator", "discriminator", "D(x)", "D(G(z))"], 4
    )
    assert all(0 <= value <= 1 for value in losses["D(x)"] + losses["D(G(z))"])
    assert load(checkpoint).sample(SampleRequest(), 0).signature.pixels.ndim == 2


def test_seeds_decide_the_training_and_the_samples():
    assert train(seed=1).to_bytes() == train(seed=1).to_bytes() != train(seed=2).to_bytes()
    sampler = load(train())
    frames = [sampler.frame(SampleRequest(seed=seed), index).tobytes() for seed in range(2) for index in range(20)]
    assert len(set(frames)) == 40
    assert frames[3] == sampler.frame(SampleRequest(), 3).tobytes()


def test_forgeries_are_offered_only_when_some_were_enrolled():
    with pytest.raises(ModelError, match="known forgeries"):
        Synthesizer.fit(GENUINE, model="cdcgan", **TINY).sample(1, "forgery")
    sampler = load(train(forgeries=FORGED))
    assert sampler.sample(SampleRequest("forgery"), 0).sources == ()
    assert np.array_equal(sampler.frame(SampleRequest(), 0), load(train()).frame(SampleRequest(), 0))


def test_progress_is_reported_at_every_step_and_can_abort():
    seen = []
    train(forgeries=FORGED, monitor=Monitor(seen.append))
    assert seen == pytest.approx(np.arange(1, 13) / 12)

    def cancel(_):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        train(monitor=Monitor(cancel))


@pytest.mark.parametrize(("saves", "steps_left"), [(6, 12), (7, 10), (10, 5)])
def test_a_resumed_training_does_only_what_is_left_and_ends_in_the_same_place(monkeypatch, saves, steps_left):
    monkeypatch.setattr(generator, "SAVE_EVERY_S", 0)
    monkeypatch.setattr(generator, "_WORK_PER_SAVE", 0)
    states, progress = [], []
    options = {"forgeries": FORGED, "epochs": 8, "preset": "paper"}
    whole = train(monitor=Monitor(save=lambda state: states.append(state.to_bytes())), **options)
    resumed = train(monitor=Monitor(progress.append, resume=Checkpoint.from_bytes(states[saves - 1])), **options)

    assert progress == pytest.approx(np.arange(25 - steps_left, 25) / 24)
    assert resumed.manifest["losses"]["generator"] == pytest.approx(whole.manifest["losses"]["generator"], abs=0.05)
    for kind in ("genuine", "forgery"):
        frames = (load(checkpoint).frame(SampleRequest(kind), 1).ravel() for checkpoint in (whole, resumed))
        assert np.corrcoef(*frames)[0, 1] > 0.9


def test_a_quick_training_saves_nothing():
    states = []
    train(monitor=Monitor(save=states.append))
    assert states == []


@pytest.mark.parametrize("size", ["128x128", "160x256"])
def test_centring_puts_the_mass_in_the_middle_and_cuts_nothing_off(size):
    frames, _ = to_frames(GENUINE, Recipe.of("dcgan", DcganOptions(size=size, preprocessing="centre"), 2))
    for mass in 255.0 - frames[..., 0]:
        centre = [np.average(places, weights=mass) for places in np.indices(mass.shape)]
        assert centre == pytest.approx(np.array(mass.shape) / 2, abs=1)
        assert mass[[0, -1]].max() < 128 > mass[:, [0, -1]].max()


def test_a_frame_on_grey_paper_comes_back_on_white_in_its_own_shape_and_colour():
    lightness = GENUINE[0].pixels
    blue = ImageSignature(np.dstack([lightness, lightness, lightness // 2 + 128]))
    frames, sheet = to_frames([blue], Recipe.of("dcgan", DcganOptions(size="160x256"), 1))
    restored = from_frame(frames[0] // 2 + 40, sheet)
    assert restored.pixels.shape == blue.pixels.shape
    assert np.median(restored.pixels) == 255
    assert likeness(restored, blue) > 0.95
    red, _, blueness = restored.pixels[grey(restored) < 128].mean(axis=0)
    assert blueness > red + 50

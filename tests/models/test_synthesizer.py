import pickle

import numpy as np
import pytest

from paraph import SignatureError, Synthesizer
from paraph.errors import ModelError
from paraph.protocols import Generated
from paraph.synthesis.report import read_report, write_report
from paraph.training.checkpoint import Checkpoint
from tests.support.cli import example
from tests.support.generators import signed, trained


@pytest.mark.parametrize("modality", ["image", "pen"])
def test_training_reports_progress_losses_and_variety(modality):
    progress = []
    report = read_report(Synthesizer.fit(signed(modality, 2), epochs=3, progress=progress.append).checkpoint)
    assert np.diff(progress).min() > -1e-9
    assert progress[-1] == 1
    assert [len(curve) for curve in report.losses.values()] == [3, 3]
    assert report.figures["genuine_copy_share"] == 0
    assert report.figures["genuine_variety"] > 0.02
    assert report.figures["genuine_closeness"] > report.figures["forgery_closeness"]


def test_a_seed_repeats_a_training():
    data = signed("pen", 2)
    first, again, other = (Synthesizer.fit(data, seed=s).checkpoint.to_bytes() for s in (1, 1, 2))
    assert first == again != other


def test_the_report_counts_copies():
    references = signed("pen", 2)

    class Copier:
        kinds = ("genuine",)

        def sample(self, request, index):
            return Generated(references[index % 2], (index % 2,))

    assert write_report(references, Copier()).manifest["figures"]["genuine_copy_share"] == 1


@pytest.mark.parametrize(
    ("model", "options", "code"),
    [
        ("dcgan", {}, "unknown_model"),
        ("paraph", {"epochs": 0}, "invalid_option"),
        ("paraph", {"size": 64}, "invalid_option"),
    ],
)
def test_a_model_or_option_that_does_not_apply_is_refused(model, options, code):
    with pytest.raises(ModelError) as refusal:
        Synthesizer.fit(signed("pen", 1), model=model, **options)
    assert refusal.value.code == code


def test_a_checkpoint_keeps_nested_parts_and_strided_arrays():
    array = np.arange(6.0).reshape(2, 3).T
    inner = Checkpoint.join({"a": Checkpoint({"w": array}, {"n": 1}), "ab": Checkpoint({"w": -array})})
    part = Checkpoint.from_bytes(Checkpoint.join({"outer": inner}).to_bytes()).part("outer").part("a")
    assert ({name: values.tolist() for name, values in part.tensors.items()}, part.manifest) == (
        {"w": array.tolist()},
        {"n": 1},
    )


@pytest.mark.parametrize("modality", ["image", "pen"])
def test_a_synthesizer_draws_the_same_once_saved_or_pickled(modality, tmp_path):
    fresh = Synthesizer.fit(signed(modality, 2))
    fresh.save(tmp_path / "saved")
    copies = fresh, Synthesizer.load(tmp_path / "saved"), pickle.loads(pickle.dumps(fresh))
    assert len({tuple(each.to_bytes() for each in copy.sample(3, "forgery", seed=1)) for copy in copies}) == 1
    assert (tmp_path / "saved").stat().st_mode & 0o077 == 0


def test_copies_count_once_and_sources_are_positions_in_what_was_given():
    first, second = signed("pen", 2)
    samples = Synthesizer.fit([first, first, second], model="prior").sample(2, seed=0)
    assert [sample.sources for sample in samples] == [(0,), (2,)]


def test_without_a_seed_each_call_gives_new_samples():
    assert trained("pen").sample(1)[0].to_bytes() != trained("pen").sample(1)[0].to_bytes()


@pytest.mark.parametrize(
    "option", [{"kind": "forged"}, {"variation": 0}, {"variation": np.nan}, {"skill": 2}, {"seed": -1}, {"n": -1}]
)
def test_an_option_out_of_range_is_refused(option):
    with pytest.raises(ModelError, match=next(iter(option))):
        trained("pen").sample(**option)


def test_what_may_not_be_enrolled_is_refused_and_named():
    real = example("pen", 1)
    with pytest.raises(SignatureError, match="at 1: This is a synthetic"):
        Synthesizer.fit([real, trained("pen").sample(1)[0]])
    with pytest.raises(ModelError, match="images or on pen data"):
        Synthesizer.fit([real, example("image", 1)])
    with pytest.raises(TypeError, match="list"):
        Synthesizer.fit(str(real))
    with pytest.raises(ModelError, match="not saved by Paraph"):
        Synthesizer.load(real)

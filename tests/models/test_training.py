import numpy as np
import pytest

from models.checkpoint import Checkpoint
from models.protocols import ModelError, Monitor, TrainingSet
from models.report import read_report, write_report
from models.training import train
from tests.support.generators import sampler_of, signed


@pytest.mark.parametrize("modality", ["image", "pen"])
def test_training_reports_progress_losses_and_variety(modality):
    progress = []
    report = read_report(train("paraph", TrainingSet(signed(modality, 2)), {"epochs": 3}, Monitor(progress.append)))
    assert np.diff(progress).min() > -1e-9
    assert progress[-1] == 1
    assert [len(curve) for curve in report.losses.values()] == [3, 3]
    assert report.figures["genuine_copy_share"] == 0
    assert report.figures["genuine_variety"] > 0.02
    assert report.figures["genuine_closeness"] > report.figures["forgery_closeness"]


def test_a_seed_repeats_a_training():
    data = TrainingSet(signed("pen", 2))
    first, again, other = (train("paraph", data, {"epochs": 2, "seed": s}, Monitor()).to_bytes() for s in (1, 1, 2))
    assert first == again != other


def test_the_report_counts_copies():
    references = signed("pen", 2)
    sampler = sampler_of(references, "classic")

    class Copier:
        kinds = ("genuine",)

        def sample(self, request, index):
            return sampler.sample(type(request)(variation=1e-6), index)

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
        train(model, TrainingSet(signed("pen", 1)), options, Monitor())
    assert refusal.value.code == code


def test_a_checkpoint_keeps_nested_parts_and_strided_arrays():
    array = np.arange(6.0).reshape(2, 3).T
    inner = Checkpoint.join({"a": Checkpoint({"w": array}, {"n": 1}), "ab": Checkpoint({"w": -array})})
    part = Checkpoint.from_bytes(Checkpoint.join({"outer": inner}).to_bytes()).part("outer").part("a")
    assert ({name: values.tolist() for name, values in part.tensors.items()}, part.manifest) == (
        {"w": array.tolist()},
        {"n": 1},
    )

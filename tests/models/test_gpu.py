"""Skipped without a GPU, as in CI."""

import math

import numpy as np
import pytest
import torch

from paraph import Synthesizer
from paraph.papers.barros import generator as barros
from paraph.synthesis.report import read_report
from paraph.training import steps
from paraph.training.checkpoint import Checkpoint
from tests.support.generators import signed

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="torch finds no GPU")

SMALL = {"size": 64, "epochs": 4}
every_model = pytest.mark.parametrize(
    ("model", "modality", "options"),
    [
        ("paraph", "image", {}),
        ("paraph", "pen", {}),
        ("osvgan", "pen", {"epochs": 2}),
        ("gan", "image", SMALL | {"width": 4}),
        ("dcgan", "image", SMALL | {"preset": "paper"}),
        ("infodcgan", "image", SMALL | {"preset": "paper", "variant": "original"}),
        ("cdcgan", "image", {"preset": "paper", "epochs": 1}),
    ],
)


def trained(model, modality, options, device="cuda", **monitor):
    checkpoint = Synthesizer.fit(signed(modality, 3), model=model, device=device, **options, **monitor).checkpoint
    return Checkpoint.from_bytes(checkpoint.to_bytes())


def losses(checkpoint):
    return np.array(list(read_report(checkpoint).losses.values()))


@every_model
def test_a_graph_learns_exactly_what_single_steps_do(monkeypatch, model, modality, options):
    graphed = trained(model, modality, options)
    monkeypatch.setattr(steps, "EAGER_STEPS", math.inf)
    assert graphed.to_bytes() == trained(model, modality, options).to_bytes()


@every_model
def test_a_gpu_starts_as_the_cpu_does_and_its_checkpoint_serves_without_it(model, modality, options):
    on_gpu, on_cpu = (trained(model, modality, options, device) for device in ("cuda", "cpu"))
    assert losses(on_gpu)[:, 0] == pytest.approx(losses(on_cpu)[:, 0], rel=0.05, abs=0.02)
    allocations = torch.cuda.memory_stats()["allocation.all.allocated"]
    assert Synthesizer(on_gpu).sample(1)[0].modality == modality
    assert torch.cuda.memory_stats()["allocation.all.allocated"] == allocations


def test_one_writer_after_another_takes_no_more_memory():
    reserved = []
    for _ in range(12):
        trained("dcgan", "image", SMALL)
        reserved.append(torch.cuda.memory_reserved())
    assert max(reserved[6:]) <= max(reserved[:6])


@pytest.mark.parametrize(("first", "second"), [("cuda", "cuda"), ("cuda", "cpu"), ("cpu", "cuda")])
def test_a_training_resumes_on_either_device(monkeypatch, first, second):
    monkeypatch.setattr(barros, "SAVE_EVERY_S", 0)
    monkeypatch.setattr(barros, "_WORK_PER_SAVE", 0)
    options, states = {"size": 64, "width": 4, "epochs": 8, "preset": "paper"}, []
    whole = trained("cdcgan", "image", options, first, save_state=lambda state: states.append(state.to_bytes()))
    resumed = trained("cdcgan", "image", options, second, resume=Checkpoint.from_bytes(states[4]))
    assert losses(resumed) == pytest.approx(losses(whole), abs=0.1)

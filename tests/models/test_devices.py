"""With stand-ins for the cards, since which of them work is what is varied."""

import pytest
import torch

from paraph.errors import ModelError
from paraph.training.devices import choose_device


@pytest.fixture
def cards(monkeypatch):
    """Fits cards that work or not, and gives the list of those made current."""
    ones = torch.ones

    def fit(*working):
        def kernel(size, device):
            if not working[int(device.removeprefix("cuda:"))]:
                raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nMore text")
            return ones(size)

        monkeypatch.setattr(torch.cuda, "is_available", lambda: bool(working))
        monkeypatch.setattr(torch.cuda, "device_count", lambda: len(working))
        monkeypatch.setattr(torch.cuda, "set_device", (current := []).append)
        monkeypatch.setattr(torch, "ones", kernel)
        return current

    return fit


def test_processes_take_the_gpus_in_turn(cards):
    current = cards(True, True)
    assert [choose_device("auto", turn) for turn in range(3)] == ["cuda:0", "cuda:1", "cuda:0"]
    assert (choose_device("cuda:1"), choose_device("cpu"), current) == ("cuda:1", "cpu", [0, 1, 0, 1])


@pytest.mark.parametrize(("working", "chosen"), [((False, True), "cuda:1"), ((False,), "cpu")])
def test_a_gpu_without_kernels_is_passed_over_aloud(cards, caplog, working, chosen):
    cards(*working)
    assert choose_device() == chosen
    assert "GPU 0 cannot be used: CUDA error: no kernel image" in caplog.text
    assert ("runs on the CPU" in caplog.text) == (chosen == "cpu")


def test_no_gpu_is_no_cause_for_a_warning(cards, caplog):
    cards()
    assert (choose_device(), caplog.text) == ("cpu", "")


@pytest.mark.parametrize(("wanted", "cause"), [("cuda", "no kernel image"), ("cuda:1", "no such GPU")])
def test_a_gpu_that_was_asked_for_is_never_swapped_for_the_cpu(cards, wanted, cause):
    cards(False)
    with pytest.raises(ModelError, match=cause):
        choose_device(wanted)

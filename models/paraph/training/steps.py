"""The steps of a training, on the CPU or a GPU."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

import torch
from torch import Tensor
from torch.optim import Adam

EAGER_STEPS: float = 2  # before a graph is captured, so that the optimisers and libraries have made their state


def adam(weights: Iterable[Tensor], rate: float, betas: tuple[float, float], decay: float = 0) -> Adam:
    """The rate is a tensor beside the weights, so that a captured step sees it change."""
    listed = list(weights)
    return Adam(listed, listed[0].new_tensor(rate), betas, weight_decay=decay, fused=True)


def set_rate(optimisers: Sequence[Adam], rate: float) -> None:
    for optimiser in optimisers:
        optimiser.param_groups[0]["lr"].fill_(rate)


def optimise(optimiser: Adam, loss: Tensor) -> None:
    """Computes gradients for this optimiser's weights alone."""
    torch.autograd.backward(loss, inputs=optimiser.param_groups[0]["params"])
    optimiser.step()
    optimiser.zero_grad()


def loss_curves(epochs: list[Tensor]) -> dict[str, list[float]]:
    """From each epoch's losses: the generator's, then the discriminator's."""
    return dict(zip(("generator", "discriminator"), torch.stack(epochs).T.tolist(), strict=True))


class GraphStep:
    """Runs `work` where the optimisers' weights are. A GPU replays it as a CUDA graph.

    These networks are so small that launching their kernels one by one takes longer than running them. So `work`
    must be the same for every call: inputs of fixed shapes, no random draws, and no reading of values back.
    """

    def __init__(self, work: Callable[..., Tensor], optimisers: Sequence[Adam]) -> None:
        self._work = work
        self._groups = [optimiser.param_groups[0] for optimiser in optimisers]
        self._device: torch.device = self._groups[0]["params"][0].device
        self._calls = 0
        self._captured: tuple[torch.cuda.CUDAGraph, list[Tensor], Tensor] | None = None

    def __call__(self, *inputs: Tensor) -> Tensor:
        if self._device.type != "cuda":
            return self._work(*inputs).detach()
        self._calls += 1
        if self._calls <= EAGER_STEPS:
            return self._eagerly(inputs)
        graph, slots, output = self._captured = self._captured or self._capture(inputs)
        for slot, given in zip(slots, inputs, strict=True):
            slot.copy_(given, non_blocking=True)
        graph.replay()
        return output.clone()

    def _eagerly(self, inputs: Sequence[Tensor]) -> Tensor:
        """torch asks for the steps before a capture to run on a side stream."""
        torch.backends.cudnn.deterministic = True  # so that a seed repeats, for at most a tenth more time
        main, side = torch.cuda.current_stream(), _side_stream()
        side.wait_stream(main)
        with torch.cuda.stream(side):
            output = self._work(*(given.to(self._device) for given in inputs)).detach()
        main.wait_stream(side)
        return output

    def _capture(self, inputs: Sequence[Tensor]) -> tuple[torch.cuda.CUDAGraph, list[Tensor], Tensor]:
        graph, slots = torch.cuda.CUDAGraph(), [torch.empty_like(given, device=self._device) for given in inputs]
        for group in self._groups:
            group["capturable"] = True  # not sooner, since torch warns of every eager step that has it
        with torch.cuda.graph(graph, stream=_side_stream()):
            output = self._work(*slots).detach()
        return graph, slots, output


@cache
def _side_stream() -> torch.cuda.Stream:
    """One for the process, since cuBLAS keeps a workspace for every stream that it has seen."""
    return torch.cuda.Stream()

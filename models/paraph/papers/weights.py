"""Seeding, updating and storing a network's weights."""

import numpy as np
import torch
from torch import Tensor, nn

from paraph.training.checkpoint import Tensors


def random_source(*seeds: int) -> torch.Generator:
    """A stream of its own, since torch's global one is shared by every thread."""
    return torch.Generator().manual_seed(int(np.random.SeedSequence(seeds).generate_state(1)[0]))


def initialise(network: nn.Module, rng: torch.Generator, spread: float | None = None) -> None:
    """Draw weights with this standard deviation, or by default one that suits each layer's number of inputs."""
    for layer in network.modules():
        if isinstance(layer, nn.BatchNorm1d | nn.BatchNorm2d):
            layer.reset_parameters()
        elif isinstance(layer, nn.Linear | nn.Conv1d | nn.Conv2d | nn.ConvTranspose2d | nn.Embedding):
            nn.init.normal_(layer.weight, 0, spread or layer.weight[0].numel() ** -0.5, generator=rng)
            if (bias := getattr(layer, "bias", None)) is not None:
                nn.init.zeros_(bias)


def to_arrays(network: nn.Module, dtype: torch.dtype = torch.float32) -> Tensors:
    return {name: tensor.to("cpu", dtype, copy=True).numpy() for name, tensor in network.state_dict().items()}


def from_arrays(arrays: Tensors) -> dict[str, Tensor]:
    return {name: torch.from_numpy(array.astype(np.float32)) for name, array in arrays.items()}


def to_bytes_each(network: nn.Module) -> Tensors:
    """One byte a weight, with a scale for each slice of a matrix or kernel. Vectors are small, and stay as they are."""
    arrays = {}
    for name, tensor in network.state_dict().items():
        if tensor.ndim > 1:
            scale = tensor.abs().amax(tuple(range(1, tensor.ndim)), keepdim=True).clamp(min=1e-12) / 127
            arrays[f"{name}:scale"] = scale.cpu().numpy()
            tensor = (tensor / scale).round_().to(torch.int8)
        arrays[name] = tensor.cpu().numpy().copy()
    return arrays


def from_bytes_each(arrays: Tensors) -> dict[str, Tensor]:
    return {
        name: torch.from_numpy(array * arrays.get(f"{name}:scale", np.float32(1)))
        for name, array in arrays.items()
        if not name.endswith(":scale")
    }

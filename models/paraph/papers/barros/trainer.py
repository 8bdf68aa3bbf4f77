"""The one training loop of the family: one class of images, one image a step."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from paraph.papers import weights
from paraph.papers.barros import networks
from paraph.papers.barros.recipe import Recipe
from paraph.training.checkpoint import Checkpoint
from paraph.training.steps import GraphStep, adam, optimise
from paraph.types import Pixels

CURVES = ("generator", "discriminator", "D(x)", "D(G(z))")

_WEIGHT_SPREAD = 0.02
_SQUARES_DECAY = 0.999  # Adam's second beta
_LATE_SHARE = 0.25
_SNAPSHOT_BYTES = 20_000_000
_FEWEST_SNAPSHOTS, _MOST_SNAPSHOTS = 2, 10
_CANDIDATES, _KEPT = 32, 8
# Width times rows. From here on, a GPU saves more by not transposing large kernels than it loses on small ones.
_CHANNELS_LAST_FROM = 64 * 256


class Trainer:
    def __init__(self, recipe: Recipe, frames: Pixels, device: str) -> None:
        self.recipe = recipe
        self.epoch = 0
        self._device = device
        self._images = torch.from_numpy(frames).to(device).permute(0, 3, 1, 2).contiguous() / 127.5 - 1
        self._generator, self._discriminator = networks.generator(recipe), networks.discriminator(recipe)
        self._both = nn.ModuleList([self._generator, self._discriminator]).to_empty(device="cpu")
        weights.initialise(self._both, weights.random_source(recipe.seed), _WEIGHT_SPREAD)
        self._both.to(device)
        if device != "cpu" and recipe.width * recipe.rows >= _CHANNELS_LAST_FROM:
            self._both.to(memory_format=torch.channels_last)
        betas = recipe.momentum, _SQUARES_DECAY
        self._optimisers = [adam(network.parameters(), recipe.learning_rate, betas) for network in self._both]
        self._step = GraphStep(partial(_contest, self._both, self._optimisers), self._optimisers)
        self._curves: list[list[float]] = []
        self._snapshots: dict[str, Checkpoint] = {}
        self._late_epochs = late_epochs(recipe.epochs, sum(p.numel() for p in self._generator.parameters()))

    def run_epoch(self, after_step: Callable[[float], None]) -> None:
        """`after_step` is told how many epochs are done."""
        rng = weights.random_source(self.recipe.seed, self.epoch + 1)
        count, figures = len(self._images), []
        for done, index in enumerate(torch.randperm(count, generator=rng).tolist(), start=1):
            figures.append(self._step(self._images[index : index + 1], networks.draw_latents(self.recipe, 1, rng)))
            after_step(self.epoch + done / count)
        self._curves.append(torch.stack(figures).mean(dim=0).tolist())
        self.epoch += 1
        if self.epoch in self._late_epochs:
            self._snapshots[str(self.epoch)] = self._snapshot(rng)

    @torch.no_grad()
    def _snapshot(self, rng: torch.Generator) -> Checkpoint:
        """The generator as it is now, and the latents whose images the discriminator scores highest."""
        candidates = networks.draw_latents(self.recipe, _CANDIDATES, rng).to(self._device)
        scores = torch.stack([self._discriminator(self._generator(latent[None]))[0, 0] for latent in candidates])
        best = Checkpoint({"latents": candidates[scores.topk(_KEPT).indices].cpu().numpy()})
        return Checkpoint.join({"weights": Checkpoint(weights.to_bytes_each(self._generator)), "best": best})

    def result(self) -> Checkpoint:
        """A part for each late epoch so far."""
        return Checkpoint.join(self._snapshots, curves=self._curves)

    def state(self) -> Checkpoint:
        """Enough to carry on, in a fifth of the exact state's size.

        Weights are in half precision. Adam's momentum is left out, since it returns in a few steps, and its squared
        gradients are averaged over each kernel.
        """
        squares = {}
        for index, (_, moments) in enumerate(self._adam_states()):
            square = moments["exp_avg_sq"]
            squares[str(index)] = square.mean((2, 3) if square.ndim == 4 else -1, keepdim=True).cpu().numpy()
        halves = Checkpoint(weights.to_arrays(self._both, torch.float16))
        return Checkpoint.join({"weights": halves, "squares": Checkpoint(squares), "result": self.result()})

    def restore(self, state: Checkpoint) -> None:
        result = state.part("result")
        self._snapshots = {epoch: result.part(epoch) for epoch in result.manifest["parts"]}
        self._curves = list(result.manifest["curves"])
        self.epoch = len(self._curves)
        self._both.load_state_dict(weights.from_arrays(state.part("weights").tensors))
        squares = weights.from_arrays(state.part("squares").tensors)
        for index, (parameter, moments) in enumerate(self._adam_states()):
            moments["step"] = parameter.new_tensor(self.epoch * len(self._images))
            moments["exp_avg"] = torch.zeros_like(parameter)
            moments["exp_avg_sq"] = torch.empty_like(parameter).copy_(squares[str(index)])

    def _adam_states(self) -> list[tuple[Tensor, dict[str, Tensor]]]:
        return [(p, each.state[p]) for each in self._optimisers for p in each.param_groups[0]["params"]]


def late_epochs(epochs: int, parameters: int) -> list[int]:
    """Evenly spaced epochs of the last quarter: ten as in the thesis, or fewer where generators are large."""
    count = min(max(_SNAPSHOT_BYTES // parameters, _FEWEST_SNAPSHOTS), _MOST_SNAPSHOTS)
    return sorted({epochs - int(epochs * _LATE_SHARE * step / count) for step in range(count)})


def _contest(both: nn.ModuleList, optimisers: list[torch.optim.Adam], real: Tensor, latent: Tensor) -> Tensor:
    """Trains each network once, and returns a value for each of `CURVES`."""
    (generator, discriminator), (generator_optimiser, discriminator_optimiser) = both, optimisers
    fake = generator(latent)

    on_real, on_fake = discriminator(real)[0], discriminator(fake.detach())[0]
    discriminator_loss = softplus(-on_real[0]) + softplus(on_fake[0])
    optimise(discriminator_optimiser, discriminator_loss + _code_loss(on_fake, latent))

    verdict = discriminator(fake)[0]
    generator_loss = softplus(-verdict[0])
    optimise(generator_optimiser, generator_loss + _code_loss(verdict, latent))
    return torch.stack([generator_loss, discriminator_loss, on_real[0].sigmoid(), on_fake[0].sigmoid()])


def _code_loss(output: Tensor, latent: Tensor) -> Tensor:
    """InfoGAN's Gaussian term for the continuous code, and zero where the discriminator estimates none."""
    return (output[1:] - latent[0, -1]).square().sum() / 2

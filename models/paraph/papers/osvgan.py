"""OSVGAN (Vorugunti, Indukuri, Pulabaigari and Gorthi, 2021): an auxiliary-classifier GAN over pen profiles."""

from collections.abc import Sequence
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.nn.functional import softplus

from paraph import catalog
from paraph.papers import weights
from paraph.papers.options import OsvganOptions
from paraph.papers.profiles import LENGTH, from_profiles, shared_channels, to_profiles
from paraph.protocols import Generated, Monitor, SampleRequest, TrainingOptions, TrainingSet
from paraph.training.checkpoint import Checkpoint
from paraph.training.packing import packed, unpacked
from paraph.training.steps import GraphStep, adam, loss_curves, optimise, set_rate
from paraph.types import Kind, PenSignature, Signature

KINDS: tuple[Kind, ...] = ("genuine", "forgery")
LATENT = 5
COMPONENTS = 20
INITIAL_SPREAD = 0.4
_INITIAL_MEAN_BOUNDS = (-1, 1)

_EPOCHS = 50
_STEPS_AN_EPOCH = 20
_BATCH = 32
_LEARNING_RATE, _BETAS = 1e-3, (0.5, 0.999)
_LEAK = 0.2
_FILTERS, _KERNEL, _STRIDE = 16, 8, 4  # of the discriminator's convolution
_STAND_INS = 5
_AXES, _WAVES, _WAVE_SIZE = 40, 4, 0.02


class ProfileGenerator(nn.Module):
    """From a component of the learned Gaussian mixture, unit noise and a class to channels x 200.

    The last layer is fixed to each class's principal axes. A free one leaves noise that hardly shows in a profile's
    plot but is as large as a letter, so that x and y together draw a scribble.
    """

    centres: Tensor
    axes: Tensor

    def __init__(self, channels: int, width: int) -> None:
        super().__init__()
        self.means = nn.Parameter(torch.zeros(COMPONENTS, LATENT))
        self.spreads = nn.Parameter(torch.full((COMPONENTS, LATENT), INITIAL_SPREAD))
        self.labels = nn.Embedding(len(KINDS), LATENT)
        self.layers = nn.Sequential(
            *(nn.Linear(2 * LATENT, width), nn.LeakyReLU(_LEAK)),
            *(nn.Linear(width, width), nn.LeakyReLU(_LEAK)),
            nn.Linear(width, _AXES),
        )
        self.register_buffer("centres", torch.zeros(len(KINDS), channels * LENGTH))
        self.register_buffer("axes", torch.zeros(len(KINDS), _AXES, channels * LENGTH))

    def span(self, label: int, profiles: Tensor) -> None:
        """Set a class's axes from its examples, with faint slow waves so that even one example can vary."""
        rows = profiles.flatten(1)
        self.centres[label] = rows.mean(dim=0)
        waves = _WAVE_SIZE * torch.outer(torch.arange(1, _WAVES + 1), torch.linspace(0, torch.pi, LENGTH)).cos()
        departures = [(rows - self.centres[label]) / len(rows) ** 0.5, torch.block_diag(*[waves] * profiles.shape[1])]
        _, sizes, directions = torch.linalg.svd(torch.cat(departures), full_matrices=False)
        self.axes[label, : len(sizes)] = (sizes[:, None] * directions)[:_AXES]

    def forward(self, component: Tensor, noise: Tensor, label: Tensor) -> Tensor:
        latent = self.means[component] + self.spreads[component] * noise
        amounts = self.layers(torch.cat([latent, self.labels(label)], dim=1))
        in_each_class = self.centres[:, None] + amounts @ self.axes
        rows = torch.arange(len(label), device=label.device)
        return cast(Tensor, in_each_class[label, rows].view(len(label), -1, LENGTH))


def discriminator(channels: int, width: int) -> nn.Sequential:
    """One convolution and three dense layers, giving the logits of real and of forgery."""
    padding = (_KERNEL - _STRIDE) // 2
    return nn.Sequential(
        *(nn.Conv1d(channels, _FILTERS, _KERNEL, _STRIDE, padding), nn.LeakyReLU(_LEAK), nn.Flatten()),
        *(nn.Linear(_FILTERS * LENGTH // _STRIDE, width), nn.LeakyReLU(_LEAK)),
        *(nn.Linear(width, width), nn.LeakyReLU(_LEAK)),
        nn.Linear(width, 2),
    )


class OsvganSampler:
    kinds = KINDS

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._channels = checkpoint.manifest["channels"]
        with torch.device("meta"):
            self._network = ProfileGenerator(len(self._channels), checkpoint.manifest["width"])
        self._network.load_state_dict(weights.from_arrays(checkpoint.part("weights").tensors), assign=True)
        self._examples = {kind: cast(list[PenSignature], unpacked(checkpoint.part(kind))) for kind in KINDS}
        self._profiles = {kind: to_profiles(pens, self._channels) for kind, pens in self._examples.items()}

    @torch.no_grad()
    def sample(self, request: SampleRequest, index: int) -> Generated:
        rng = weights.random_source(request.seed, index)
        component = torch.randint(COMPONENTS, (1,), generator=rng)
        noise = request.variation * torch.randn(1, LATENT, generator=rng)
        profiles = self._network(component, noise, torch.tensor([KINDS.index(request.kind)]))[0].numpy()
        nearest = int(np.square(self._profiles[request.kind] - profiles).sum(axis=(1, 2)).argmin())
        pen = from_profiles(profiles, self._channels, self._examples[request.kind][nearest])
        return Generated(pen, (nearest,) if request.kind == "genuine" else ())


class Osvgan:
    def train(self, data: TrainingSet, options: OsvganOptions, monitor: Monitor) -> Checkpoint:
        genuine = cast(Sequence[PenSignature], data.references)
        forged = cast(Sequence[PenSignature], data.forgeries or _stand_in_forgeries(data, options.seed))
        channels = shared_channels([*genuine, *forged])
        network, losses = _fit(
            [torch.from_numpy(to_profiles(p, channels)) for p in (genuine, forged)], options, monitor
        )
        parts = {
            "weights": Checkpoint(weights.to_arrays(network)),
            "genuine": Checkpoint(packed(genuine)),
            "forgery": Checkpoint(packed(forged)),
        }
        return Checkpoint.join(parts, channels=channels, width=options.width, losses=losses)

    def load(self, checkpoint: Checkpoint) -> OsvganSampler:
        return OsvganSampler(checkpoint)


def _fit(classes: list[Tensor], options: OsvganOptions, monitor: Monitor) -> tuple[nn.Module, dict[str, list[float]]]:
    """Every batch is half genuine and half forged, however many there are of each."""
    rng, device, epochs = weights.random_source(options.seed), monitor.device, options.epochs or _EPOCHS
    channels = classes[0].shape[1]
    generator, judge = ProfileGenerator(channels, options.width), discriminator(channels, options.width)
    both = nn.ModuleList([generator, judge])
    weights.initialise(both, rng)
    nn.init.uniform_(generator.means, *_INITIAL_MEAN_BOUNDS, generator=rng)
    for position, profiles in enumerate(classes):
        generator.span(position, profiles)
    optimisers = [adam(part.parameters(), _LEARNING_RATE, _BETAS) for part in both.to(device)]
    label = torch.arange(len(KINDS), device=device).repeat_interleave(_BATCH // len(KINDS))
    forged = label.float()

    def contest(real: Tensor, component: Tensor, noise: Tensor) -> Tensor:
        fake = generator(component, noise, label)
        on_real, on_fake = judge(torch.cat([real, fake.detach()])).chunk(2)
        source_loss = softplus(-on_real[:, 0]).mean() + softplus(on_fake[:, 0]).mean()
        judge_loss = source_loss + cross_entropy(on_real[:, 1], forged) + cross_entropy(on_fake[:, 1], forged)
        optimise(optimisers[1], judge_loss)

        verdict = judge(fake)
        generator_loss = softplus(-verdict[:, 0]).mean() + cross_entropy(verdict[:, 1], forged)
        optimise(optimisers[0], generator_loss)
        return torch.stack([generator_loss, judge_loss])

    step, curves = GraphStep(contest, optimisers), []
    for epoch in range(epochs):
        set_rate(optimisers, _LEARNING_RATE * (1 - epoch / epochs))
        for _ in range(_STEPS_AN_EPOCH):
            real = torch.cat([own[torch.randint(len(own), (_BATCH // len(KINDS),), generator=rng)] for own in classes])
            component = torch.randint(COMPONENTS, (_BATCH,), generator=rng)
            losses = step(real, component, torch.randn(_BATCH, LATENT, generator=rng))
        curves.append(losses)
        monitor.progress((epoch + 1) / epochs)
    return generator, loss_curves(curves)


def _stand_in_forgeries(data: TrainingSet, seed: int) -> list[Signature]:
    """The forgery class needs examples. With none known, they are synthesized from the writer's own references."""
    prior = catalog.generator("prior", "pen").load()
    sampler = prior.load(prior.train(data, TrainingOptions(seed=seed), Monitor()))
    return [sampler.sample(SampleRequest("forgery", seed), index).signature for index in range(_STAND_INS)]


GENERATOR = Osvgan()

"""OSVGAN's verifier: a depthwise-separable CNN for each of a writer's profiles."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from models import catalog
from models.checkpoint import Checkpoint
from models.papers import weights
from models.papers.profiles import LENGTH, shared_channels, to_profiles
from models.protocols import Comparison, ModelError, Monitor, Sampler, SampleRequest, TrainingSet
from signatures.invented import InventedWriter
from signatures.types import Floats, PenSignature, Pixels, Signature

# The paper gives the order of the layers, their dropout and the totals. These sizes meet both totals exactly.
_CONVOLUTIONS = ((22, 7, 4, 0.5), (40, 7, 3, 0.3), (36, 3, 2, 0.3))  # channels, kernel, pooling, dropout
_DENSE, _DENSE_DROPOUT = (13, 36), 0.3

_STEPS = 100
_HALF_BATCH = 8
_LEARNING_RATE = 5e-3
_SYNTHETIC = 30
_STRANGERS = range(1000, 1020)  # seeds of invented writers, apart from those of the bundled examples
_SLOPE, _OFFSET = 1.0, 0.0


class _Dropout(nn.Module):
    """Draws from the training's own stream, which `nn.Dropout` cannot."""

    def __init__(self, share: float, rng: torch.Generator | None) -> None:
        super().__init__()
        self.share, self._rng = share, rng

    def forward(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        kept = torch.rand(values.shape, generator=self._rng).ge_(self.share).div_(1 - self.share)
        return values * kept.to(values.device)


def network(*, separable: bool = True, rng: torch.Generator | None = None) -> nn.Sequential:
    """From 1 x 200 to the logits of genuine and forgery. `separable=False` gives the standard-convolution twin."""
    layers: list[nn.Module] = []
    inputs, length = 1, LENGTH
    for outputs, kernel, pooling, dropout in _CONVOLUTIONS:
        if separable:
            layers.append(nn.Conv1d(inputs, inputs, kernel, padding=kernel // 2, groups=inputs, bias=False))
            layers.append(nn.Conv1d(inputs, outputs, 1))
        else:
            layers.append(nn.Conv1d(inputs, outputs, kernel, padding=kernel // 2))
        layers += [nn.BatchNorm1d(outputs), nn.ReLU(), nn.MaxPool1d(pooling), _Dropout(dropout, rng)]
        inputs, length = outputs, length // pooling
    layers.append(nn.Flatten())
    for inputs, outputs in pairwise([inputs * length, *_DENSE]):  # noqa: B020
        layers += [nn.Linear(inputs, outputs), nn.BatchNorm1d(outputs), nn.ReLU(), _Dropout(_DENSE_DROPOUT, rng)]
    return nn.Sequential(*layers, nn.Linear(_DENSE[-1], 2))


def fit(genuine: Floats, forged: Floats, seed: int, monitor: Monitor) -> nn.Module:
    """Train on one channel's profiles, each count x 1 x 200, in batches that are half of each class."""
    rng = weights.random_source(seed)
    model = network(rng=rng)
    weights.initialise(model, rng)
    optimiser = torch.optim.Adam(model.to(monitor.device).parameters(), _LEARNING_RATE, fused=True)
    classes = torch.from_numpy(genuine), torch.from_numpy(forged)
    labels = torch.arange(2, device=monitor.device).repeat_interleave(_HALF_BATCH)
    for step in range(_STEPS):
        batch = torch.cat([own[torch.randint(len(own), (_HALF_BATCH,), generator=rng)] for own in classes])
        weights.descend(optimiser, cross_entropy(model(batch.to(monitor.device)), labels))
        monitor.progress((step + 1) / _STEPS)
    return model.cpu().eval()


@torch.no_grad()
def log_odds(model: nn.Module, profiles: Floats) -> Floats:
    logits = model(torch.from_numpy(profiles))
    return np.asarray(logits[:, 0] - logits[:, 1])


class DwscnnTemplate:
    def __init__(self, references: Sequence[PenSignature], learned: Checkpoint) -> None:
        self._references = references
        self._paths = to_profiles(references, ["x", "y"])
        self._models = {}
        for channel in learned.manifest["parts"]:
            self._models[channel] = network().eval()
            self._models[channel].load_state_dict(weights.from_arrays(learned.part(channel).tensors))

    def compare(self, probe: Signature) -> Comparison:
        pen = cast(PenSignature, probe)
        votes = [
            log_odds(model, to_profiles([pen], [channel]))[0]
            for channel, model in self._models.items()
            if channel in pen.channels
        ]
        return Comparison(_SLOPE * float(np.mean(votes)) + _OFFSET, self._nearest(pen))

    def picture(self, probe: Signature) -> Pixels:
        """The network aligns nothing, so the default verifier draws the comparison."""
        nearest = self._references[self._nearest(cast(PenSignature, probe))]
        return catalog.verifier(catalog.DEFAULT_VERIFIER, "pen").load().enroll([nearest], None).picture(probe)

    def _nearest(self, probe: PenSignature) -> int:
        return int(np.square(self._paths - to_profiles([probe], ["x", "y"])).sum(axis=(1, 2)).argmin())


class Dwscnn:
    def learn(self, data: TrainingSet, sampler: Sampler, seed: int, monitor: Monitor) -> Checkpoint:
        genuine, forged = list(data.references), list(data.forgeries)
        if not forged:
            # Both classes get synthetic samples, or the network would learn only what the generator's look like.
            genuine += [sampler.sample(SampleRequest("genuine", seed), i).signature for i in range(_SYNTHETIC)]
            forged += [sampler.sample(SampleRequest("forgery", seed), i).signature for i in range(_SYNTHETIC)]
        # A network that has seen only imitations of one signature has no opinion of a stranger's.
        forged += [InventedWriter(stranger).sign(seed) for stranger in _STRANGERS]
        classes = cast(list[list[PenSignature]], [genuine, forged])
        channels = shared_channels(classes[0] + classes[1])
        models: dict[str, Checkpoint] = {}
        stage = replace(monitor, progress=lambda done: monitor.progress((len(models) + done) / len(channels)))
        for channel in channels:
            model = fit(to_profiles(classes[0], [channel]), to_profiles(classes[1], [channel]), seed, stage)
            models[channel] = Checkpoint(weights.to_arrays(model))
        return Checkpoint.join(models)

    def enroll(self, references: Sequence[Signature], learned: Checkpoint | None) -> DwscnnTemplate:
        if learned is None:
            raise ModelError("not_trained", "The dwscnn verifier needs a training with model=osvgan.")
        return DwscnnTemplate(cast(Sequence[PenSignature], references), learned)


VERIFIER = Dwscnn()

"""OSVGAN's verifier: a depthwise-separable CNN for each of a writer's profiles."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from paraph import catalog
from paraph.errors import ModelError
from paraph.geometry.trajectory import Trajectory, has_clock
from paraph.invented import InventedWriter
from paraph.papers import weights
from paraph.papers.profiles import LENGTH, profile, shared_channels, to_profiles
from paraph.protocols import Comparison, Monitor, Sampler, SampleRequest, TrainingSet
from paraph.training.checkpoint import Checkpoint
from paraph.training.steps import GraphStep, adam, optimise
from paraph.types import Floats, PenSignature, Pixels, Signature
from paraph.verification.pen.copies import is_copy

Pens = Sequence[PenSignature]

# The paper gives the order of the layers, their dropout and the totals. These sizes meet both totals exactly.
_CONVOLUTIONS = ((22, 7, 4, 0.5), (40, 7, 3, 0.3), (36, 3, 2, 0.3))  # channels, kernel, pooling, dropout
_DENSE, _DENSE_DROPOUT = (13, 36), 0.3

_WINDOW = 1.25  # in the writer's usual durations
_STEPS = 150
_HALF_BATCH = 8
_LEARNING_RATE, _BETAS = 5e-3, (0.9, 0.999)
_SYNTHETIC = 30
_STRANGERS = range(1000, 1020)  # seeds of invented writers, apart from those of the bundled examples
# The networks are overconfident. Scaled so, they pass about 3% of skilled forgeries at the default thresholds.
_SLOPE, _OFFSET = 0.35, -0.15


class _Dropout(nn.Module):
    """Its mask is drawn before each step, and from the training's own stream, which `nn.Dropout` cannot do."""

    def __init__(self, share: float, *shape: int) -> None:
        super().__init__()
        self.share, self._shape = share, shape
        self.mask = torch.ones(())

    def draw_mask(self, rng: torch.Generator) -> Tensor:
        return torch.rand(2 * _HALF_BATCH, *self._shape, generator=rng).ge_(self.share).div_(1 - self.share)

    def forward(self, values: Tensor) -> Tensor:
        return values * self.mask if self.training else values


def network() -> nn.Sequential:
    """From 1 x 200 to the logits of genuine and forgery."""
    layers: list[nn.Module] = []
    inputs, length = 1, LENGTH
    for outputs, kernel, pooling, dropout in _CONVOLUTIONS:
        layers.append(nn.Conv1d(inputs, inputs, kernel, padding=kernel // 2, groups=inputs, bias=False))
        layers.append(nn.Conv1d(inputs, outputs, 1))
        inputs, length = outputs, length // pooling
        layers += [nn.BatchNorm1d(outputs), nn.ReLU(), nn.MaxPool1d(pooling), _Dropout(dropout, outputs, length)]
    layers.append(nn.Flatten())
    for before, after in pairwise([inputs * length, *_DENSE]):
        layers += [nn.Linear(before, after), nn.BatchNorm1d(after), nn.ReLU(), _Dropout(_DENSE_DROPOUT, after)]
    return nn.Sequential(*layers, nn.Linear(_DENSE[-1], 2))


@dataclass(frozen=True)
class ChannelClassifier:
    """One channel's network. `usual_ms` is how long the writer takes, or 0 without a clock."""

    model: nn.Module
    channel: str
    usual_ms: float

    @classmethod
    def fit(cls, genuine: Pens, forged: Pens, channel: str, seed: int, monitor: Monitor) -> "ChannelClassifier":
        """Every batch is half genuine and half forged, however many there are of each."""
        rng = weights.random_source(seed)
        model = network()
        weights.initialise(model, rng)
        classifier = cls(model, channel, float(np.median([_duration(pen) for pen in genuine])))
        optimiser = adam(model.to(monitor.device).parameters(), _LEARNING_RATE, _BETAS)
        classes = classifier._inputs(genuine), classifier._inputs(forged)
        labels = torch.arange(2, device=monitor.device).repeat_interleave(_HALF_BATCH)
        dropouts = [layer for layer in model if isinstance(layer, _Dropout)]

        def learn(batch: Tensor, *masks: Tensor) -> Tensor:
            for dropout, mask in zip(dropouts, masks, strict=True):
                dropout.mask = mask
            loss = cross_entropy(model(batch), labels)
            optimise(optimiser, loss)
            return loss

        step = GraphStep(learn, [optimiser])
        for done in range(1, _STEPS + 1):
            batch = torch.cat([own[torch.randint(len(own), (_HALF_BATCH,), generator=rng)] for own in classes])
            step(batch, *(dropout.draw_mask(rng) for dropout in dropouts))
            monitor.progress(done / _STEPS)
        model.cpu().eval()
        return classifier

    @classmethod
    def load(cls, checkpoint: Checkpoint) -> "ChannelClassifier":
        model = network().eval()
        model.load_state_dict(weights.from_arrays(checkpoint.tensors))
        return cls(model, **checkpoint.manifest)

    def dump(self) -> Checkpoint:
        return Checkpoint(weights.to_arrays(self.model), {"channel": self.channel, "usual_ms": self.usual_ms})

    @torch.no_grad()
    def log_odds(self, pens: Pens) -> Floats:
        logits = self.model(self._inputs(pens))
        return np.asarray(logits[:, 0] - logits[:, 1])

    def _inputs(self, pens: Pens) -> Tensor:
        """A window of fixed duration. Stretching each signature to fill it would hide that forgers are slow."""
        shares = [self.usual_ms / ms if self.usual_ms and (ms := _duration(pen)) else 1 for pen in pens]
        rows = [[profile(pen, self.channel, _WINDOW * share)] for pen, share in zip(pens, shares, strict=True)]
        return torch.from_numpy(np.array(rows, np.float32))


def _duration(pen: PenSignature) -> float:
    return float(np.ptp(Trajectory.of(pen).times)) if has_clock(pen) else 0.0


class DwscnnTemplate:
    def __init__(self, references: Pens, learned: Checkpoint) -> None:
        self._references = references
        self._paths = to_profiles(references, ["x", "y"])
        self._classifiers = [ChannelClassifier.load(learned.part(channel)) for channel in learned.manifest["parts"]]

    def compare(self, probe: Signature) -> Comparison:
        pen = cast(PenSignature, probe)
        votes = [classifier.log_odds([pen]) for classifier in self._classifiers if classifier.channel in pen.channels]
        score, nearest = _SLOPE * float(np.mean(votes)) + _OFFSET, self._nearest(pen)
        return Comparison(score, nearest, copied=is_copy(pen, self._references, nearest))

    def picture(self, probe: Signature) -> Pixels:
        """The network aligns nothing, so the default verifier draws the comparison."""
        nearest = self._references[self._nearest(cast(PenSignature, probe))]
        return catalog.verifier(catalog.DEFAULT_VERIFIER, "pen").load().enroll([nearest], None).picture(probe)

    def _nearest(self, probe: PenSignature) -> int:
        return int(np.square(self._paths - to_profiles([probe], ["x", "y"])).sum(axis=(1, 2)).argmin())


class Dwscnn:
    def learn(self, data: TrainingSet, sampler: Sampler, seed: int, monitor: Monitor) -> Checkpoint:
        genuine, forged = list(data.references), list(data.forgeries)
        # Both classes get synthetic samples, or the network would learn only what the generator's look like.
        # They join known forgeries too: one crude forgery alone would teach it to accept every good one.
        genuine += [sampler.sample(SampleRequest("genuine", seed), i).signature for i in range(_SYNTHETIC)]
        forged += [sampler.sample(SampleRequest("forgery", seed), i).signature for i in range(_SYNTHETIC)]
        # A network that has seen only imitations of one signature has no opinion of a stranger's.
        forged += [InventedWriter(stranger).sign(seed) for stranger in _STRANGERS]
        channels = shared_channels(cast(Pens, genuine + forged))
        models: dict[str, Checkpoint] = {}
        stage = replace(monitor, progress=lambda done: monitor.progress((len(models) + done) / len(channels)))
        for channel in channels:
            classifier = ChannelClassifier.fit(cast(Pens, genuine), cast(Pens, forged), channel, seed, stage)
            models[channel] = classifier.dump()
        return Checkpoint.join(models)

    def enroll(self, references: Sequence[Signature], learned: Checkpoint | None) -> DwscnnTemplate:
        if learned is None:
            raise ModelError("not_trained", "The dwscnn verifier needs a training with model=osvgan.")
        return DwscnnTemplate(cast(Pens, references), learned)


MATCHER = Dwscnn()

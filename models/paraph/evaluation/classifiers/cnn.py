"""A small convolutional network, trained from scratch."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import nn
from torch.nn.functional import cross_entropy

from paraph.evaluation.classifiers.inputs import ink_box, pen_channels
from paraph.types import Floats, PenSignature, Signature

_ROWS, _COLUMNS, _TIME_STEPS = 48, 96, 128
_WIDTHS = (16, 32, 64, 64)
_DROPOUT, _SMOOTHING = 0.25, 0.1
_STEPS, _BATCH = 400, 48  # whatever is trained on, so that more data does not also mean more training
_RATE, _DECAY = 2e-3, 0.02


def describe(signatures: Iterable[Signature]) -> Floats:
    rows = [
        pen_channels(each, _TIME_STEPS) if isinstance(each, PenSignature) else [ink_box(each, _ROWS, _COLUMNS) / 255]
        for each in signatures
    ]
    return np.array(rows, np.float32)


def scores(
    training: Sequence[Floats], genuine: Sequence[Floats], skilled: Sequence[Floats], forged: Sequence[Floats] = ()
) -> tuple[list[Floats], list[Floats]]:
    """Each writer's forged training samples are a class of their own. A score is a log-probability."""
    classes = [*training, *forged]
    labels = np.repeat(np.arange(len(classes)), [len(rows) for rows in classes])
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        network = _trained(torch.from_numpy(np.concatenate(classes)), torch.from_numpy(labels), len(classes))

    @torch.no_grad()
    def scored(probes: Sequence[Floats]) -> list[Floats]:
        return [network(torch.from_numpy(rows)).log_softmax(1)[:, own].numpy() for own, rows in enumerate(probes)]

    return scored(genuine), scored(skilled)


def _trained(inputs: torch.Tensor, labels: torch.Tensor, classes: int) -> nn.Module:
    network = _network(inputs.shape[1:], classes)
    optimiser = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, _STEPS)
    for chosen in torch.randint(len(inputs), (_STEPS, _BATCH)):
        cross_entropy(network(inputs[chosen]), labels[chosen], label_smoothing=_SMOOTHING).backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    return network.eval()


def _network(shape: torch.Size, classes: int) -> nn.Module:
    """Each layer halves every side."""
    channels, *sides = shape
    layers: list[nn.Module] = []
    for narrow, wide in pairwise((channels, *_WIDTHS)):
        if len(sides) == 1:
            layers += [nn.Conv1d(narrow, wide, 5, 2, 2, bias=False), nn.BatchNorm1d(wide), nn.ReLU()]
        else:
            layers += [nn.Conv2d(narrow, wide, 3, 2, 1, bias=False), nn.BatchNorm2d(wide), nn.ReLU()]
    features = _WIDTHS[-1] * int(np.prod([side >> len(_WIDTHS) for side in sides]))
    network = nn.Sequential(*layers, nn.Flatten(), nn.Dropout(_DROPOUT), nn.Linear(features, classes))
    return network.to(memory_format=torch.channels_last)

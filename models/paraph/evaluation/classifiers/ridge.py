"""Fixed features and a ridge classifier: quick, and with no randomness."""

from collections.abc import Iterable, Sequence
from functools import cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from paraph.evaluation.classifiers.inputs import ink_box, pen_channels
from paraph.types import Floats, ImageSignature, PenSignature, Signature

_WIDTH, _HEIGHT, _ORIENTATIONS = 144, 72, 8
_GRIDS = ((12, 6), (6, 3))
_STEPS, _KERNELS, _TAPS, _DILATIONS, _SEGMENTS = 128, 32, 7, (1, 2, 4), 8
_RIDGE = 0.3


def describe(signatures: Iterable[Signature]) -> Floats:
    """One row of features for each signature."""
    rows = [_convolutions(each) if isinstance(each, PenSignature) else _orientations(each) for each in signatures]
    return np.array(rows, np.float32)


def scores(
    training: Sequence[Floats], genuine: Sequence[Floats], skilled: Sequence[Floats], forged: Sequence[Floats] = ()
) -> tuple[list[Floats], list[Floats]]:
    """Forged training samples belong to no writer's class."""
    inputs = np.concatenate([*training, *forged], dtype=np.float64)
    targets = np.zeros((len(inputs), len(training)))
    owners = np.repeat(np.arange(len(training)), [len(rows) for rows in training])
    targets[np.arange(len(owners)), owners] = 1
    centre = inputs.mean(axis=0)
    inputs -= centre
    # A penalty in proportion to the data means that mere copies of the references change nothing.
    scatter = inputs.T @ inputs
    scatter[np.diag_indices_from(scatter)] += _RIDGE * np.trace(scatter) / len(scatter)
    weights = np.linalg.solve(scatter, inputs.T @ targets).T

    def scored(probes: Sequence[Floats]) -> list[Floats]:
        return [(rows.reshape(-1, len(own)) - centre) @ own for rows, own in zip(probes, weights, strict=True)]

    return scored(genuine), scored(skilled)


def _orientations(image: ImageSignature) -> Floats:
    """Edge orientations on two grids over the ink's box."""
    box = ink_box(image, _HEIGHT, _WIDTH)
    down, across = np.gradient(cv2.GaussianBlur(box.astype(np.float32), (0, 0), 1))
    angle = np.arctan2(down, across) / np.pi % 1 * _ORIENTATIONS
    gap = np.abs(angle[..., None] - np.arange(_ORIENTATIONS, dtype=np.float32))
    planes = np.hypot(down, across)[..., None] * np.maximum(1 - np.minimum(gap, _ORIENTATIONS - gap), 0)
    cells = [
        planes.reshape(rows, _HEIGHT // rows, columns, _WIDTH // columns, -1).mean(axis=(1, 3)).ravel()
        for columns, rows in _GRIDS
    ]
    return _unit(np.sqrt(np.concatenate(cells)))


def _convolutions(pen: PenSignature) -> Floats:
    """Random filters over place, velocity and pressure, rectified and averaged over eighths of the time."""
    channels = pen_channels(pen, _STEPS)
    pooled = []
    for dilation, kernels in zip(_DILATIONS, _kernels(len(channels)), strict=True):
        reach = dilation * (_TAPS // 2)
        padded = np.pad(channels, ((0, 0), (reach, reach)), "edge")
        windows = sliding_window_view(padded, 2 * reach + 1, axis=1)[..., ::dilation]
        responses = np.maximum(np.tensordot(kernels, windows, ((1, 2), (0, 2))), 0)
        pooled.append(responses.reshape(_KERNELS, _SEGMENTS, -1).mean(axis=2).ravel())
    return _unit(np.sqrt(np.concatenate(pooled)))


@cache
def _kernels(channels: int) -> Floats:
    return np.random.default_rng(0).normal(size=(len(_DILATIONS), _KERNELS, channels, _TAPS))


def _unit(vector: Floats) -> Floats:
    return np.asarray(vector / (np.linalg.norm(vector) or 1))

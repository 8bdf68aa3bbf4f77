"""A small model of the kind that users train on synthetic samples: fixed features and a ridge classifier.

It shares nothing with the verifiers or the generators, so a gain here is not an artefact of their design.
"""

from collections.abc import Iterable, Sequence
from functools import cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from models.metrics import equal_error_rate
from signatures.render import grey
from signatures.types import Floats, ImageSignature, PenSignature, Signature

_WIDTH, _HEIGHT, _ORIENTATIONS = 144, 72, 8
_GRIDS = ((12, 6), (6, 3))
_STEPS, _KERNELS, _TAPS, _DILATIONS, _SEGMENTS = 128, 32, 7, (1, 2, 4), 8
_RIDGE = 0.3


def describe(signatures: Iterable[Signature]) -> Floats:
    """One row of features for each signature."""
    rows = [_convolutions(each) if isinstance(each, PenSignature) else _orientations(each) for each in signatures]
    return np.array(rows, np.float32)


def downstream_eer(
    training: Sequence[Floats], genuine: Sequence[Floats], skilled: Sequence[Floats], forged: Sequence[Floats] = ()
) -> float:
    """The skilled-forgery EER of `downstream_scores`, with one threshold for all writers."""
    return equal_error_rate(*map(np.concatenate, downstream_scores(training, genuine, skilled, forged)))


def downstream_scores(
    training: Sequence[Floats], genuine: Sequence[Floats], skilled: Sequence[Floats], forged: Sequence[Floats] = ()
) -> tuple[list[Floats], list[Floats]]:
    """The probes' scores from a classifier with one class a writer. Each list has a `describe` for each writer.

    `genuine` and `skilled` are real probes. `forged` are training samples that belong to no writer's class.
    """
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

    def scores(probes: Sequence[Floats]) -> list[Floats]:
        return [(rows.reshape(-1, len(own)) - centre) @ own for rows, own in zip(probes, weights, strict=True)]

    return scores(genuine), scores(skilled)


def _orientations(image: ImageSignature) -> Floats:
    """Edge orientations on two grids over the ink's box."""
    _, mask = cv2.threshold(grey(image), 0, 255, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
    left, top, width, height = cv2.boundingRect(mask)
    box = cv2.resize(mask[top : top + height, left : left + width], (_WIDTH, _HEIGHT), interpolation=cv2.INTER_AREA)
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
    clock = pen.t if pen.t is not None and pen.t[-1] > pen.t[0] else 10.0 * np.arange(len(pen.x))
    times = np.linspace(clock[0], clock[-1], _STEPS)
    place = np.array([np.interp(times, clock, axis) for axis in (pen.x, pen.y)])
    place = (place - place.mean(axis=1, keepdims=True)) / (np.hypot(*place.std(axis=1)) or 1)
    velocity = np.gradient(place, axis=1) * 100 / ((times[1] - times[0]) or 1)
    pressure = np.zeros(_STEPS) if pen.pressure is None else np.interp(times, clock, pen.pressure)
    channels = np.vstack([place, np.arcsinh(velocity), np.log1p(np.hypot(*velocity)), pressure / (pressure.max() or 1)])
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

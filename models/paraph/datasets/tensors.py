"""Samples as tensors of one size."""

from dataclasses import dataclass

import numpy as np
import torch

from paraph.errors import ModelError
from paraph.ink.framing import Canvas, require_canvas
from paraph.io.samples import Sample
from paraph.types import Modality

_CANVAS = (96, 256)
_LENGTH = 256


@dataclass(frozen=True)
class Shape:
    """A picture on `canvas` or, with none, a sequence of `length` points."""

    canvas: Canvas | None
    length: int | None
    colour: bool

    @classmethod
    def choose(cls, modalities: set[Modality], canvas: Canvas | None, length: int | None, colour: bool) -> "Shape":
        if length is not None and (canvas is not None or "image" in modalities):
            raise ModelError("invalid_option", "A length is for pen data alone. Give pictures a canvas.")
        if canvas is None and "image" not in modalities:
            return cls(None, _LENGTH if length is None else length, colour)
        require_canvas(canvas := _CANVAS if canvas is None else canvas)
        return cls(canvas, None, colour)

    def tensor(self, sample: Sample) -> torch.Tensor:
        if self.canvas is None:
            return torch.from_numpy(_normalised(sample.to_numpy(length=self.length).T.astype(np.float64)))
        pixels = np.atleast_3d(np.asarray(sample.to_pil(self.canvas).convert("RGB" if self.colour else "L")))
        return torch.from_numpy(np.ascontiguousarray(pixels.transpose(2, 0, 1), np.float32) / 255)


def _normalised(channels: np.ndarray) -> np.ndarray:
    """Free of the device's units and origin, with the proportions and the duration kept."""
    place, (milliseconds, pressure, down) = channels[:2] - channels[:2].mean(axis=1, keepdims=True), channels[2:]
    size = np.hypot(*place.std(axis=1)) or 1
    return np.vstack([place / size, milliseconds / 1000, pressure / (pressure.max() or 1), down], dtype=np.float32)

"""Plain affine and elastic augmentation: the baseline that the other generators must beat."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from paraph.protocols import Generated, Monitor, SampleRequest, TrainingOptions, TrainingSet
from paraph.training.checkpoint import Checkpoint
from paraph.training.packing import packed, unpacked
from paraph.types import Floats, ImageSignature, Kind, PenSignature, Signature

_AFFINE, _MOST_AFFINE = 0.06, 0.4
_ELASTIC = 0.02
_TEMPO = 0.12
_KNOTS = 8
_ROUGHEST_FORGERY = 2.5  # times a genuine sample's distortion, at skill 0
_ELASTIC_MARGIN = 3  # added to an image's sides, in its largest elastic shifts
_PEN_EXTENT = 3  # standard deviations of the points, which stand for an image's side


@dataclass(frozen=True)
class ClassicSampler:
    references: list[Signature]
    kinds: tuple[Kind, ...] = ("genuine", "forgery")

    def sample(self, request: SampleRequest, index: int) -> Generated:
        """A forgery is only a stronger distortion."""
        source = index % len(self.references)
        reference, rng = (
            self.references[source],
            np.random.default_rng([request.seed, index, request.kind == "forgery"]),
        )
        amount = request.variation * (_ROUGHEST_FORGERY - request.skill if request.kind == "forgery" else 1)
        if isinstance(reference, ImageSignature):
            return Generated(_distort_image(reference, amount, rng), (source,))
        return Generated(_distort_pen(reference, amount, rng), (source,))


class Classic:
    def train(self, data: TrainingSet, options: TrainingOptions, monitor: Monitor) -> Checkpoint:
        return Checkpoint(packed(data.references), {"losses": {}})

    def load(self, checkpoint: Checkpoint) -> ClassicSampler:
        return ClassicSampler(unpacked(checkpoint))


def _linear_map(amount: float, rng: np.random.Generator) -> Floats:
    return np.asarray(np.eye(2) + rng.normal(0, _AFFINE * amount, (2, 2)).clip(-_MOST_AFFINE, _MOST_AFFINE))


def _distort_image(image: ImageSignature, amount: float, rng: np.random.Generator) -> ImageSignature:
    size = np.array(image.pixels.shape[1::-1])
    linear = _linear_map(amount, rng)
    knots = rng.normal(0, _ELASTIC * amount * np.sqrt(size.prod()), (_KNOTS // 2, _KNOTS, 2))
    width, height = np.ceil(np.abs(linear) @ (size + _ELASTIC_MARGIN * np.abs(knots).max())).astype(int).tolist()
    inverse = np.linalg.inv(linear).astype(np.float32)
    sources = cv2.resize(knots.astype(np.float32) + size / 2, (width, height), interpolation=cv2.INTER_CUBIC)
    sources += (np.arange(width) - width / 2)[None, :, None] * inverse[:, 0]
    sources += (np.arange(height) - height / 2)[:, None, None] * inverse[:, 1]
    x, y = cv2.split(sources.astype(np.float32))
    ink = cv2.remap(255 - image.pixels, x, y, cv2.INTER_CUBIC)
    left, top, width, height = cv2.boundingRect(np.atleast_3d(ink).max(axis=2))
    return ImageSignature((255 - ink[top : top + height, left : left + width]).astype(np.uint8))


def _distort_pen(pen: PenSignature, amount: float, rng: np.random.Generator) -> PenSignature:
    def wave(size: float) -> Floats:
        places = np.linspace(0, _KNOTS - 1, len(pen.x))
        return np.interp(places, np.arange(_KNOTS), rng.normal(0, size * amount, _KNOTS))

    points = np.array([pen.x, pen.y])
    centre = points.mean(axis=1, keepdims=True)
    elastic = np.array([wave(_PEN_EXTENT * _ELASTIC * spread) for spread in points.std(axis=1)])
    x, y = centre + _linear_map(amount, rng) @ (points - centre) + elastic
    t = None if pen.t is None else pen.t[0] + np.cumsum(np.diff(pen.t, prepend=pen.t[0]) * np.exp(wave(_TEMPO)))
    return replace(pen, x=x, y=y, t=t)


GENERATOR = Classic()

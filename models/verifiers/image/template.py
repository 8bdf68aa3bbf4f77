"""Comparing a probe with one writer's references."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from models.checkpoint import Checkpoint
from models.protocols import Comparison, ModelError
from models.verifiers.image.descriptors import describe
from models.verifiers.image.tracing import trace
from signatures.types import Floats, ImageSignature, Pixels, Signature

_Shape = tuple[Floats, Floats]


def _shape(signature: Signature) -> _Shape:
    if not isinstance(signature, ImageSignature):
        raise ModelError("wrong_modality", "This verifier takes images.")
    traced = trace(signature.pixels)
    scale = np.array([1.3, 0.8]) / (traced.points.std(axis=0) + 0.01)
    return traced.points * scale, describe(traced.points * scale, traced.tangents * scale, 0.22, 2)


def _distance(probe: _Shape, reference: _Shape) -> float:
    unlike = 1 - probe[1] @ reference[1].T
    cost = unlike + 0.3 * ((probe[0][:, None] - reference[0]) ** 2).sum(axis=2)
    return float(cost.min(axis=0).mean() + cost.min(axis=1).mean()) / 2


class ImageTemplate:
    def __init__(self, references: Sequence[Signature]) -> None:
        self._shapes = [_shape(reference) for reference in references]
        self._spread = np.mean([0.25, *(_distance(*pair) for pair in combinations(self._shapes[:8], 2))])

    def compare(self, probe: Signature) -> Comparison:
        shape = _shape(probe)
        distances = np.array([_distance(shape, reference) for reference in self._shapes])
        distance = (distances.min() + distances.mean()) / 2 / np.sqrt(self._spread)
        return Comparison(float(14 * np.log(0.56 / max(distance, 0.01))), int(distances.argmin()))

    def picture(self, probe: Signature) -> Pixels:
        canvas = np.full((400, 700, 3), 255, np.uint8)
        nearest = self._shapes[self.compare(probe).nearest]
        for (points, _), colour in ((nearest, (170, 170, 170)), (_shape(probe), (0, 0, 0))):
            for x, y in (points * 100 + (350, 200)).astype(int).tolist():
                cv2.circle(canvas, (x, y), 2, colour, -1)
        return canvas


@dataclass(frozen=True)
class ImageVerifier:
    """With `shape_only`, ink and size are no evidence: for pen signatures drawn as images."""

    shape_only: bool = False

    def enroll(self, references: Sequence[Signature], learned: Checkpoint | None) -> ImageTemplate:
        return ImageTemplate(references)

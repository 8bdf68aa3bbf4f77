"""Verifying pen signatures by aligning their motion."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np

from models.checkpoint import Checkpoint
from models.protocols import Comparison
from signatures.jit import compiled
from signatures.render import ink
from signatures.types import Floats, PenSignature, Pixels, Signature


@compiled
def _distance(a: Floats, b: Floats) -> float:
    total = np.full((len(a) + 1, len(b) + 1), 1e30)
    total[0, 0] = 0
    for i in range(len(a)):
        for j in range(len(b)):
            cost = abs(a[i, 0] - b[j, 0]) + abs(a[i, 1] - b[j, 1])
            total[i + 1, j + 1] = cost + min(total[i, j], total[i, j + 1], total[i + 1, j])
    return float(total[-1, -1] / (len(a) + len(b)))


def _velocity(signature: Signature) -> Floats:
    pen = cast(PenSignature, signature)
    at = np.linspace(0, len(pen.x) - 1, 200)
    velocity = np.gradient(np.stack([np.interp(at, np.arange(len(v)), v) for v in (pen.x, pen.y)], 1), axis=0)
    return cast(Floats, velocity / (np.abs(velocity).mean() + 1e-9))


@dataclass(frozen=True)
class PenTemplate:
    references: list[Floats]

    def compare(self, probe: Signature) -> Comparison:
        distances = [_distance(_velocity(probe), reference) for reference in self.references]
        return Comparison(8 - 16 * min(distances), int(np.argmin(distances)))

    def picture(self, probe: Signature) -> Pixels:
        return np.dstack([ink(cast(PenSignature, probe)).pixels] * 3)


class PenVerifier:
    def enroll(self, references: Sequence[Signature], learned: Checkpoint | None) -> PenTemplate:
        return PenTemplate([_velocity(reference) for reference in references])


VERIFIER = PenVerifier()

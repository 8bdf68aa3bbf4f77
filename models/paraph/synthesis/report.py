"""What a checkpoint's samples are like: variety, closeness to the references and copies."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paraph.protocols import Sampler, SampleRequest
from paraph.synthesis.sketch import distances, sketches
from paraph.training.checkpoint import Checkpoint
from paraph.types import Floats, Signature

_MEASURED = 16
_COPY_DISTANCE = 0.02


@dataclass(frozen=True)
class Report:
    figures: dict[str, float]
    losses: dict[str, list[float]]


def write_report(references: Sequence[Signature], sampler: Sampler) -> Checkpoint:
    real = sketches(references)
    figures = {"reference_variety": _variety(real)} if len(references) > 1 else {}
    for kind in sampler.kinds:
        made = sketches([sampler.sample(SampleRequest(kind), index).signature for index in range(_MEASURED)])
        nearest = distances(made, real).min(axis=1)
        figures[f"{kind}_closeness"] = 1 - float(np.median(nearest))
        figures[f"{kind}_variety"] = _variety(made)
        figures[f"{kind}_copy_share"] = float(np.mean(nearest < _COPY_DISTANCE))
    return Checkpoint(manifest={"figures": figures})


def read_report(checkpoint: Checkpoint) -> Report:
    return Report(checkpoint.part("report").manifest["figures"], checkpoint.part("generator").manifest["losses"])


def _variety(drawn: Floats) -> float:
    """The usual distance from one signature to the nearest other."""
    return float(np.median((distances(drawn, drawn) + np.eye(len(drawn))).min(axis=1)))

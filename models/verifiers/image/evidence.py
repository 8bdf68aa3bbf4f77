"""A writer's references in one frame, and all that is measured of a probe against them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from models.verifiers.image.descriptors import Whitening, describe
from models.verifiers.image.matching import View
from models.verifiers.image.measures import Distances, Measurement, measure
from models.verifiers.image.posing import Pose, pose, tilt, writers_frame
from models.verifiers.image.tracing import Trace, Traits
from signatures.types import Floats

_SAMPLED = 10  # References whose distance from the rest is measured.
# The deviation of a typical writer's traits, and how many signatures' worth of belief it gets.
_TRAIT_SPREAD = np.array(
    Traits(wobble=0.1, grain=0.09, curvature=0.08, pooling=0.11, contrast=0.16, density=0.05, aspect=0.15, length=0.07)
)
_PRIOR_SIGNATURES = 3
# The median distances of a genuine signature from a single reference.
_TYPICAL = Distances(
    shape=-0.69, cover=-0.68, edges=-2.18, bend=-0.72, ink=-0.62, ink_gap=-0.34, swell=-0.16, lean=-0.18
)
# About 1 in 20 lies this much further out.
_EXCESS = Distances(shape=0.34, cover=0.34, edges=0.95, bend=0.47, ink=0.55, ink_gap=0.35, swell=0.16, lean=0.21)
# Only 1 writer in 100 is steadier than this. References that agree better still are likely scans of one signature.
_LEAST_USUAL = Distances(shape=-1.6, cover=-1.4, edges=-3.1, bend=-1.7, ink=-1.6, ink_gap=-0.9, swell=-0.6, lean=-0.8)


class Evidence(NamedTuple):
    """The last axis of each array follows `Distances` or `Traits`. Any axes before it run over probes.

    `usual` are the references' distances from each other, and 0 for a single one. `departure` is the probe's
    `change` from the references' mean `traits`, in deviations.
    """

    references: Floats
    distances: Floats
    usual: Floats
    traits: Floats
    change: Floats
    departure: Floats

    def usual_range(self) -> tuple[Floats, Floats]:
        """The least and the greatest distances to expect of this writer. More references narrow them to half."""
        unknown = 1 / self.references[..., None]
        expected = unknown * np.array(_TYPICAL) + (1 - unknown) * self.usual
        margin = np.array(_EXCESS) * (1 + unknown) / 2
        return expected - margin, expected + margin


@dataclass(frozen=True, eq=False)
class Finding:
    evidence: Evidence
    probe: Pose
    nearest: Pose
    measurement: Measurement
    frame: Floats


class References:
    def __init__(self, traces: Sequence[Trace]) -> None:
        count = len(traces)
        self._frame = writers_frame(traces)
        poses = [pose(trace, 0, self._frame) for trace in traces]
        if count > 1:
            angles = [tilt(trace, poses[:at] + poses[at + 1 :]) * (1 - 1 / count) for at, trace in enumerate(traces)]
            poses = [pose(trace, angle, self._frame) for trace, angle in zip(traces, angles, strict=True)]
        described = [describe(each.points, each.tangents) for each in poses]
        self._whitening = Whitening.of(np.concatenate(described))
        views = [View.of(each, self._whitening(looks)) for each, looks in zip(poses, described, strict=True)]
        self._poses, self._views = poses, views

        self._usual = np.zeros(len(Distances._fields))
        if count > 1:
            sampled = np.linspace(0, count - 1, min(count, _SAMPLED)).astype(int)
            apart = [measure(views[at], views[:at] + views[at + 1 :]).distances for at in sampled]
            self._usual = np.maximum(np.mean(apart, axis=0), _LEAST_USUAL)
        traits = np.array([_traits(each, self._frame) for each in poses])
        self._traits = traits.mean(axis=0)
        squares = count * traits.var(axis=0) + _PRIOR_SIGNATURES * _TRAIT_SPREAD**2
        self._spread = np.sqrt(squares / (count - 1 + _PRIOR_SIGNATURES) * (1 + 1 / count))

    def examine(self, trace: Trace) -> Finding:
        posed = pose(trace, tilt(trace, self._poses), self._frame)
        measurement = measure(View.of(posed, self._whitening(describe(posed.points, posed.tangents))), self._views)
        change = np.array(_traits(posed, self._frame)) - self._traits
        count, distances = np.array(float(len(self._views))), np.array(measurement.distances)
        evidence = Evidence(count, distances, self._usual, self._traits, change, change / self._spread)
        return Finding(evidence, posed, self._poses[measurement.nearest], measurement, self._frame)


def _traits(posed: Pose, frame: Floats) -> Traits:
    """With the aspect as it is once the signature is upright."""
    width, height = posed.extent / frame
    return posed.trace.traits._replace(aspect=float(np.log(width / height)))

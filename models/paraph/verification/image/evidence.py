"""A writer's references in one frame, and all that is measured of a probe against them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from paraph.types import Floats
from paraph.verification.image.copies import is_copy, is_drawn, likeness
from paraph.verification.image.descriptors import Whitening, describe
from paraph.verification.image.fitted import Population
from paraph.verification.image.matching import View
from paraph.verification.image.measures import Distances, Measurement, measure
from paraph.verification.image.posing import Pose, pose, tilt, writers_frame
from paraph.verification.image.tracing import LineTraits, Trace

_SAMPLED = 10  # References whose distance from the rest is measured.
_PRIOR_SIGNATURES = 3  # How many signatures' worth of belief the population's spread of traits gets.


class ImageEvidence(NamedTuple):
    """The last axis of each array follows `Distances` or `LineTraits`. Any axes before it run over probes.

    `apart` are the references' distances from each other, and 0 for a single one. `traits` and `variance` are the
    references', and `change` is the probe's traits less theirs.
    """

    references: Floats
    distances: Floats
    apart: Floats
    traits: Floats
    variance: Floats
    change: Floats

    def usual(self, population: Population) -> Floats:
        """References that agree better than the steadiest writer's are likely scans of one signature."""
        return np.maximum(self.apart, population.steadiest)

    def usual_range(self, population: Population) -> tuple[Floats, Floats]:
        """The least and the greatest distances to expect of this writer. More references narrow them to half."""
        unknown = 1 / self.references[..., None]
        expected = unknown * np.array(population.typical) + (1 - unknown) * self.usual(population)
        margin = np.array(population.excess) * (1 + unknown) / 2
        return expected - margin, expected + margin

    def departure(self, population: Population) -> Floats:
        """`change`, in the deviations to expect of this writer."""
        count = self.references[..., None]
        squares = count * self.variance + _PRIOR_SIGNATURES * np.square(population.trait_spread)
        return np.asarray(self.change / np.sqrt(squares / (count - 1 + _PRIOR_SIGNATURES) * (1 + 1 / count)))


@dataclass(frozen=True, eq=False)
class Finding:
    evidence: ImageEvidence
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

        self._apart, self._own_grain = np.zeros(len(Distances._fields)), 1.0
        if count > 1:
            sampled = np.linspace(0, count - 1, min(count, _SAMPLED)).astype(int)
            measured = {at: measure(views[at], views[:at] + views[at + 1 :]) for at in sampled}
            self._apart = np.mean([each.distances for each in measured.values()], axis=0)
            grains = [
                likeness(traces[at], traces[each.nearest + (each.nearest >= at)], each.match.forward.at)[0]
                for at, each in measured.items()
                if is_drawn(traces[at])
            ]
            self._own_grain = float(np.mean(grains)) if grains else 1.0
        traits = np.array([_traits(each, self._frame) for each in poses])
        self._traits, self._variance = traits.mean(axis=0), traits.var(axis=0)

    def examine(self, trace: Trace) -> Finding:
        posed = pose(trace, tilt(trace, self._poses), self._frame)
        measurement = measure(View.of(posed, self._whitening(describe(posed.points, posed.tangents))), self._views)
        change = np.array(_traits(posed, self._frame)) - self._traits
        count, distances = np.array(float(len(self._views))), np.array(measurement.distances)
        evidence = ImageEvidence(count, distances, self._apart, self._traits, self._variance, change)
        return Finding(evidence, posed, self._poses[measurement.nearest], measurement, self._frame)

    def is_copy(self, finding: Finding) -> bool:
        return is_copy(
            finding.probe.trace, finding.nearest.trace, finding.measurement.match.forward.at, self._own_grain
        )


def _traits(posed: Pose, frame: Floats) -> LineTraits:
    """With the aspect as it is once the signature is upright."""
    width, height = posed.extent / frame
    return posed.trace.traits._replace(aspect=float(np.log(width / height)))

"""Pen data with far fewer points a second than its references, which looks jerky whoever wrote it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paraph.geometry.trajectory import Trajectory, has_clock
from paraph.protocols import Comparison
from paraph.types import PenSignature, Signature
from paraph.verification.pen.template import PenTemplate

_COARSE_MS, _COARSER = 22.0, 1.8  # a usual step this long, and this many times the references'
_POOR = -2.0  # log-odds


@dataclass(frozen=True)
class Rates:
    references: Sequence[PenSignature]

    def second_look(self, probe: Signature, first: Comparison) -> Comparison | None:
        """Against references thinned to the probe's rate, if that rate may be why `first` was poor."""
        if first.score >= _POOR or not self.references or not isinstance(probe, PenSignature):
            return None
        step = _usual_step(probe)
        if step < _COARSE_MS or not all(0 < _usual_step(each) * _COARSER <= step for each in self.references):
            return None
        return PenTemplate([thinned(each, step) for each in self.references]).compare(probe)


def thinned(pen: PenSignature, step: float) -> PenSignature:
    """Each stroke's first point in every `step` milliseconds."""
    times = Trajectory.of(pen).times
    strokes = [s.start + np.unique((times[s] - times[s.start]) // step, return_index=True)[1] for s in pen.strokes]
    kept = np.concatenate(strokes)
    return PenSignature(starts=kept.searchsorted(pen.starts), **{name: v[kept] for name, v in pen.channels.items()})


def _usual_step(pen: PenSignature) -> float:
    """0 with no clock."""
    trajectory = Trajectory.of(pen)
    steps = trajectory.durations[~trajectory.lifts]
    return float(np.median(steps)) if has_clock(pen) and len(steps) else 0.0

"""How far a probe lies from a writer's references, measured against how far they lie from each other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from paraph.geometry.dtw import align
from paraph.jit import compiled
from paraph.types import Floats, Ints
from paraph.verification.pen.motion import CHANNELS, Motion

_VELOCITY, _SNAP, _PRESSURE = (CHANNELS.index(name) for name in ("velocity", "snap", "pressure"))
_NEAREST_POOLED = 5
_NEAREST_SHARE = 0.6
_PANEL = 8
# A writer's own variation counts for this much at most, and within bounds: neither near-copies nor a stranger
# among the references can move the tolerance far.
_TRUST = 0.6
_TOLERANCE_BOUNDS = (-0.6, 0.35)
# What a few more references are assumed to add to the spread of a logarithmic trait.
_PRIOR_SIGNATURES, _TRAIT_SPREAD = 2, 0.09
_LENGTH_BOUNDS = (8.0, 36.0)
_RESIDUAL_FLOOR = 0.1  # Keeps a perfect match in one channel, as in a tracing, from outweighing the others.
_STROKES_OFFSET = 3  # Keeps one extra stroke from counting for much in a signature of one or two.


@dataclass(frozen=True, eq=False)
class Alignment:
    """A probe aligned with one reference. `local` is frame x channel. Pressure is NaN unless both have it."""

    pairs: Ints
    means: Floats
    local: Floats


class MotionTraits(NamedTuple):
    """Measures of the whole signature, as logarithms."""

    writing_time: float
    briskness: float
    aspect: float
    strokes: float


@dataclass(frozen=True)
class PenEvidence:
    """The four residuals are logarithms of their ratio to what is usual for this writer.

    `change` is the probe's traits less the references' mean, and `departure` the same in standard deviations.
    """

    position: float
    velocity: float
    snap: float
    pressure: float | None
    change: MotionTraits
    departure: MotionTraits
    intricacy: float
    references: int
    timed: bool
    nearest: int


def match(probe: Motion, reference: Motion) -> Alignment:
    _, pairs = align(probe.features, reference.features)
    means, local = residuals(probe.channels, reference.channels, pairs)
    if not (probe.has_pressure and reference.has_pressure):
        means[_PRESSURE] = np.nan
    return Alignment(pairs, means, local)


class Gallery:
    """A writer's references and their natural variation. Fitting passes a `matcher` that remembers its results."""

    def __init__(
        self,
        references: Sequence[Motion],
        typical: dict[str, float],
        *,
        timed: bool,
        matcher: Callable[[Motion, Motion], Alignment] = match,
    ) -> None:
        self.references = references
        self._timed, self._typical = timed, np.array([typical[channel] for channel in CHANNELS])
        self._match = matcher
        count = len(references)
        self._tolerance = _TRUST * (1 - 1 / count) * self._own_levels().clip(*_TOLERANCE_BOUNDS)
        traits = np.array([_traits(reference) for reference in references])
        self._usual = traits.mean(axis=0)
        squares = count * traits.var(axis=0) + _PRIOR_SIGNATURES * _TRAIT_SPREAD**2
        self._spread = np.sqrt(squares / (count - 1 + _PRIOR_SIGNATURES))
        length = np.median([reference.length for reference in references])
        self._intricacy = float(np.log(np.clip(length, *_LENGTH_BOUNDS) / np.sqrt(np.prod(_LENGTH_BOUNDS))))

    def weigh(self, probe: Motion) -> PenEvidence:
        levels, nearest = self._levels(probe, self.references)
        position, velocity, snap, pressure = (levels - self._tolerance).tolist()
        change = _traits(probe) - self._usual
        return PenEvidence(
            position,
            velocity,
            snap,
            None if np.isnan(pressure) else pressure,
            MotionTraits(*change.tolist()),
            MotionTraits(*(change / self._spread).tolist()),
            self._intricacy,
            len(self.references),
            self._timed,
            nearest,
        )

    def _levels(self, probe: Motion, references: Sequence[Motion]) -> tuple[Floats, int]:
        """Each channel's residual, pooled over the nearest references, and which of them is nearest of all."""
        matches = [self._match(probe, reference) for reference in references]
        levels = self._relative(np.array([each.means for each in matches]))
        order = np.argsort(levels[:, _SNAP] + levels[:, _VELOCITY], kind="stable")[:_NEAREST_POOLED]
        levels = levels[order]
        mean = np.nansum(levels, axis=0) / np.maximum(np.isfinite(levels).sum(axis=0), 1)
        pooled = _NEAREST_SHARE * np.fmin.reduce(levels) + (1 - _NEAREST_SHARE) * mean
        # Each moment may follow a different reference: writers mix their variants. The square root
        # undoes what the mere choice among several references gains.
        best = np.min([matches[i].local[:, _VELOCITY] for i in order], axis=0).mean()
        pooled[_VELOCITY] = self._relative(best * np.sqrt(len(order)))[_VELOCITY]
        return pooled, int(order[0])

    def _own_levels(self) -> Floats:
        """The same measure for each reference against the others. A panel bounds the work for many references."""
        count = len(self.references)
        if count == 1:
            return np.zeros(len(CHANNELS))
        panel = [self.references[i] for i in np.linspace(0, count - 1, min(count, _PANEL)).round().astype(int)]
        levels = np.array([self._levels(one, panel[:i] + panel[i + 1 :])[0] for i, one in enumerate(panel)])
        known = (column[np.isfinite(column)] for column in levels.T)
        return np.array([np.median(column) if len(column) else 0.0 for column in known])

    def _relative(self, residual: Floats) -> Floats:
        return np.asarray(np.log(_RESIDUAL_FLOOR + (1 - _RESIDUAL_FLOOR) * residual / self._typical))


def _traits(motion: Motion) -> Floats:
    return np.log([motion.writing_ms, motion.briskness, motion.aspect, motion.strokes + _STROKES_OFFSET])


@compiled
def residuals(probe: Floats, reference: Floats, pairs: Ints) -> tuple[Floats, Floats]:
    """Distances between paired frames, by channel: their mean over all pairs, and their mean at each probe frame."""
    local = np.zeros(probe.shape[:2])
    counts = np.zeros((len(probe), 1))
    for pair in range(len(pairs)):
        i, j = pairs[pair, 0], pairs[pair, 1]
        counts[i, 0] += 1
        for channel in range(probe.shape[1]):
            dx, dy = probe[i, channel, 0] - reference[j, channel, 0], probe[i, channel, 1] - reference[j, channel, 1]
            local[i, channel] += np.sqrt(dx * dx + dy * dy)
    return local.sum(axis=0) / len(pairs), local / counts

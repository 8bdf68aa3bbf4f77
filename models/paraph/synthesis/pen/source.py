"""One reference movement, ready to be made again by the writer or by a forger.

A change has four channels: x, y, log duration and log pressure.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Self, cast

import numpy as np
from numpy.typing import NDArray

from paraph.synthesis.layout import Layout
from paraph.synthesis.pen import changes, hands
from paraph.synthesis.pen.device import Device
from paraph.synthesis.pen.recording import record
from paraph.synthesis.pen.timing import in_character, laboured, touches, wander
from paraph.synthesis.pen.track import Track, blur, follow, step_lengths
from paraph.synthesis.source import Attempt, Source
from paraph.training.checkpoint import Checkpoint
from paraph.types import Floats, PenSignature, Signature

# How long each kind of change stays alike, in milliseconds.
_DRIFT_MS, _LOOP_MS, _SHAPE_MS, _RHYTHM_MS = 400, 200, 70, 110
_PHRASES = 6
_LONGEST_BEAT = 3  # in sampling periods
_CURVE_MS = 120  # a curve is what this much smoothing takes out of the path
_LOOP_LEAN = 0.5  # against a curve's swelling
_LOOSENESS = 1.15  # signatures on a tablet vary more than those on paper
_DWELLING = 0.3  # of the mean speed
# Writers get quicker with practice, so a sample sheds part of its reference's hesitancy.
_FLUENT_QUANTILE, _SHED, _MOST_HESITANCY = 0.05, 0.7, 0.4
# What is borrowed from another reference: how far its strokes may lie, in letters, and the smoothing.
_TRUSTED_RESIDUAL, _TRUST_MS, _RESIDUAL_MS = 0.5, 80, 20


@dataclass(frozen=True, eq=False)
class PenSource(Source):
    """`hesitancy` is the log of this reference's duration over that of the writer's fluent ones."""

    hesitancy: float = 0

    code_size = changes.CODE_SIZE
    usual_variance = 0.3
    code_share = 0.75

    @staticmethod
    def analyse(signature: Signature) -> Checkpoint:
        pen = cast(PenSignature, signature)
        device = Device.of(pen)
        return Checkpoint(asdict(follow(pen, device)), asdict(device))

    @staticmethod
    def layout_of(form: Checkpoint) -> Layout:
        return replace(Layout.of(Track(**form.tensors).shape), looseness=_LOOSENESS)

    @classmethod
    def compared(cls, sources: Sequence[Self]) -> Sequence[Self]:
        taken = np.log([source.track.times[-1] for source in sources])
        excess = np.clip(taken - np.quantile(taken, _FLUENT_QUANTILE), 0, _MOST_HESITANCY)
        return [replace(source, hesitancy=float(own)) for source, own in zip(sources, excess, strict=True)]

    @cached_property
    def track(self) -> Track:
        return Track(**self.form.tensors)

    @cached_property
    def device(self) -> Device:
        return Device(**self.form.manifest)

    @property
    def points(self) -> Floats:
        return self.track.shape

    @cached_property
    def basis(self) -> Floats:
        return changes.basis(self.track, self.layout).astype(np.float32)

    @property
    def inked(self) -> NDArray[np.bool_]:
        return self.track.down

    def code_towards(self, other: Self) -> Floats:
        return changes.code_of(changes.measure(self.track, other.track), self.basis, self.layout)

    def residual_towards(self, other: Self) -> Floats:
        left = changes.measure(self.track, other.track) - self.basis @ (other.code - self.code)
        left[:, :2] -= np.median(left[:, :2], axis=0)
        trust = np.exp(-np.sum(left[:, :2] ** 2, axis=1) / (_TRUSTED_RESIDUAL * self.layout.letter) ** 2)
        return blur(left * blur(trust, self.track, _TRUST_MS)[:, None], self.track, _RESIDUAL_MS)

    def wander(self, columns: int, rng: np.random.Generator) -> Floats:
        return wander(self._beat, _DRIFT_MS, columns, rng)

    def stroke_changes(self, forged: bool, rng: np.random.Generator) -> Floats:
        hand, ends = hands.FORGER if forged else hands.WRITER, self.track.strokes.ravel()
        index = np.arange(len(self.points))
        placed = rng.normal(0, hand.stroke_place, (2, len(ends) // 2)).repeat(2, axis=1)
        shifts = np.column_stack([np.interp(index, ends, axis) for axis in placed])
        shifts += hand.drift * self.wander(2, rng) + hand.stroke_shape * wander(self._beat, _SHAPE_MS, 2, rng)
        slow = wander(self._beat, _LOOP_MS, 5, rng)
        swell = hand.loops * slow[:, :4] + hand.loop_habit * rng.standard_normal(4)
        leaning = _LOOP_LEAN * swell[:, 2:] * self._curves[:, ::-1]
        shifts = self.layout.letter * shifts + swell[:, :2] * self._curves + leaning
        pauses = rng.normal(0, hand.flights, len(ends) + 1)[np.searchsorted(ends, index, "right")]
        tempo = np.where(self.track.down, hand.rhythm * wander(self._beat, _RHYTHM_MS, 1, rng)[:, 0], pauses)
        phrasing = hand.phrasing * wander(self._beat, self._beat[-1] / _PHRASES, 1, rng)[:, 0]
        tempo += phrasing + rng.normal(0, hand.tempo)
        return np.column_stack([shifts, tempo - tempo.var() / 2, hand.press * slow[:, 4]])

    def write(self, points: Floats, change: Floats, attempt: Attempt) -> PenSignature:
        hand, track = hands.WRITER if attempt.skill is None else hands.FORGER, self.track
        rng = attempt.rng
        size = track.size * np.exp(rng.normal(0, hand.size * attempt.novelty * min(1, attempt.amount)))
        level = float(track.press.mean())
        press = level * (track.press / level) ** hand.own_press
        moves = np.diff(points - self.points, axis=0, prepend=0) * self._moving
        quicker = _SHED * min(1, attempt.amount) * self.hesitancy if attempt.skill is None else 0
        made = replace(
            track,
            points=(self.points + np.cumsum(moves, axis=0)) * size,
            durations=track.durations * np.exp(change[:, 2] - quicker),
            press=press * np.exp(change[:, 3] + rng.normal(-hand.lighter, hand.press_level)),
            angles=track.angles + rng.normal(0, attempt.amount * hand.grip, 2) * np.ptp(track.angles, axis=0),
        )
        made = replace(in_character(made, track), down=touches(track, self.device.period, hand, attempt))
        if attempt.skill is not None:
            made = laboured(made, size, attempt.skill, rng)
        return record(made, track, self.device, rng)

    @cached_property
    def _beat(self) -> Floats:
        """Time at each node, with long pauses cut short."""
        return np.cumsum(np.minimum(self.track.durations, _LONGEST_BEAT * self.device.period))

    @cached_property
    def _moving(self) -> Floats:
        """0 where the pen dwelt on its way to a node, so that no change sets it moving there, and 1 elsewhere."""
        lengths = step_lengths(self.points)
        moving = np.minimum(1, lengths / (_DWELLING * lengths[self.track.down].mean() + 1e-12))
        return np.roll(np.where(self.track.down, moving, 1), 1)[:, None]

    @cached_property
    def _curves(self) -> Floats:
        return self.points - blur(self.points, self.track, _CURVE_MS)

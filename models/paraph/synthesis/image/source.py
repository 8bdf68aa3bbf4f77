"""One reference image, ready to be written again by the writer or by a forger."""

from dataclasses import asdict, replace
from functools import cached_property
from typing import Self, cast

import numpy as np
from numpy.typing import NDArray

from paraph.synthesis.image import hands
from paraph.synthesis.image.analysis import analyse_image
from paraph.synthesis.image.ends import Breaks, Tails
from paraph.synthesis.image.evenness import evening
from paraph.synthesis.image.fluency import fluent
from paraph.synthesis.image.registration import layout_code, residual
from paraph.synthesis.image.rendering import render
from paraph.synthesis.image.smoothing import smooth, smooth_noise
from paraph.synthesis.image.strokes import Strokes, tangents
from paraph.synthesis.layout import AFFINE_SIZE, CODE_SIZE, Layout, normalise
from paraph.synthesis.source import Attempt, Source
from paraph.training.checkpoint import Checkpoint
from paraph.types import Floats, ImageSignature, Signature

_FIELDS = 32
# How far along the line each kind of change stays alike, in letters.
_PLACE_REACH, _SHAPE_REACH, _LOOP_REACH, _TAIL_REACH = 1.2, 0.3, 0.5, 2.0
_TREMOR_NODES = 0.8
_CARE_WITHOUT_SKILL = 0.5  # the tremor is multiplied by this plus the skill
_LOOP_LEAN = 0.6  # against a curve's swelling
_MOST_SIZE_DEVIATIONS, _MOST_PRESSURE_DEVIATIONS = 2, 3
_PRESSURE_SPREAD = 0.7
_WEIGHT_BOUNDS = (0.4, 2)  # of the usual ink; contrast grows no further outside them
_USUAL_BOLDNESS = 0.026  # the pen's width over the signature's size
_MOST_BOLDNESS = 0.5  # the log ratio to that, either way
_USUAL_TURN = 0.075  # radians a node
_LOOSENESS_POWER, _LOOSENESS_BOUNDS = 0.6, (0.7, 1.4)
_EVENING_SHAPE = 6  # of the gamma distribution of how far a forger evens out the layout


class ImageSource(Source):
    code_size = CODE_SIZE
    usual_variance = 0.15

    @staticmethod
    def analyse(signature: Signature) -> Checkpoint:
        return Checkpoint(asdict(analyse_image(cast(ImageSignature, signature))))

    @staticmethod
    def layout_of(form: Checkpoint) -> Layout:
        strokes = Strokes(**form.tensors)
        turns = np.linalg.norm(strokes.steps(tangents(strokes.nodes, strokes.continues)), axis=1)
        # Sweeping flourishes vary more than closely written letters.
        looseness = float(np.clip((_USUAL_TURN / (turns.mean() + 1e-9)) ** _LOOSENESS_POWER, *_LOOSENESS_BOUNDS))
        return replace(Layout.of(normalise(strokes.nodes)[0]), looseness=looseness)

    @cached_property
    def strokes(self) -> Strokes:
        return Strokes(**self.form.tensors)

    @cached_property
    def points(self) -> Floats:
        return normalise(self.strokes.nodes)[0]

    @cached_property
    def basis(self) -> Floats:
        basis = self.layout.basis(self.points)
        basis[..., AFFINE_SIZE:] = self._fluent(basis[..., AFFINE_SIZE:])
        return basis.astype(np.float32)

    @property
    def inked(self) -> NDArray[np.bool_]:
        return self.strokes.continues

    def code_towards(self, other: Self) -> Floats:
        return layout_code(self.layout, self.strokes, self.points, other.strokes, other.points)

    def residual_towards(self, other: Self) -> Floats:
        return self._fluent(residual(self.strokes, self._at_mean, other.strokes, other._at_mean, self.layout.letter))

    def wander(self, columns: int, rng: np.random.Generator) -> Floats:
        return np.asarray(self._noise[0] @ rng.standard_normal((_FIELDS, columns)))

    def stroke_changes(self, forged: bool, rng: np.random.Generator) -> Floats:
        hand = hands.FORGER if forged else hands.WRITER
        modes, counts = self._modes
        sizes = np.repeat([hand.stroke_place, hand.stroke_shape, hand.loops, hand.loop_habit], counts)
        mix = self.layout.looseness * sizes * rng.standard_normal(len(sizes))
        shifts = np.reshape(modes @ mix.astype(np.float32), (-1, 2))
        return shifts + rng.gamma(_EVENING_SHAPE, 1 / _EVENING_SHAPE) * self._evening if forged else shifts

    def write(self, points: Floats, change: Floats, attempt: Attempt) -> ImageSignature:
        hand = hands.WRITER if attempt.skill is None else hands.FORGER
        rng = attempt.rng
        chance = min(max(rng.normal(), -_MOST_SIZE_DEVIATIONS), _MOST_SIZE_DEVIATIONS)
        growth = hand.larger + hand.common_boldness * self._boldness + hand.size * attempt.novelty * chance
        size = self._size * np.exp(min(1, attempt.amount) * growth)
        pressing = self.wander(1, rng)[:, 0] + attempt.novelty * rng.standard_normal()
        pressure = _PRESSURE_SPREAD * pressing.clip(-_MOST_PRESSURE_DEVIATIONS, _MOST_PRESSURE_DEVIATIONS)
        points = self._tails.varied(points, hand.tails * attempt.amount, rng)
        if attempt.skill is not None:
            # A careful tracing is the slowest, and so the shakiest.
            shake = hand.tremor * (_CARE_WITHOUT_SKILL + attempt.skill) * rng.random() * self.layout.letter
            points += self._noise[2] @ rng.normal(0, shake, (_FIELDS, 2))
        drawn = self._breaks.drawn_lines(hand, attempt.amount, rng)
        # A slow pen leaves a darker and finer line. Cut to two levels, the one makes up for the other.
        finer = 0 if self.strokes.two_level else hand.finer
        darkness, width = np.exp(hand.darkness * pressure + hand.darker), np.exp(hand.width * pressure - finer)
        darkness *= self.strokes.weight.clip(*_WEIGHT_BOUNDS) ** (hand.contrast * min(1, attempt.amount))
        return render(self.strokes, points * size, drawn, darkness, width)

    @cached_property
    def _size(self) -> float:
        return normalise(self.strokes.nodes)[1]

    @cached_property
    def _boldness(self) -> float:
        boldness = np.log(self.strokes.pen_width / self._size / _USUAL_BOLDNESS + 1e-9)
        return float(np.clip(boldness, -_MOST_BOLDNESS, _MOST_BOLDNESS))

    @cached_property
    def _at_mean(self) -> Floats:
        return normalise(self.points - self.basis @ self.code)[0]

    @cached_property
    def _nodes_a_letter(self) -> float:
        return self.layout.letter * self._size / self.strokes.spacing

    @cached_property
    def _evening(self) -> Floats:
        return self._fluent(evening(self.points, self.layout.letter))

    @cached_property
    def _tails(self) -> Tails:
        return Tails.of(self.strokes, _TAIL_REACH * self._nodes_a_letter)

    @cached_property
    def _breaks(self) -> Breaks:
        return Breaks.of(self.strokes)

    @cached_property
    def _noise(self) -> list[Floats]:
        rng = np.random.default_rng(0)
        reaches = (_PLACE_REACH * self._nodes_a_letter, _SHAPE_REACH * self._nodes_a_letter, _TREMOR_NODES)
        return [smooth_noise(self.strokes, reach, _FIELDS, rng) for reach in reaches]

    @cached_property
    def _modes(self) -> tuple[Floats, list[int]]:
        """The ways in which strokes move, change shape and swell, as columns, and how many there are of each."""
        place, shape, _ = self._noise
        spine = smooth(self.strokes, self.points, _LOOP_REACH * self._nodes_a_letter, self.strokes.links)
        x, y = (self.points - spine).T
        swellings = np.array([[x, _LOOP_LEAN * y, 0 * x], [0 * x, 0 * x, y]]).transpose(2, 0, 1)
        moves = np.broadcast_to(self.layout.letter * np.eye(2), (len(x), 2, 2))
        groups = [
            (kinds[..., None] * field[:, None, None]).reshape(len(x), 2, -1)
            for kinds, field in ((moves, place), (moves, shape), (swellings, place), (swellings, np.ones((len(x), 1))))
        ]
        modes = self._fluent(np.concatenate(groups, axis=2)).astype(np.float32, order="C").reshape(2 * len(x), -1)
        return modes, [group.shape[2] for group in groups]

    def _fluent(self, shifts: Floats) -> Floats:
        return fluent(shifts, self.points, self.strokes.continues, self.strokes.links, self.layout.letter)

"""Drawing a writer's samples: change a reference, borrow from the others, and discard what is unfit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paraph.errors import ModelError
from paraph.protocols import Generated, SampleRequest
from paraph.synthesis.habits import in_proportion, other_hand
from paraph.synthesis.latent.network import CodeGenerator
from paraph.synthesis.layout import CODE_SIZE
from paraph.synthesis.screening import departure, strain
from paraph.synthesis.source import Attempt, Source
from paraph.types import Floats, Kind

_CANDIDATES = 200
_LENDERS = 2
_RECOMBINED = 0.5  # how far a sample leaves its reference for the mean; a writer is like each occasion, not their mean
_BORROWED = 0.5
_FORGER_LAYOUT = 0.5  # in units of the population prior
# How far a rough imitation strays, against the usual skilled forgery, and how much less a tracing does.
_ROUGHEST_FORGERY, _SKILL_STEADYING = 1.6, 1.2
# A candidate's distance from the mean layout, over the distance expected, below which it is a copy and above which
# it is out of range.
_NEAREST, _FURTHEST = 0.35, 1.9
_USUAL_DEPARTURE = 0.12  # in letters, from a code of the prior and from stroke changes alike
_MOST_STRAIN = 0.03
_FORGER_STRAIN = 2  # times as much is allowed


@dataclass(frozen=True)
class WriterSampler:
    sources: Sequence[Source]
    codes: CodeGenerator
    kinds: tuple[Kind, ...] = ("genuine", "forgery")

    def sample(self, request: SampleRequest, index: int) -> Generated:
        forged = request.kind == "forgery"
        position = (index + request.seed) % len(self.sources)
        source = self.sources[position]
        # With the seed alone, every writer's first sample would lean, grow and press alike.
        rng = np.random.default_rng([request.seed, index, forged, len(source.points)])
        amount = request.variation * (_ROUGHEST_FORGERY - _SKILL_STEADYING * request.skill if forged else 1)

        change, lenders = self._fit_change(source, amount, forged, rng)
        points: Floats = source.points + change[:, :2]
        if forged:
            points = in_proportion(points @ other_hand(source.habits, amount, rng).T, source.points, amount)
        attempt = Attempt(amount, 1 if forged else self.codes.known**-0.5, request.skill if forged else None, rng)
        return Generated(source.write(points, change, attempt), (position, *lenders))

    def _fit_change(
        self, source: Source, amount: float, forged: bool, rng: np.random.Generator
    ) -> tuple[Floats, list[int]]:
        variance_scale = self.codes.variance_scale(source.usual_variance)
        usual = _USUAL_DEPARTURE * source.layout.letter * source.layout.looseness
        expected = math.hypot(usual * self.codes.unsteadiness, usual)
        most_strain = _MOST_STRAIN * (_FORGER_STRAIN if forged else 1) * max(1, amount * max(1, variance_scale)) ** 2
        for _ in range(_CANDIDATES):
            own = source.change_of(source.code_share * self.codes.draw(rng)) + source.stroke_changes(False, rng)
            if not _NEAREST <= departure(own) / expected <= _FURTHEST:
                continue
            # Below the natural amount, samples close in on the references themselves rather than on their mean.
            borrowed, lenders = _recombined(source, _RECOMBINED * min(1, amount), rng)
            change = amount * variance_scale * own + borrowed
            if forged:
                code = np.zeros(source.code_size)
                code[:CODE_SIZE] = _FORGER_LAYOUT * rng.standard_normal(CODE_SIZE, np.float32)
                change += amount * (source.change_of(code) + source.stroke_changes(True, rng))
            if strain(source.points, source.inked, change) <= most_strain:
                return change, lenders
        raise ModelError(
            "no_fit_sample", "No candidate stayed whole and within the writer's range. Lower the variation."
        )


def _recombined(source: Source, share: float, rng: np.random.Generator) -> tuple[Floats, list[int]]:
    """A change towards the writer's mean layout and the strokes of other references, and which those are."""
    change = share * source.towards_mean
    lenders = rng.permutation(len(source.partners))[:_LENDERS]
    if source.residuals is not None:
        shares = share * _BORROWED * (1 + np.tanh(source.wander(len(lenders), rng))) / len(lenders) ** 0.5
        for column, lender in enumerate(lenders):
            change += shares[:, column, None] * source.residuals[lender]
    return change, [source.partners[lender] for lender in lenders]

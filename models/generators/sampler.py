"""Drawing a writer's samples: change a reference, borrow from the others, and discard what is unfit."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from models.generators.codes import CodeGenerator
from models.generators.habits import other_hand
from models.generators.layout import CODE_SIZE
from models.generators.source import Attempt, Source
from models.protocols import Kind, ModelError, Sample, SampleRequest
from signatures.types import Floats

_CANDIDATES = 200
_LENDERS = 2
_BORROWED = 0.5
_FORGER_LAYOUT = 0.5  # in units of the population prior
_FORGER_REPEAT = 0.9  # how much a forger's attempt varies by chance, in units of the writer's variation
# A candidate's distance from the mean layout, over the distance expected, below which it is a copy and above which
# it is out of range.
_NEAREST, _FURTHEST = 0.35, 1.9
_USUAL_DEPARTURE = 0.17  # in letters
_MOST_STRAIN = 0.03


@dataclass(frozen=True)
class WriterSampler:
    sources: Sequence[Source]
    codes: CodeGenerator
    kinds: tuple[Kind, ...] = ("genuine", "forgery")

    def sample(self, request: SampleRequest, index: int) -> Sample:
        forged = request.kind == "forgery"
        rng = np.random.default_rng([request.seed, index, forged])
        position = (index + request.seed) % len(self.sources)
        source = self.sources[position]
        # A rough imitation strays 1.6 times as far as the usual skilled forgery, and a tracing 0.4 times.
        amount = request.variation * (1.6 - 1.2 * request.skill if forged else 1)

        change, lenders = self._signing(source, amount * (_FORGER_REPEAT if forged else 1), rng)
        points = source.points + change[:, :2]
        if forged:
            hand = other_hand(source.habits, amount, rng)
            change = change + self._forgers_version(source, amount, rng)
            points = (source.points + change[:, :2]) @ hand.T
        attempt = Attempt(amount, 1 if forged else self.codes.known**-0.5, request.skill if forged else None, rng)
        return Sample(source.write(points, change, attempt), (position, *lenders))

    def _signing(self, source: Source, amount: float, rng: np.random.Generator) -> tuple[Floats, list[int]]:
        # Below the natural amount, samples close in on the references themselves rather than on their mean.
        recombined = source.recombination * min(1, amount)
        centred = -recombined * (source.basis @ source.code.astype(np.float32))
        expected = amount * _USUAL_DEPARTURE * source.layout.letter * source.layout.looseness * self.codes.unsteadiness
        for _ in range(_CANDIDATES):
            own = source.basis @ self.codes.draw(rng).astype(np.float32)
            own = amount * (own + self.codes.stroke_freedom * source.stroke_changes(False, rng))
            change = own + centred
            lenders = rng.permutation(len(source.partners))[:_LENDERS]
            if source.residuals is not None:
                shares = recombined * _BORROWED * (1 + np.tanh(source.wander(len(lenders), rng))) / len(lenders) ** 0.5
                change += np.einsum("np,pnc->nc", shares, source.residuals[lenders])
            in_range = _NEAREST <= np.sqrt(own[:, :2].var(axis=0).mean()) / expected <= _FURTHEST
            if in_range and _whole(source, change, amount):
                return change, [source.partners[lender] for lender in lenders]
        raise _no_fit()

    def _forgers_version(self, source: Source, amount: float, rng: np.random.Generator) -> Floats:
        for _ in range(_CANDIDATES):
            layout = source.basis[..., :CODE_SIZE] @ rng.standard_normal(CODE_SIZE, np.float32)
            change = amount * (_FORGER_LAYOUT * layout + source.stroke_changes(True, rng))
            if _whole(source, change, amount):
                return np.asarray(change)
        raise _no_fit()


def _whole(source: Source, change: Floats, amount: float) -> bool:
    return source.strain(source.points + change[:, :2]) <= _MOST_STRAIN * max(1, amount) ** 2


def _no_fit() -> ModelError:
    return ModelError("no_fit_sample", "No candidate stayed whole and within the writer's range. Lower the variation.")

"""Writing a new signature image from the references' strokes."""

from dataclasses import dataclass

import numpy as np

from models.generators import habits
from models.generators.codes import CodeGenerator
from models.generators.drawing import Candidate, first_fit, randomness, roughness
from models.generators.image import hands
from models.generators.image.laying import Inking, lay
from models.generators.image.source import Source
from models.protocols import Kind, Sample, SampleRequest
from signatures.types import Floats

_BORROWED = 0.5


@dataclass(frozen=True)
class ImageSampler:
    sources: list[Source]
    codes: CodeGenerator
    kinds: tuple[Kind, ...] = ("genuine", "forgery")

    def sample(self, request: SampleRequest, index: int) -> Sample:
        rng = randomness(request, index)
        position = (index + request.seed) % len(self.sources)
        source = self.sources[position]
        hand = hands.FORGER if request.kind == "forgery" else hands.WRITER
        points, partners = first_fit(lambda: self._candidate(source, hand, request, rng), request)
        points = source.with_new_tails(points, hand.tails * request.variation * roughness(request), rng)

        size = source.size * np.exp(rng.normal(0, hand.size * min(1, request.variation * roughness(request))))
        pressure = 0.7 * (source.wander(rng)[:, 0] + rng.standard_normal()).clip(-3, 3)
        inking = Inking(
            source.strokes,
            (points + source.tremor(hand, rng)) * size,
            source.drawn(hand, rng),
            darkness=np.exp(hand.darker + hand.darkness * pressure),
            width=np.exp(hand.width * pressure),
            evenness=min(1, 2 * hand.evenness * rng.random()),
        )
        return Sample(lay([inking]), (position, *partners))

    def _candidate(
        self, source: Source, hand: hands.Hand, request: SampleRequest, rng: np.random.Generator
    ) -> Candidate[tuple[Floats, list[int]]]:
        amount = request.variation * roughness(request)
        own = min(1, amount)  # below the natural amount, samples close in on the references rather than on their mean
        code = amount * hand.layout * self.codes.draw(rng) - own * source.code
        shifts = source.basis @ code + source.stroke_shifts(hand, amount * self.codes.stroke_freedom, rng)
        borrowed = rng.permutation(len(source.partners))[:2]
        shares = own * _BORROWED * (1 + np.tanh(source.wander(rng, len(borrowed)))) / np.sqrt(max(1, len(borrowed)))
        points = source.points + shifts + np.einsum("np,pnd->nd", shares, source.residuals[borrowed])
        departure = float(np.sqrt(np.mean(shifts.var(axis=0)))) / (amount * hand.layout * source.layout.letter * 0.17 * self.codes.unsteadiness)
        strain = source.strain(points)
        if request.kind == "forgery":
            points = points @ habits.other_hand(source.habits, source.layout, amount, rng).T
        return Candidate((points, [source.partners[i] for i in borrowed]), departure, strain)

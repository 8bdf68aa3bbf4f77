"""One writer's pen references, ready for probes with a clock and without."""

from collections.abc import Sequence
from functools import cached_property
from statistics import median_low
from typing import cast

from paraph.geometry.trajectory import has_clock
from paraph.protocols import Comparison
from paraph.training.checkpoint import Checkpoint
from paraph.types import PenSignature, Pixels, Signature
from paraph.verification.pen.completeness import is_incomplete, parts_of
from paraph.verification.pen.copies import is_copy
from paraph.verification.pen.differences import differences
from paraph.verification.pen.evidence import Gallery
from paraph.verification.pen.fitted import shipped
from paraph.verification.pen.motion import Motion, motion_of
from paraph.verification.pen.picture import picture
from paraph.verification.pen.scoring import log_odds


class PenTemplate:
    def __init__(self, references: Sequence[PenSignature]) -> None:
        self._references = references
        self._usual_strokes = median_low(len(reference.starts) for reference in references)
        self._by_movement = self._gallery(timed=True) if all(map(has_clock, references)) else None

    def compare(self, probe: Signature) -> Comparison:
        gallery, motion = self._meet(cast(PenSignature, probe))
        evidence = gallery.weigh(motion)
        fitted = shipped(timed=evidence.timed)
        score = log_odds(evidence, fitted.weights)
        found = differences(evidence, fitted.edges, motion.strokes, self._usual_strokes)
        # A poor score always has a reason, even when it is the sum of small ones.
        named = [difference for difference in found if difference.size >= 1] or found[: score < 0]
        copied = is_copy(cast(PenSignature, probe), self._references, evidence.nearest)
        parts = parts_of(self._references[evidence.nearest], timed=evidence.timed)
        incomplete = is_incomplete(motion, gallery.references[evidence.nearest], parts)
        return Comparison(score, evidence.nearest, tuple(named), copied, incomplete)

    def picture(self, probe: Signature) -> Pixels:
        gallery, motion = self._meet(cast(PenSignature, probe))
        return picture(motion, gallery.references[gallery.weigh(motion).nearest])

    def _meet(self, probe: PenSignature) -> tuple[Gallery, Motion]:
        if self._by_movement and has_clock(probe):
            return self._by_movement, motion_of(probe, timed=True)
        return self._by_shape, motion_of(probe, timed=False)

    @cached_property
    def _by_shape(self) -> Gallery:
        return self._gallery(timed=False)

    def _gallery(self, *, timed: bool) -> Gallery:
        motions = [motion_of(reference, timed=timed) for reference in self._references]
        return Gallery(motions, shipped(timed=timed).typical, timed=timed)


class PenMatcher:
    def enroll(self, references: Sequence[Signature], learned: Checkpoint | None) -> PenTemplate:
        return PenTemplate(cast(Sequence[PenSignature], references))

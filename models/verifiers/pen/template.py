"""One writer's pen references, ready for probes with a clock and without."""

from collections.abc import Sequence
from functools import cached_property
from statistics import median_low
from typing import cast

from models.checkpoint import Checkpoint
from models.protocols import Comparison
from models.verifiers.pen.differences import differences
from models.verifiers.pen.evidence import Gallery
from models.verifiers.pen.motion import Motion, has_clock, motion_of
from models.verifiers.pen.picture import picture
from models.verifiers.pen.scoring import log_odds
from signatures.types import PenSignature, Pixels, Signature


class PenTemplate:
    def __init__(self, references: Sequence[PenSignature]) -> None:
        self._references = references
        self._usual_strokes = median_low(len(reference.starts) for reference in references)
        self._by_movement = self._gallery(timed=True) if all(map(has_clock, references)) else None

    def compare(self, probe: Signature) -> Comparison:
        gallery, motion = self._meet(cast(PenSignature, probe))
        evidence = gallery.weigh(motion)
        score = log_odds(evidence)
        found = differences(evidence, motion.strokes, self._usual_strokes)
        # A poor score always has a reason, even when it is the sum of small ones.
        named = [difference for difference in found if difference.size >= 1] or found[: score < 0]
        return Comparison(score, evidence.nearest, tuple(named))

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
        return Gallery([motion_of(reference, timed=timed) for reference in self._references], timed=timed)


class PenVerifier:
    def enroll(self, references: Sequence[Signature], learned: Checkpoint | None) -> PenTemplate:
        return PenTemplate(cast(Sequence[PenSignature], references))

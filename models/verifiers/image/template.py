"""One writer's image references, ready for probes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from models.checkpoint import Checkpoint
from models.protocols import Comparison
from models.verifiers.image.differences import differences
from models.verifiers.image.evidence import References
from models.verifiers.image.picture import picture
from models.verifiers.image.scoring import SHAPE_WEIGHTS, WEIGHTS, log_odds
from models.verifiers.image.tracing import Trace, trace
from signatures.render import grey
from signatures.types import ImageSignature, Pixels, Signature


@dataclass(frozen=True)
class ImageTemplate:
    references: References
    shape_only: bool

    def compare(self, probe: Signature) -> Comparison:
        finding = self.references.examine(_traced(probe))
        score = float(log_odds(finding.evidence, SHAPE_WEIGHTS if self.shape_only else WEIGHTS))
        found = differences(finding, with_ink=not self.shape_only)
        # A poor score always has a reason, even when it is the sum of small ones.
        named = [difference for difference in found if difference.size >= 1] or found[: score < 0]
        return Comparison(score, finding.measurement.nearest, tuple(named))

    def picture(self, probe: Signature) -> Pixels:
        return picture(self.references.examine(_traced(probe)))


@dataclass(frozen=True)
class ImageVerifier:
    """With `shape_only`, the ink is no evidence: for pen signatures that were drawn as images."""

    shape_only: bool = False

    def enroll(self, references: Sequence[Signature], learned: Checkpoint | None) -> ImageTemplate:
        return ImageTemplate(References([_traced(reference) for reference in references]), self.shape_only)


def _traced(signature: Signature) -> Trace:
    return trace(grey(cast(ImageSignature, signature)))

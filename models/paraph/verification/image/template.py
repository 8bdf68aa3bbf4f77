"""One writer's image references, ready for probes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from paraph.ink.rendering import grey
from paraph.protocols import Comparison
from paraph.training.checkpoint import Checkpoint
from paraph.types import ImageSignature, Pixels, Signature
from paraph.verification.image.completeness import is_incomplete
from paraph.verification.image.differences import differences
from paraph.verification.image.evidence import References
from paraph.verification.image.fitted import shipped
from paraph.verification.image.picture import picture
from paraph.verification.image.scoring import log_odds
from paraph.verification.image.tracing import Trace, trace


@dataclass(frozen=True)
class ImageTemplate:
    references: References
    shape_only: bool

    def compare(self, probe: Signature) -> Comparison:
        finding = self.references.examine(_traced(probe))
        population, weights, shape_weights = shipped()
        score = float(log_odds(finding.evidence, population, shape_weights if self.shape_only else weights))
        found = differences(finding, population, with_ink=not self.shape_only)
        # A poor score always has a reason, even when it is the sum of small ones.
        named = [difference for difference in found if difference.size >= 1] or found[: score < 0]
        copied, incomplete = self.references.is_copy(finding), is_incomplete(finding)
        return Comparison(score, finding.measurement.nearest, tuple(named), copied, incomplete)

    def picture(self, probe: Signature) -> Pixels:
        return picture(self.references.examine(_traced(probe)))


@dataclass(frozen=True)
class ImageMatcher:
    """With `shape_only`, the ink is no evidence: for pen signatures that were drawn as images."""

    shape_only: bool = False

    def enroll(self, references: Sequence[Signature], learned: Checkpoint | None) -> ImageTemplate:
        return ImageTemplate(References([_traced(reference) for reference in references]), self.shape_only)


def _traced(signature: Signature) -> Trace:
    return trace(grey(cast(ImageSignature, signature)))

"""Checking a signature against a writer's references, whichever verifier and modality are involved."""

from collections.abc import Sequence
from dataclasses import dataclass

from models import catalog
from models.checkpoint import Checkpoint
from models.decisions import DEFAULT_OPERATING_POINT, Decision, OperatingPoint, Thresholds, default_thresholds, to_score
from models.duplicates import originals
from models.protocols import Difference, ModelError, Template
from signatures.render import ink
from signatures.types import Modality, PenSignature, Pixels, Signature


@dataclass(frozen=True)
class Note:
    """Something that limited the comparison. `code` is stable."""

    code: str
    text: str


@dataclass(frozen=True)
class Verdict:
    """`nearest` is a position in the references given to `prepare`. `thresholds` are those that decided."""

    score: float
    decision: Decision
    thresholds: Thresholds
    nearest: int
    differences: tuple[Difference, ...]
    notes: tuple[Note, ...]


@dataclass(frozen=True)
class Prepared:
    """A writer's references, ready for probes of one modality. Safe to cache and to share between threads.

    `modality` is the verifier's, and with `count` it selects the thresholds.
    """

    template: Template
    positions: tuple[int, ...]
    modality: Modality
    used_checkpoint: bool

    @property
    def count(self) -> int:
        return len(self.positions)

    def verify(
        self,
        probe: Signature,
        operating_point: OperatingPoint = DEFAULT_OPERATING_POINT,
        calibrated: Thresholds | None = None,
    ) -> Verdict:
        """`calibrated` replaces the default thresholds of the balanced operating point."""
        comparison = self.template.compare(_as(self.modality, probe))
        score = to_score(comparison.score)
        thresholds = (calibrated or default_thresholds(self.modality, self.count)).at(operating_point)
        nearest = self.positions[comparison.nearest]
        return Verdict(score, thresholds.decide(score), thresholds, nearest, comparison.differences, ())

    def picture(self, probe: Signature) -> Pixels:
        return self.template.picture(_as(self.modality, probe))


def comparison_modality(references: Sequence[Signature], probe_modality: Modality) -> Modality:
    """Whose verifier and checkpoint serve: across modalities, only the ink can be compared."""
    return probe_modality if any(reference.modality == probe_modality for reference in references) else "image"


def prepare(
    references: Sequence[Signature],
    probe_modality: Modality,
    verifier: str = catalog.DEFAULT_VERIFIER,
    checkpoint: Checkpoint | None = None,
) -> Prepared:
    """`references` are all the writer's, and `checkpoint` is a whole training's, of the probe's modality."""
    if not references:
        raise ModelError("no_references", "The writer has no reference signatures.")
    modality = comparison_modality(references, probe_modality)
    entry = catalog.verifier(verifier, modality)
    usable = [i for i, reference in enumerate(references) if reference.modality == probe_modality]
    part = f"verifier.{verifier}"
    learned = checkpoint.part(part) if usable and checkpoint and checkpoint.has_part(part) else None
    if entry.needs_training and learned is None:
        raise ModelError("not_trained", f"Verifier {verifier} needs a finished training of model {entry.learns_with}.")
    usable = usable or list(range(len(references)))
    positions = tuple(usable[first] for first in sorted(set(originals([references[i] for i in usable]))))
    template = entry.load().enroll([_as(modality, references[i]) for i in positions], learned)
    return Prepared(template, positions, modality, learned is not None)


def _as(modality: Modality, signature: Signature) -> Signature:
    return ink(signature) if modality == "image" and isinstance(signature, PenSignature) else signature

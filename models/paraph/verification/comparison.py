"""Checking a signature against a writer's references, whichever verifier and modality are involved."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from paraph import catalog
from paraph.errors import ModelError
from paraph.geometry.trajectory import has_clock, has_pressure
from paraph.ink.rendering import as_image
from paraph.protocols import Difference, Template
from paraph.training.checkpoint import Checkpoint
from paraph.types import Modality, PenSignature, Pixels, Signature
from paraph.verification.decisions import (
    DEFAULT_OPERATING_POINT,
    Decision,
    Flag,
    OperatingPoint,
    Thresholds,
    default_thresholds,
    to_score,
)
from paraph.verification.duplicates import distinct
from paraph.verification.image import SHAPE_MATCHER
from paraph.verification.pen.scoring import PRESSURE_LIMIT
from paraph.verification.rates import Rates
from paraph.verification.turns import Bearings


@dataclass(frozen=True)
class Note:
    """Something that limited the comparison. `code` is stable.

    `margin` is the further log-odds then needed for `accept`, so that withholding evidence never pays.
    `doubt` is the same for `reject`, where the comparison itself can make a genuine signature look wrong.
    """

    code: str
    text: str
    margin: float = 0.0
    doubt: float = 0.0


_PEN_AGAINST_IMAGES = Note(
    "cross_modal",
    "The references are images, so this pen signature was compared by shape alone and cannot be accepted.",
    math.inf,
)
_IMAGE_AGAINST_PEN = Note(
    "cross_modal",
    "The references are pen signatures, so this image was compared by shape alone and cannot be accepted.",
    math.inf,
    # Inked pen references agree with each other more closely than any scan does with them.
    doubt=5.0,
)
_PROBE_WITHOUT_CLOCK = Note(
    "no_clock",
    "The references have timing and this signature has none, so it was compared by shape and cannot be accepted.",
    math.inf,
)
_REFERENCES_WITHOUT_CLOCK = Note("no_clock", "The references lack timing, so speed and rhythm were not compared.")
_INCOMPLETE = Note(
    "incomplete", "A part of the signature seems to be missing or cut off, so it cannot be accepted.", math.inf
)
_PROBE_WITHOUT_PRESSURE = Note(
    "no_pressure",
    "The references have pressure and this signature has none, so it needs a higher score to be accepted.",
    PRESSURE_LIMIT,
)
_LOW_RATE = Note(
    "low_rate",
    "This signature has far fewer points a second than the references, so it was compared at its own rate "
    "and cannot be accepted.",
    math.inf,
)
_TURNED = Note("turned", "The signature lay sideways or upside down, and was turned to lie as the references do.")


@dataclass(frozen=True)
class Verdict:
    """The result of a verification. It is true only if the decision is "accept".

    Attributes
    ----------
    score : float
        From 0 to 1: the probability of genuine, if genuine signatures and skilled forgeries were equally common.
    decision : {"accept", "review", "reject"}
    thresholds : Thresholds
        Those that decided: `accept` from there up, and `reject` below there.
    nearest : int
        The position of the most similar reference.
    references : int
        How many distinct references the probe was compared with.
    differences : tuple
        What departs from the references, each with an `aspect`, a `size` and a `text`.
    notes : tuple
        What limited the comparison, each with a `code` and a `text`.
    flags : tuple of {"replay", "synthetic"}
        Either rules out "accept", and leaves the score alone.

    Examples
    --------
    >>> reference = "app/examples/pen/genuine/01.json"
    >>> verdict = paraph.Verifier.fit([reference]).verify(reference)
    >>> verdict.decision, verdict.flags, bool(verdict)
    ('review', ('replay',), False)
    """

    score: float
    decision: Decision
    thresholds: Thresholds
    nearest: int
    references: int
    differences: tuple[Difference, ...]
    notes: tuple[Note, ...]
    flags: tuple[Flag, ...] = ()

    def __bool__(self) -> bool:
        return self.decision == "accept"


def flagged(verdict: Verdict, flags: Iterable[Flag]) -> Verdict:
    raised = tuple(sorted({*verdict.flags, *flags}))
    return replace(verdict, flags=raised, decision="review" if raised and verdict else verdict.decision)


@dataclass(frozen=True)
class Prepared:
    """A writer's references, ready for probes of one modality. Safe to cache and to share between threads.

    `modality` is the verifier's, and with `count` it selects the thresholds. The last three describe the references.
    """

    template: Template
    positions: tuple[int, ...]
    modality: Modality
    bearings: Bearings
    rates: Rates
    enrolled: Modality
    clock: bool
    pressure: bool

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
        upright = self.upright(probe)
        turned = upright is not probe
        comparison = self.template.compare(_as(self.modality, upright))
        coarse = self.rates.second_look(upright, comparison)
        comparison = coarse or comparison
        score, notes = (
            to_score(comparison.score),
            (*self._notes(probe), *[_TURNED] * turned, *[_LOW_RATE] * bool(coarse)),
        )
        thresholds = (calibrated or default_thresholds(self.modality, self.count)).at(operating_point)
        # Any stranger lacks a part of the references, and that is not why they fail.
        if comparison.incomplete and score >= thresholds.reject:
            notes += (_INCOMPLETE,)
        for note in notes:
            thresholds = thresholds.stricter(note.margin).more_patient(note.doubt)
        nearest = self.positions[comparison.nearest]
        decision = thresholds.decide(score)
        verdict = Verdict(score, decision, thresholds, nearest, self.count, comparison.differences, notes)
        verdict = flagged(verdict, self.bearings.flags(upright) if turned else [])
        return flagged(verdict, ["replay"] if comparison.copied else [])

    def upright(self, probe: Signature) -> Signature:
        """The probe as it is compared, and so as it must be fingerprinted."""
        return self.bearings.upright(probe, self.template)

    def picture(self, probe: Signature) -> Pixels:
        return self.template.picture(_as(self.modality, self.upright(probe)))

    def _notes(self, probe: Signature) -> Iterator[Note]:
        if probe.modality != self.enrolled:
            yield _PEN_AGAINST_IMAGES if self.enrolled == "image" else _IMAGE_AGAINST_PEN
        elif isinstance(probe, PenSignature):
            if not self.clock:
                yield _REFERENCES_WITHOUT_CLOCK
            elif not has_clock(probe):
                yield _PROBE_WITHOUT_CLOCK
            if self.pressure and not has_pressure(probe):
                yield _PROBE_WITHOUT_PRESSURE


def comparison_modality(references: Sequence[Signature], probe_modality: Modality) -> Modality:
    """Whose verifier serves: across modalities, only the ink can be compared."""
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
    entry = catalog.verifier(verifier, probe_modality)
    positions = _usable(references, probe_modality)
    chosen = [references[i] for i in positions]
    enrolled = chosen[0].modality
    if enrolled == probe_modality:
        part = f"verifier.{verifier}"
        learned = checkpoint.part(part) if checkpoint and checkpoint.has_part(part) else None
        if entry.needs_training and learned is None:
            raise ModelError("not_trained", f"Verifier {verifier} needs a finished training of {entry.learns_with}.")
        template = entry.load().enroll(chosen, learned)
    elif verifier == catalog.DEFAULT_VERIFIER:
        template = SHAPE_MATCHER.enroll([_as("image", each) for each in chosen], None)
    else:
        raise ModelError(
            "no_references", f"Verifier {verifier} needs {probe_modality} references; the writer has none."
        )
    pens = [each for each in chosen if isinstance(each, PenSignature)]
    clock, pressure = bool(pens) and all(map(has_clock, pens)), any(map(has_pressure, pens))
    modality = comparison_modality(chosen, probe_modality)
    rates = Rates(pens if verifier == catalog.DEFAULT_VERIFIER else [])
    return Prepared(template, positions, modality, Bearings(pens), rates, enrolled, clock, pressure)


def _usable(references: Sequence[Signature], modality: Modality) -> tuple[int, ...]:
    """The distinct references that say most: those of this modality, and of them those with a clock, if most are.

    Otherwise a few timed newcomers would displace all the others.
    """
    alike = {i: each for i, each in enumerate(references) if each.modality == modality} or dict(enumerate(references))
    positions = [list(alike)[first] for first in distinct(list(alike.values()))]
    timed = [i for i in positions if isinstance(pen := references[i], PenSignature) and has_clock(pen)]
    return tuple(timed if 2 * len(timed) > len(positions) else positions)


def _as(modality: Modality, signature: Signature) -> Signature:
    return as_image(signature) if modality == "image" else signature

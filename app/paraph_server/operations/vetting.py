"""What becomes of the signatures in one enrolment: admitted, held for review, or refused."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NoReturn

from paraph import Verdict
from paraph.types import Kind, Modality
from paraph.verification.enrolment import SampleReview, review_enrolment
from paraph.verification.fingerprints import fingerprint
from paraph_server.errors import Refusal
from paraph_server.operations import admission, guards, room, writers
from paraph_server.operations.reading import Upload
from paraph_server.operations.recall import recall
from paraph_server.operations.writers import Enrolled
from paraph_server.service import Service
from paraph_store import audit
from paraph_store.audit import Caller
from paraph_store.samples import StoredSample
from paraph_store.writers import Writer

_DUPLICATE = "This is a duplicate of another reference, so it does not count twice."


@dataclass(frozen=True)
class Vetted:
    """`admitted` and `held` are new. The others were pending: an admin sent them again, or they are now accepted."""

    admitted: list[StoredSample]
    held: list[tuple[StoredSample, Verdict | None]] = field(default_factory=list)
    vouched: list[StoredSample] = field(default_factory=list)
    following: list[StoredSample] = field(default_factory=list)
    consistency: dict[Modality, float] = field(default_factory=dict)


def vet(
    service: Service,
    caller: Caller,
    writer: Writer | None,
    label: Kind,
    new: Mapping[Upload, Enrolled],
    given: Sequence[StoredSample],
) -> Vetted:
    """`given` has every file's sample, new or not. Warnings are added to the new ones."""
    candidates = list(new.values())
    if writer is None:
        consistency = _add_warnings([], candidates, {}) if label == "genuine" else {}
        return Vetted([one.sample for one in candidates], consistency=consistency)
    guards.require_attempts_left(service, caller, writer)
    _refuse_synthetic(service, writer, new)
    vouching = caller.key.may("admin")
    vouched = list({one.id: one for one in given if vouching and one.label == "pending"}.values())
    alike = [one for one in writers.listed(service, writer) if one.label == label]
    if arriving := [*vouched, *(one.sample for one in candidates)]:
        room.require(label, room.sizes_of(alike + arriving))
    if label == "forgery" or not arriving:
        return Vetted(arriving)

    references, waiting = writers.signatures(service, writer, "genuine"), writers.signatures(service, writer, "pending")
    found = admission.verdicts(service, references, candidates)
    if vouching or not writer.had_references:
        joining = [*candidates, *(one for one in waiting if one.sample in vouched)]
    else:
        _refuse_mismatches(service, caller, writer, new, found)
        joining = admission.accepted(candidates, found)
    joining += admission.followers(service, references, joining, [*candidates, *waiting])
    joined = {one.sample.id for one in joining}
    held = [one.sample for one in candidates if one.sample.id not in joined]
    if held:
        _require_room(service, caller, writer, [*(one.sample for one in waiting if one.sample.id not in joined), *held])
    for sample in held:
        if sample.id in found and "replay" in found[sample.id].flags:
            sample.details["warnings"].append(_DUPLICATE)
    admitted = [one for one in candidates if one.sample.id in joined]
    return Vetted(
        [one.sample for one in admitted],
        [(sample, found.get(sample.id)) for sample in held],
        vouched,
        [one.sample for one in waiting if one.sample.id in joined and one.sample not in vouched],
        # A pending sample has no part in this, or the figure would tell a forger how near it came.
        _add_warnings(references, admitted, found),
    )


def _refuse_synthetic(service: Service, writer: Writer, new: Mapping[Upload, Enrolled]) -> None:
    if not writer.fingerprint_batches:
        return
    memory = recall(service, writer)
    for upload, one in new.items():
        if "synthetic" in memory.flags(fingerprint(one.signature)):
            raise Refusal(422, "synthetic_sample", f"{upload}: This is a synthetic sample. Enrol only real signatures.")


def _refuse_mismatches(
    service: Service, caller: Caller, writer: Writer, new: Mapping[Upload, Enrolled], found: dict[str, Verdict]
) -> None:
    for upload, one in new.items():
        if _is_rejected(one, found):
            detail = f"{upload}: This does not match the writer's references. Adding it needs the admin scope."
            _fail(service, caller, writer, Refusal(403, "signature_mismatch", detail))


def _require_room(service: Service, caller: Caller, writer: Writer, pending: list[StoredSample]) -> None:
    if cause := room.shortage("pending", room.sizes_of(pending)):
        detail = f"Not all of these would be accepted, and there is no room for them to wait. {cause} See /reviews."
        _fail(service, caller, writer, Refusal(409, "too_many_pending", detail))


def _fail(service: Service, caller: Caller, writer: Writer, refusal: Refusal) -> NoReturn:
    """The refusal tells how a signature scored and leaves nothing for a reviewer, so it counts as a failed attempt."""
    with service.database.write() as connection:
        guards.count_failure(service, connection, caller, writers.lock(connection, writer))
        audit.record(service.store, connection, caller, "enroll_refused", writer.name, code=refusal.code)
    raise refusal


def _is_rejected(one: Enrolled, found: dict[str, Verdict]) -> bool:
    return one.sample.id in found and found[one.sample.id].decision == "reject"


def _add_warnings(
    references: Sequence[Enrolled], admitted: Sequence[Enrolled], found: dict[str, Verdict]
) -> dict[Modality, float]:
    """Gives the consistency."""
    if not admitted:
        return {}
    review = review_enrolment([one.signature for one in references], [one.signature for one in admitted])
    for one, remarks in zip(admitted, review.samples, strict=True):
        one.sample.details["warnings"] += _warnings(remarks, rejected=_is_rejected(one, found))
    return review.consistency


def _warnings(remarks: SampleReview, *, rejected: bool) -> list[str]:
    if remarks.duplicate_of is not None:
        return [_DUPLICATE]
    if rejected:
        return ["This is an outlier: it does not match the writer's earlier references."]
    return ["This is an outlier: it is unlike the writer's other references."] if remarks.outlier else []

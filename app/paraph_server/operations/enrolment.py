"""Adding signatures to a writer: all of them, or none."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection
from sqlalchemy.exc import IntegrityError

from paraph.errors import naming
from paraph.io import stored
from paraph.io.options import ReadOptions
from paraph.io.specimens import require_real
from paraph.limits import MAX_SAMPLES_PER_WRITER
from paraph.types import Modality, Signature
from paraph.verification.enrolment import SampleReview, review_enrolment
from paraph.verification.fingerprints import fingerprint
from paraph_server.errors import Refusal
from paraph_server.operations import guards, views
from paraph_server.operations.reading import Upload, describe
from paraph_server.operations.recall import recall
from paraph_server.operations.training import plans
from paraph_server.operations.writers import ChangedError, listed, lock, references, retrying
from paraph_server.schemas.samples import Described, Label, Sample
from paraph_server.schemas.writers import Enrolment
from paraph_server.service import Service
from paraph_store import audit, replies, samples, vault, writers
from paraph_store.audit import Caller
from paraph_store.replies import Claim
from paraph_store.samples import StoredSample
from paraph_store.tables import new_id
from paraph_store.writers import Writer

# Enrolments of one writer take turns within a process, or each would make the others start again.
_TURNS = [threading.Lock() for _ in range(64)]


@dataclass(frozen=True)
class EnrolRequest:
    caller: Caller
    writer_id: str
    uploads: Sequence[Upload]
    read_options: ReadOptions
    label: Label
    train: bool
    model: str
    options: dict[str, object]
    idempotency_key: str | None
    line: str


@dataclass(frozen=True)
class _Offered:
    upload: Upload
    signature: Signature
    described: Described
    data: bytes


def enrol(service: Service, request: EnrolRequest) -> Enrolment:
    claim = guards.claim(service, request.caller, request.idempotency_key, request.line, request.uploads)
    offered = [_read(upload, request.read_options) for upload in request.uploads]
    with _TURNS[hash((request.caller.tenant, request.writer_id)) % len(_TURNS)]:
        return retrying(lambda: _attempt(service, request, offered, claim))


def _read(upload: Upload, options: ReadOptions) -> _Offered:
    reading = upload.read(options)
    with naming(upload):
        require_real(reading)
    return _Offered(upload, reading.signature, describe(reading), stored.dump(reading.signature))


def _attempt(service: Service, request: EnrolRequest, offered: list[_Offered], claim: Claim | None) -> Enrolment:
    caller = request.caller
    with service.database.read() as connection:
        found = writers.find(connection, caller.tenant, request.writer_id)
        if earlier := guards.earlier_reply(connection, claim):
            return Enrolment.model_validate(earlier)
    writer = found or writers.draft(service.store, caller.tenant, request.writer_id)
    existing = listed(service, writer) if found else []
    given, new = _match_up(service, request, writer, existing, offered)
    if len(existing) + len(new) > MAX_SAMPLES_PER_WRITER:
        detail = f"A writer may have {MAX_SAMPLES_PER_WRITER} samples, and this one has {len(existing)}."
        raise Refusal(422, "too_many_samples", detail)
    with_references = {sample.modality for sample in (*existing, *given) if sample.label == "genuine"}
    planned = plans(sorted({sample.modality for sample in given}), request.model, request.options)
    planned = [plan for plan in planned if request.train and plan.modality in with_references]
    consistency = _review(service, request, found, new)

    files = {sample.file: one.data for sample, one in new}
    try:
        with vault.staged(service.store, writer, files) as keep, service.database.write() as connection:
            _lock_unchanged(service, connection, caller, writer, is_new=found is None)
            keep(connection)
            samples.add(connection, [sample for sample, _ in new])
            if new:
                writers.advance(connection, writer)
            queued = [
                (not new and plan.covering_job(connection, writer)) or plan.enqueue(connection, writer)
                for plan in planned
            ]
            reply = Enrolment(
                writer_id=writer.name,
                samples=[_shown(sample, one, new) for sample, one in zip(given, offered, strict=True)],
                jobs=views.job_list(service, connection, queued),
                consistency={sample.modality: consistency.get(sample.modality) for sample in given},
            )
            added = [sample.id for sample, _ in new]
            audit.record(service.store, connection, caller, "enroll", writer.name, samples=added, label=request.label)
            if claim:
                replies.add(connection, writer.uid, claim, reply.model_dump(mode="json"))
    except IntegrityError:
        # Another process has just created this writer, or used this Idempotency-Key.
        raise ChangedError from None
    service.dispatcher.submit([job for job in queued if job.status == "queued"])
    return reply


def _match_up(
    service: Service, request: EnrolRequest, writer: Writer, existing: list[StoredSample], offered: list[_Offered]
) -> tuple[list[StoredSample], list[tuple[StoredSample, _Offered]]]:
    """Each file's sample, and those that are new. An exact copy is not stored twice."""
    cipher = writers.cipher(service.store, writer)
    known = {sample.details["digest"]: sample for sample in existing}
    given, new = [], []
    for sample_id, one in zip(sorted(new_id() for _ in offered), offered, strict=True):
        digest = cipher.digest(one.data)
        if digest not in known:
            details = one.described.model_dump(mode="json") | {"name": one.upload.name, "digest": digest}
            known[digest] = StoredSample(
                sample_id, writer.uid, one.signature.modality, request.label, details, time.time()
            )
            new.append((known[digest], one))
        if known[digest].label != request.label:
            detail = f"{one.upload}: This is already enrolled with label={known[digest].label}."
            raise Refusal(422, "label_conflict", detail)
        given.append(known[digest])
    return given, new


def _review(
    service: Service, request: EnrolRequest, writer: Writer | None, new: list[tuple[StoredSample, _Offered]]
) -> dict[Modality, float]:
    """Refuse what may not be added, add warnings to the rest, and give the consistency."""
    if writer:
        guards.require_attempts_left(service, request.caller, writer)
    if writer and writer.fingerprint_batches:
        memory = recall(service, writer)
        for _, one in new:
            if "synthetic" in memory.flags(fingerprint(one.signature)):
                raise _synthetic(one.upload)
    if request.label == "forgery":
        return {}
    existing = [reference.signature for reference in references(service, writer)] if writer else []
    review = review_enrolment(existing, [one.signature for _, one in new])
    for (sample, one), verdict in zip(new, review.samples, strict=True):
        if writer and verdict.matches is False and not request.caller.key.may("admin"):
            with service.database.write() as connection:
                guards.count_failure(service, connection, request.caller, lock(connection, writer))
                audit.record(service.store, connection, request.caller, "enroll_refused", writer.name)
            detail = f"{one.upload}: This does not match the writer's references. Adding it needs the admin scope."
            raise Refusal(403, "signature_mismatch", detail)
        sample.details["warnings"] += _warnings(verdict)
    return review.consistency


def _warnings(verdict: SampleReview) -> list[str]:
    if verdict.duplicate_of is not None:
        return ["This is a duplicate of another reference, so it does not count twice."]
    if verdict.matches is False:
        return ["This is an outlier: it does not match the writer's earlier references."]
    return ["This is an outlier: it is unlike the writer's other references."] if verdict.outlier else []


def _shown(sample: StoredSample, offered: _Offered, new: list[tuple[StoredSample, _Offered]]) -> Sample:
    shown = views.sample(sample)
    if all(offered is not one for _, one in new):
        shown.warnings = [*offered.described.warnings, "This is a duplicate of an enrolled sample, and is kept once."]
    return shown


def _lock_unchanged(service: Service, connection: Connection, caller: Caller, writer: Writer, *, is_new: bool) -> None:
    if is_new:
        writers.add(connection, writer)
        return
    locked = writers.lock(connection, writer.uid)
    if locked is None or locked.revision != writer.revision:
        raise ChangedError
    guards.require_attempts_left(service, caller, locked)


def _synthetic(upload: Upload) -> Refusal:
    return Refusal(422, "synthetic_sample", f"{upload}: This is a synthetic sample. Enrol only real signatures.")

"""Adding signatures to a writer: all of them, or none."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

from sqlalchemy import Connection
from sqlalchemy.exc import IntegrityError

from paraph.errors import naming
from paraph.io import stored
from paraph.io.options import ReadOptions
from paraph.io.specimens import require_real
from paraph.types import Signature
from paraph_server.cache import array_bytes
from paraph_server.errors import Refusal, not_found
from paraph_server.operations import admission, guards, room, views
from paraph_server.operations.reading import Upload, describe
from paraph_server.operations.training import Plan, plans
from paraph_server.operations.vetting import Vetted, vet
from paraph_server.operations.writers import ChangedError, Enrolled, listed, lock_unchanged, retrying
from paraph_server.schemas.samples import Described, Label, Sample
from paraph_server.schemas.writers import Enrolment
from paraph_server.service import Service
from paraph_store import audit, replies, samples, vault, writers
from paraph_store.audit import Caller
from paraph_store.jobs import Job
from paraph_store.replies import Claim
from paraph_store.samples import StoredSample
from paraph_store.tables import new_id
from paraph_store.writers import Writer

# Enrolments of one writer take turns within a process, or each would make the others start again.
_turns: WeakValueDictionary[tuple[str, str], threading.Lock] = WeakValueDictionary()
_finding_a_turn = threading.Lock()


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
    caller = request.caller
    claim = guards.claim(service, caller, request.idempotency_key, request.line, request.uploads)
    with service.database.read() as connection:
        guards.require_not_erased(connection, claim)
        meant = writers.find(connection, caller.tenant, request.writer_id)
    offered = _read(request)
    with _finding_a_turn:
        turn = _turns.setdefault((caller.tenant, request.writer_id), threading.Lock())
    with turn:
        return retrying(lambda: _attempt(service, request, meant, offered, claim))


def _read(request: EnrolRequest) -> list[_Offered]:
    offered, sizes = [], []
    for upload in request.uploads:
        reading = upload.read(request.read_options)
        with naming(upload):
            require_real(reading)
        # As each is decoded, since small files can fill the memory long before the last is read.
        sizes.append(array_bytes(reading.signature))
        room.require(request.label, sizes)
        offered.append(_Offered(upload, reading.signature, describe(reading), stored.dump(reading.signature)))
    return offered


def _attempt(
    service: Service, request: EnrolRequest, meant: Writer | None, offered: list[_Offered], claim: Claim | None
) -> Enrolment:
    caller = request.caller
    with service.database.read() as connection:
        found = writers.find(connection, caller.tenant, request.writer_id)
        if earlier := guards.earlier_reply(connection, claim):
            return Enrolment.model_validate(earlier)
    # A deletion that overtook this request stands.
    if meant and (found is None or found.uid != meant.uid):
        raise not_found("writer", request.writer_id)
    writer = found or writers.draft(service.store, caller.tenant, request.writer_id)
    existing = listed(service, writer) if found else []
    given, new = _match_up(service, request, writer, existing, offered)
    asked = plans(sorted({sample.modality for sample in given}), request.model, request.options)
    candidates = {one.upload: Enrolled(sample, one.signature) for sample, one in new}
    vetted = vet(service, caller, found, request.label, candidates, given)

    files = {sample.file: one.data for sample, one in new}
    try:
        with vault.staged(service.store, writer, files) as keep, service.database.write() as connection:
            _lock(service, connection, caller, writer, is_new=found is None)
            guards.require_not_erased(connection, claim)
            keep(connection)
            queued = _commit(service, connection, request, writer, vetted, asked if request.train else [])
            now = {sample.id: sample for sample in samples.of_writer(connection, writer.uid)}
            shown = [_shown(now[sample.id], one, new) for sample, one in zip(given, offered, strict=True)]
            reply = Enrolment(
                writer_id=writer.name,
                samples=shown,
                jobs=views.job_list(service, connection, queued),
                consistency={sample.modality: vetted.consistency.get(sample.modality) for sample in given},
                promoted=[sample.id for sample in (*vetted.vouched, *vetted.following)],
                note=_note(shown),
            )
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
            about = {"name": one.upload.name, "digest": digest, "decoded_bytes": array_bytes(one.signature)}
            details = one.described.model_dump(mode="json") | about
            known[digest] = StoredSample(
                sample_id, writer.uid, one.signature.modality, request.label, details, time.time()
            )
            new.append((known[digest], one))
        if (label := views.sample(known[digest]).label) != request.label:
            raise Refusal(422, "label_conflict", f"{one.upload}: This is already enrolled with label={label}.")
        given.append(known[digest])
    return given, new


def _lock(service: Service, connection: Connection, caller: Caller, writer: Writer, *, is_new: bool) -> None:
    if is_new:
        writers.add(connection, writer)
    else:
        guards.require_attempts_left(service, caller, lock_unchanged(connection, writer))


def _commit(
    service: Service, connection: Connection, request: EnrolRequest, locked: Writer, vetted: Vetted, asked: list[Plan]
) -> list[Job]:
    """Store the samples, and give the trainings that will cover them."""
    caller = request.caller
    samples.add(connection, [*vetted.admitted, *(replace(sample, label="pending") for sample, _ in vetted.held)])
    for sample, verdict in vetted.held:
        plan = next((plan for plan in asked if plan.modality == sample.modality), None)
        admission.hold(connection, caller, locked, sample, verdict, plan)
    put_off = admission.promote(service, connection, caller, locked, vetted.vouched, vetted.following)
    changed = bool(vetted.admitted or vetted.vouched)
    if changed or vetted.held:
        writers.advance(connection, locked, gained_references=changed and request.label == "genuine")
    references = samples.count_references(connection, [locked.uid])[locked.uid]
    wanted = {(plan.modality, plan.model): plan for plan in (*put_off, *asked) if references[plan.modality]}
    queued = [
        (not changed and plan.covering_job(connection, locked)) or plan.request(service, connection, locked)
        for plan in wanted.values()
    ]
    what = {
        "samples": [sample.id for sample in vetted.admitted],
        "pending": [sample.id for sample, _ in vetted.held],
        "jobs": [job.id for job in queued],
    }
    audit.record(service.store, connection, caller, "enroll", locked.name, label=request.label, **what)
    return queued


def _shown(sample: StoredSample, offered: _Offered, new: list[tuple[StoredSample, _Offered]]) -> Sample:
    if any(offered is one for _, one in new):
        return views.sample(sample)
    warnings = [*offered.described.warnings, "This is a duplicate of an enrolled sample, and is kept once."]
    return views.sample(replace(sample, details=sample.details | {"warnings": warnings}))


def _note(shown: list[Sample]) -> str | None:
    if not (pending := dict.fromkeys(sample.id for sample in shown if sample.status == "pending")):
        return None
    return (
        f"Pending, because verification would not accept them: {', '.join(pending)}. Later references may bring them "
        'in. To approve one now, POST {"outcome": "genuine"} to /reviews/<its id> with a review or admin key.'
    )

"""Checking one signature against a writer."""

import base64
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
from sqlalchemy.exc import IntegrityError

from paraph import Verdict, Verifier, catalog
from paraph.errors import naming
from paraph.io import png
from paraph.io.options import ReadOptions
from paraph.io.samples import Sample
from paraph.training.checkpoint import Checkpoint
from paraph.types import Modality
from paraph.verification import decisions
from paraph.verification.comparison import flagged
from paraph.verification.fingerprints import fingerprint
from paraph_server import metrics
from paraph_server.operations import guards, trained, writers
from paraph_server.operations.comparing import compare
from paraph_server.operations.reading import Upload
from paraph_server.operations.recall import recall
from paraph_server.operations.writers import ChangedError
from paraph_server.schemas.verifications import Difference, Thresholds, Verification
from paraph_server.service import Service
from paraph_store import audit, fingerprints, replies, verifications
from paraph_store.audit import Caller
from paraph_store.replies import Claim
from paraph_store.tables import new_id
from paraph_store.writers import Writer


@dataclass(frozen=True)
class VerifyRequest:
    caller: Caller
    writer_id: str
    upload: Upload
    read_options: ReadOptions
    verifier: str
    operating_point: decisions.OperatingPoint
    picture: bool
    idempotency_key: str | None
    line: str


@dataclass(frozen=True)
class _Basis:
    verifier: Verifier
    reference_ids: list[str]
    checkpoint_id: str | None


def verify(service: Service, request: VerifyRequest) -> Verification:
    line = f"{request.line} {request.writer_id}"
    claim = guards.claim(service, request.caller, request.idempotency_key, line, [request.upload])
    return writers.retrying(lambda: _attempt(service, request, claim))


def _attempt(service: Service, request: VerifyRequest, claim: Claim | None) -> Verification:
    writer = writers.find(service, request.caller, request.writer_id)
    earlier = None
    if claim:
        with service.database.read() as connection:
            earlier = guards.earlier_reply(connection, claim)
    if earlier is None:
        guards.require_attempts_left(service, request.caller, writer)
    elif not request.picture:
        return Verification.model_validate(earlier)
    reading = request.upload.read(request.read_options)
    basis = _basis(service, request.caller, writer, reading.signature.modality, request.verifier)
    # The picture shows a reference, so it is drawn each time and never stored.
    picture = png.encode(np.asarray(basis.verifier.picture(reading))) if request.picture else None
    if earlier is None:
        result = _record(service, request, claim, writer, reading, basis)
    else:
        result = Verification.model_validate(earlier)
    if picture:
        writers.record_shown(service, request.caller, writer, [result.nearest], "picture")
        result.picture = base64.b64encode(picture).decode()
    return result


def _basis(service: Service, caller: Caller, writer: Writer, probe: Modality, verifier: str) -> _Basis:
    present = writers.require_modality(service, writer, None)
    entry = catalog.verifier(verifier, probe)
    stored = None
    if entry.learns_with and probe in present:
        stored = trained.latest(service, writer, probe, entry.learns_with)
        if stored is None and entry.needs_training:
            trained.await_training(service, caller, "enroll", writer, probe, entry.learns_with)

    def build(checkpoint: Checkpoint | None = None) -> _Basis:
        references = writers.signatures(service, writer, "genuine")
        ids, signatures = [one.sample.id for one in references], [one.signature for one in references]
        return _Basis(Verifier(signatures, verifier, checkpoint, probe), ids, stored.id if stored else None)

    use = ("basis", probe, verifier)
    return trained.loaded(service, writer, stored, use, build) if stored else service.cache.get(writer, use, build)


def _reply(request: VerifyRequest, basis: _Basis, reading: Sample, verdict: Verdict) -> Verification:
    return Verification(
        id=new_id(),
        writer_id=request.writer_id,
        decision=verdict.decision,
        score=verdict.score,
        threshold=verdict.thresholds.accept,
        thresholds=Thresholds(accept=verdict.thresholds.accept, review=verdict.thresholds.reject),
        operating_point=request.operating_point,
        flags=list(verdict.flags),
        model=request.verifier,
        checkpoint=basis.checkpoint_id,
        modality=reading.signature.modality,
        references=verdict.references,
        nearest=basis.reference_ids[verdict.nearest],
        differences=[Difference(aspect=one.aspect, size=one.size, text=one.text) for one in verdict.differences],
        notes=[note.text for note in verdict.notes],
        warnings=reading.warnings,
        picture=None,
        created_at=datetime.now(UTC),
    )


def _record(
    service: Service,
    request: VerifyRequest,
    claim: Claim | None,
    writer: Writer,
    reading: Sample,
    basis: _Basis,
) -> Verification:
    """Flag and store the result under the writer's lock, so that of two copies sent at once, one is a replay."""
    upright = basis.verifier.prepared(reading.modality).upright(reading.signature)
    probe, memory = fingerprint(upright), recall(service, writer)
    checked_up_to = memory.batch
    with naming(request.upload):
        verdict = flagged(compare(service, basis.verifier, reading, request.operating_point), memory.flags(probe))
    try:
        with service.database.write() as connection:
            locked = writers.lock(connection, writer)
            if earlier := guards.earlier_reply(connection, claim):
                return Verification.model_validate(earlier)
            guards.require_attempts_left(service, request.caller, locked)
            if locked.fingerprint_batches > checked_up_to:
                memory.catch_up(connection, locked)
                verdict = flagged(verdict, memory.flags(probe))
            result = _reply(request, basis, reading, verdict)
            if result.decision != "accept":
                guards.count_failure(service, connection, request.caller, locked)
            seen = "replay" in result.flags
            batch = None if seen else fingerprints.add(connection, locked, memory.cipher, "probe", [probe])
            stored = result.model_dump(mode="json")
            verifications.add(connection, writer.uid, stored)
            outcome = {"verification": result.id, "decision": result.decision, "flags": result.flags}
            audit.record(service.store, connection, request.caller, "verify", writer.name, **outcome)
            if claim:
                replies.add(connection, writer.uid, claim, stored)
    except IntegrityError:
        # A request about another writer has just used this Idempotency-Key.
        raise ChangedError from None
    if batch:
        memory.append(batch, "probe", [probe])
    metrics.VERIFICATIONS.labels(result.modality, result.decision).inc()
    for flag in result.flags:
        metrics.FLAGS.labels(flag).inc()
    return result

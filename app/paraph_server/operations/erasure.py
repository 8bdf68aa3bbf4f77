"""Deleting a writer or a sample, and handing over a writer's data."""

from collections.abc import Iterator

import orjson
from sqlalchemy import Connection

from paraph.io.writing import write
from paraph_server.errors import not_found
from paraph_server.operations import views, writers
from paraph_server.operations.synthesis import choose_encoding
from paraph_server.operations.training import Plan
from paraph_server.service import Service
from paraph_store import audit, checkpoints, jobs, replies, reviews, samples, vault, verifications
from paraph_store import writers as stored_writers
from paraph_store.audit import Caller
from paraph_store.errors import DamagedError
from paraph_store.jobs import Job
from paraph_store.samples import StoredSample
from paraph_store.writers import Writer

_MOST_EVENTS = 2**31 - 1


def delete_writer(service: Service, caller: Caller, name: str) -> None:
    """A running job finds its row gone at the next heartbeat, and can write nothing without it."""
    writer = writers.find(service, caller, name)
    with service.database.write() as connection:
        locked = writers.lock(connection, writer)
        replies.erase(connection, locked.uid)
        stored_writers.remove(connection, locked)
        vault.discard(connection, writer.uid, [vault.EVERYTHING])
        audit.record(service.store, connection, caller, "delete_writer", name)
    service.cache.drop(writer)
    vault.purge_now(service.store, writer.uid)


def delete_sample(service: Service, caller: Caller, name: str, sample_id: str) -> None:
    """Whatever was or is being trained on the sample is retired, and trained again without it."""
    writer = writers.find(service, caller, name)
    with service.database.write() as connection:
        locked = writers.lock(connection, writer)
        left = {sample.id: sample for sample in samples.of_writer(connection, writer.uid)}
        if (sample := left.pop(sample_id, None)) is None:
            raise not_found("sample", sample_id)
        trainable = any(other.modality == sample.modality and other.label == "genuine" for other in left.values())
        queued = [] if sample.label == "pending" else _retire(connection, locked, sample, retrain=trainable)
        reviews.remove(connection, sample.id)
        samples.remove(connection, sample)
        stored_writers.advance(connection, locked)
        audit.record(service.store, connection, caller, "delete_sample", name, sample=sample_id)
    service.cache.drop(writer)
    vault.purge_now(service.store, writer.uid)
    service.dispatcher.submit(queued)


def _retire(connection: Connection, locked: Writer, sample: StoredSample, *, retrain: bool) -> list[Job]:
    active = jobs.hold_active(connection, locked.uid, sample.modality)
    for job in active:
        if retrain:
            jobs.requeue(connection, job, resume_file=None, progress=0)
        else:
            jobs.end(connection, job, "cancelled")
    latest = {
        job.model: job for job in reversed(jobs.of_writer(connection, locked.uid)) if job.modality == sample.modality
    }
    # A training may have failed because of this very sample.
    wanted = {model: job.options for model, job in latest.items() if job.status == "failed"}
    for stored in checkpoints.of_writer(connection, locked.uid):
        if sample.id in stored.reference_ids + stored.forgery_ids:
            checkpoints.remove(connection, stored)
            wanted.setdefault(stored.model, stored.options)
    if not retrain:
        return []
    missing = wanted.keys() - {job.model for job in active}
    return active + [
        Plan(sample.modality, model, wanted[model]).enqueue(connection, locked) for model in sorted(missing)
    ]


def export(service: Service, caller: Caller, name: str) -> Iterator[list[tuple[str, bytes]]]:
    """Batches of named files: the records, each sample as it is held, and each checkpoint."""
    writer = writers.find(service, caller, name)
    with service.database.write() as connection:
        audit.record(service.store, connection, caller, "export", name)
    with service.database.read() as connection:
        results = verifications.of_writer(connection, writer.uid)
        reviewed = reviews.of_writer(connection, writer.uid)
        trainings = checkpoints.of_writer(connection, writer.uid)
    records = {
        "writer.json": views.writer(service, writer).model_dump(mode="json"),
        "verifications.json": results,
        "reviews.json": [views.review(item).model_dump(mode="json") for item in reviewed],
        "audit.json": audit.search(service.store, caller.tenant, name, None, _MOST_EVENTS),
    }
    yield [(file, orjson.dumps(record, option=orjson.OPT_INDENT_2)) for file, record in records.items()]
    for sample in writers.listed(service, writer):
        written = write(writers.read(service, writer, sample), choose_encoding(sample.modality, None))
        yield [(f"{sample.label}/{sample.id}.{written.extension}", written.data)]
    for stored in trainings:
        try:
            yield [(f"checkpoints/{stored.id}.safetensors", vault.read(service.store, writer, stored.file))]
        except DamagedError:
            yield [(f"checkpoints/{stored.id}.txt", b"This checkpoint is damaged, or was retired during the export.\n")]

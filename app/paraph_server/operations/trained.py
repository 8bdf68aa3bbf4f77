"""The checkpoint that serves a request, or the training that will make it."""

import logging
from collections.abc import Callable, Hashable
from typing import NoReturn, TypeVar

from paraph import Synthesizer, catalog
from paraph.training.checkpoint import Checkpoint
from paraph.types import Modality
from paraph_server.errors import Refusal, missing_scope, not_found
from paraph_server.operations import writers
from paraph_server.operations.training import Plan
from paraph_server.operations.writers import ChangedError
from paraph_server.service import Service
from paraph_store import audit, checkpoints, jobs, vault
from paraph_store.audit import Caller
from paraph_store.checkpoints import StoredCheckpoint
from paraph_store.errors import DamagedError
from paraph_store.jobs import ACTIVE, Job
from paraph_store.keys import Scope
from paraph_store.writers import Writer

Loaded = TypeVar("Loaded")

log = logging.getLogger(__name__)


class NotTrainedError(Exception):
    """The request can be served once this job has succeeded."""

    def __init__(self, job: Job) -> None:
        self.job = job


def _stored(service: Service, writer: Writer) -> list[StoredCheckpoint]:
    with service.database.read() as connection:
        return checkpoints.of_writer(connection, writer.uid)


def by_id(service: Service, writer: Writer, checkpoint_id: str) -> StoredCheckpoint:
    for checkpoint in _stored(service, writer):
        if checkpoint.id == checkpoint_id:
            return checkpoint
    raise not_found("checkpoint", checkpoint_id)


def latest(service: Service, writer: Writer, modality: Modality, model: str) -> StoredCheckpoint | None:
    return next((one for one in _stored(service, writer) if one.series == (modality, model)), None)


def usual_model(service: Service, writer: Writer, modality: Modality) -> str:
    """The default model, unless the writer has only been trained with others; then the latest of those."""
    names = [one.model for one in _stored(service, writer) if one.modality == modality]
    if catalog.DEFAULT_MODEL not in names:
        with service.database.read() as connection:
            history = [job for job in jobs.of_writer(connection, writer.uid) if job.modality == modality]
        names += [job.model for job in history if job.status in ACTIVE]
        names = names or [job.model for job in history]
    return names[0] if names and catalog.DEFAULT_MODEL not in names else catalog.DEFAULT_MODEL


def await_training(
    service: Service, caller: Caller, scope: Scope, writer: Writer, modality: Modality, model: str
) -> NoReturn:
    """For a model with no checkpoint: raise the job to wait for. If there is none, a key with `scope` queues it."""
    catalog.generator(model, modality)
    with service.database.write() as connection:
        locked = writers.lock(connection, writer)
        trained = {one.series for one in checkpoints.of_writer(connection, writer.uid)}
        if locked.revision != writer.revision or (modality, model) in trained:
            raise ChangedError
        history = [job for job in jobs.of_writer(connection, writer.uid) if job.series == (modality, model)]
        if active := [job for job in history if job.status in ACTIVE]:
            raise NotTrainedError(active[-1])
        fix = f"POST /writers/{writer.name}/train?model={model} starts"
        if history and history[0].status != "succeeded":
            last = history[0]
            outcome = f"failed: {last.error}" if last.status == "failed" else "was cancelled."
            raise Refusal(409, f"training_{last.status}", f"The training of model {model} {outcome} {fix} another.")
        if not caller.key.may(scope):
            raise missing_scope(scope, f"Model {model} is not trained for this writer. {fix} the training.")
        job = Plan(modality, model, history[0].options if history else {}).request(service, connection, locked)
        audit.record(service.store, connection, caller, "train", writer.name, jobs=[job.id])
    service.dispatcher.submit([job])
    raise NotTrainedError(job)


def loaded(
    service: Service, writer: Writer, stored: StoredCheckpoint, use: Hashable, build: Callable[[Checkpoint], Loaded]
) -> Loaded:
    """What `build` makes of the checkpoint, cached under `use`."""

    def load() -> Loaded:
        try:
            data = vault.read(service.store, writer, stored.file)
        except DamagedError:
            _replace(service, writer, stored)
            raise ChangedError from None
        return build(Checkpoint.from_bytes(data))

    return service.cache.get(writer, (use, stored.id), load)


def synthesizer(service: Service, writer: Writer, stored: StoredCheckpoint) -> Synthesizer:
    return loaded(service, writer, stored, "synthesizer", Synthesizer)


def _replace(service: Service, writer: Writer, damaged: StoredCheckpoint) -> None:
    """Retire the checkpoint and train it again. Meanwhile the one before it serves, if there is one."""
    with service.database.write() as connection:
        locked = writers.lock(connection, writer)
        series = [one.id for one in checkpoints.of_writer(connection, writer.uid) if one.series == damaged.series]
        if not checkpoints.remove(connection, damaged):
            return
        was_serving = series[0] == damaged.id
        queued = (
            [Plan(damaged.modality, damaged.model, damaged.options).enqueue(connection, locked)] if was_serving else []
        )
    log.error("A checkpoint is damaged, and has been retired", extra={"checkpoint": damaged.id})
    service.dispatcher.submit(queued)

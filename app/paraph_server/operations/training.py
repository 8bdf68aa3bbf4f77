"""Asking for trainings."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection

from paraph import catalog
from paraph.types import Modality
from paraph_server.errors import Refusal
from paraph_server.limits import MAX_QUEUED_JOBS_PER_WRITER
from paraph_server.operations import views, writers
from paraph_server.schemas.writers import Training
from paraph_server.service import Service
from paraph_store import audit, checkpoints, jobs, samples
from paraph_store.audit import Caller
from paraph_store.jobs import ACTIVE, Job
from paraph_store.writers import Writer


@dataclass(frozen=True)
class Plan:
    modality: Modality
    model: str
    options: dict[str, Any]

    def enqueue(self, connection: Connection, locked: Writer) -> Job:
        slow = catalog.generator(self.model, self.modality).slow
        return jobs.enqueue(connection, locked, self.modality, self.model, self.options, "slow" if slow else "quick")

    def request(self, service: Service, connection: Connection, locked: Writer) -> Job:
        """As `enqueue`, for a training that a caller asks for: it is refused if too many wait."""
        job, settings = self.enqueue(connection, locked), service.settings
        most = settings.queued_slow_jobs if job.lane == "slow" else settings.queued_jobs
        if jobs.count_queued(connection, locked.tenant, job.lane) > most:
            limit = f"A tenant may have {most:,} {job.lane} trainings waiting."
        elif sum(one.status == "queued" for one in jobs.of_writer(connection, locked.uid)) > MAX_QUEUED_JOBS_PER_WRITER:
            limit = f"A writer may have {MAX_QUEUED_JOBS_PER_WRITER} trainings waiting."
        else:
            return job
        detail = f"{limit} Wait, cancel some, or enrol with train=false."
        raise Refusal(429, "too_many_jobs", detail, retry_after=60 if job.lane == "slow" else 5)

    def covering_job(self, connection: Connection, locked: Writer) -> Job | None:
        """The latest job, if it has trained or will train just this, on the samples as they are."""
        history = (job for job in jobs.of_writer(connection, locked.uid) if job.series == (self.modality, self.model))
        if (job := next(history, None)) is None or job.options != self.options:
            return None
        given = samples.for_training(connection, locked.uid, self.modality)
        if job.started_at and any(one.created_at > job.started_at for one in given):
            return None
        serving = {one.id for one in checkpoints.of_writer(connection, locked.uid)}
        return job if job.status in ACTIVE or job.checkpoint_id in serving else None


def plans(modalities: Iterable[Modality], model: str, options: dict[str, object]) -> list[Plan]:
    """Refuses a model or option that does not suit one of the modalities."""
    parsed = {modality: catalog.generator(model, modality).parse_options(options) for modality in modalities}
    return [Plan(key, model, value.model_dump(mode="json", include=set(options))) for key, value in parsed.items()]


def retrain(
    service: Service, caller: Caller, name: str, modality: Modality | None, model: str, options: dict[str, object]
) -> Training:
    writer = writers.find(service, caller, name)
    present = writers.require_modality(service, writer, modality)
    suited = [entry.modality for entry in catalog.GENERATORS if entry.name == model and entry.modality in present]
    planned = plans(suited or present, model, options)
    with service.database.write() as connection:
        locked = writers.lock(connection, writer)
        queued = [plan.request(service, connection, locked) for plan in planned]
        audit.record(service.store, connection, caller, "train", name, jobs=[job.id for job in queued])
        reply = Training(writer_id=name, jobs=views.job_list(service, connection, queued))
    service.dispatcher.submit(queued)
    return reply

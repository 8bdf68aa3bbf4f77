"""Stored records as replies."""

from collections.abc import Sequence

from sqlalchemy import Connection

from paraph_server.schemas.checkpoints import Checkpoint
from paraph_server.schemas.jobs import Job
from paraph_server.schemas.reviews import Review
from paraph_server.schemas.samples import Sample
from paraph_server.schemas.writers import Writer
from paraph_server.service import Service
from paraph_store import checkpoints, jobs, presence, reviews, samples, writers

_JOBS_SHOWN = 20
_PENDING = "This is pending. It becomes a reference when a reviewer approves it, or when later references accept it."


def sample(stored: samples.StoredSample) -> Sample:
    shown = vars(stored) | stored.details
    if stored.label == "pending":
        shown |= {"label": "genuine", "status": "pending", "warnings": [*shown["warnings"], _PENDING]}
    return Sample.model_validate(shown)


def review(stored: reviews.StoredReview) -> Review:
    return Review.model_validate(vars(stored) | stored.details | {"writer_id": stored.writer_name})


def checkpoint(stored: checkpoints.StoredCheckpoint) -> Checkpoint:
    return Checkpoint.model_validate(vars(stored) | {"samples": stored.reference_ids})


def job_list(service: Service, connection: Connection, stored: Sequence[jobs.Job]) -> list[Job]:
    workers = presence.count(connection) if any(one.status == "queued" for one in stored) else None

    def note(one: jobs.Job) -> str | None:
        if workers is None or one.status != "queued":
            return None
        if service.dispatcher.broker_reachable is False:
            return "The broker is unreachable. The job is safe, and starts when the broker is back."
        if workers[one.lane]:
            return None
        if service.settings.broker_url:
            return "No worker is running to take this job. Start one with `paraph worker`."
        return "No worker is running to take this job. See PARAPH_WORKERS and PARAPH_SLOW_WORKERS."

    return [
        Job.model_validate(
            vars(one) | {"writer_id": one.writer_name, "checkpoint": one.checkpoint_id, "note": note(one)}
        )
        for one in stored
    ]


def job(service: Service, tenant: str, job_id: str) -> Job | None:
    with service.database.read() as connection:
        found = jobs.find(connection, tenant, job_id)
        return job_list(service, connection, [found])[0] if found else None


def writer(service: Service, stored: writers.Writer) -> Writer:
    with service.database.read() as connection:
        return Writer.model_validate(
            {
                "id": stored.name,
                "created_at": stored.created_at,
                "references": samples.count_references(connection, [stored.uid])[stored.uid],
                "samples": [sample(one) for one in samples.of_writer(connection, stored.uid)],
                "checkpoints": [checkpoint(one) for one in checkpoints.of_writer(connection, stored.uid)],
                "jobs": job_list(service, connection, jobs.of_writer(connection, stored.uid, _JOBS_SHOWN)),
            }
        )

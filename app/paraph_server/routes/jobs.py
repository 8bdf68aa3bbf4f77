from fastapi import APIRouter

from paraph_server.errors import Refusal, not_found
from paraph_server.http.access import AnyCaller, MayEnroll, TheService
from paraph_server.http.parameters import Id, IdCursor, Limit, WriterFilter, page_of
from paraph_server.http.problems import documented
from paraph_server.operations import views
from paraph_server.schemas.common import Page
from paraph_server.schemas.jobs import Job, JobStatus
from paraph_store import audit, jobs

router = APIRouter(prefix="/jobs", tags=["Jobs"])


@router.get("")
def list_jobs(
    caller: AnyCaller,
    service: TheService,
    writer_id: WriterFilter = None,
    status: JobStatus | None = None,
    limit: Limit = 50,
    cursor: IdCursor = None,
) -> Page[Job]:
    """Trainings, newest first. Finished ones are kept for 30 days."""
    with service.database.read() as connection:
        found = jobs.search(connection, caller.tenant, writer_id, status, cursor, limit + 1)
        return page_of(views.job_list(service, connection, found), limit, lambda job: job.id)


@router.get("/{job_id}")
def get_job(caller: AnyCaller, service: TheService, job_id: Id) -> Job:
    """A training's status and progress."""
    if (job := views.job(service, caller.tenant, job_id)) is None:
        raise not_found("job", job_id)
    return job


@router.post("/{job_id}/cancel", responses=documented(409))
def cancel_job(caller: MayEnroll, service: TheService, job_id: Id) -> Job:
    """Stop a queued or running training. The writer's earlier checkpoint goes on serving."""
    writer_id = get_job(caller, service, job_id).writer_id
    with service.database.write() as connection:
        if jobs.cancel(connection, job_id):
            audit.record(service.store, connection, caller, "cancel", writer_id, job=job_id)
    job = get_job(caller, service, job_id)
    if job.status != "cancelled":
        raise Refusal(409, "job_finished", f"The job has already {job.status}.")
    return job

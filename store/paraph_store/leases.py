"""Taking a job, keeping it and giving it up."""

import time

from sqlalchemy import ColumnElement, Connection, func, select, update

from paraph_store import jobs, tables
from paraph_store.jobs import Job, Lane

MAX_FAILURES = 3

_rows = tables.jobs


class LeaseLostError(Exception):
    """The job was cancelled, deleted or given to another worker. This attempt may write nothing more."""


def claim(connection: Connection, job_id: str, holder: str, seconds: float) -> Job | None:
    """None if the job is not waiting, as when a message arrives twice."""
    now = time.time()
    taken = connection.execute(
        update(_rows)
        .where(_rows.c.id == job_id, _rows.c.status == "queued")
        .values(
            status="running", holder=holder, lease_until=now + seconds, attempts=_rows.c.attempts + 1, started_at=now
        )
    )
    return jobs.where(connection, _rows.c.id == job_id)[0] if taken.rowcount else None


def _current(attempt: Job) -> ColumnElement[bool]:
    return (_rows.c.id == attempt.id) & (_rows.c.status == "running") & (_rows.c.attempts == attempt.attempts)


def hold(connection: Connection, attempt: Job) -> Job:
    """The job as it now is, locked, provided that this attempt is still the current one."""
    for job in jobs.hold(connection, _current(attempt)):
        return job
    raise LeaseLostError


def renew(connection: Connection, attempt: Job, seconds: float, progress: float, seconds_left: float | None) -> bool:
    values = {"lease_until": time.time() + seconds, "progress": progress, "seconds_left": seconds_left}
    return bool(connection.execute(update(_rows).where(_current(attempt)).values(values)).rowcount)


def fail(connection: Connection, job: Job, error: str, *, permanent: bool = False) -> None:
    """Count a failed attempt against a held job."""
    failures = job.failures + 1
    if permanent:
        jobs.end(connection, job, "failed", error=error, failures=failures)
    elif failures >= MAX_FAILURES:
        jobs.end(connection, job, "failed", error=f"{error} Gave up after {failures} attempts.", failures=failures)
    else:
        jobs.requeue(connection, job, error=error, failures=failures)


def held_by(connection: Connection, holder: str) -> list[Job]:
    return jobs.hold(connection, _rows.c.status == "running", _rows.c.holder == holder)


def _lapsed() -> ColumnElement[bool]:
    return (_rows.c.status == "running") & (_rows.c.lease_until < time.time())


def any_lapsed(connection: Connection) -> bool:
    return connection.scalar(select(_rows.c.id).where(_lapsed()).limit(1)) is not None


def expire(connection: Connection) -> list[Job]:
    lapsed = jobs.hold(connection, _lapsed())
    for job in lapsed:
        fail(connection, job, "The worker stopped responding.")
    return lapsed


def next_in_line(connection: Connection, lane: Lane) -> str | None:
    """Tenants take turns: first the one with the fewest jobs running, then the one that started a job longest ago."""
    queued = (
        select(_rows.c.tenant, func.min(_rows.c.id).label("oldest"))
        .where(_rows.c.status == "queued", _rows.c.lane == lane)
        .group_by(_rows.c.tenant)
        .subquery()
    )
    own = (_rows.c.tenant == queued.c.tenant, _rows.c.lane == lane)
    running = select(func.count()).where(*own, _rows.c.status == "running").scalar_subquery()
    last_start = select(func.max(_rows.c.started_at)).where(*own).scalar_subquery()
    in_turn = select(queued.c.oldest).order_by(running, func.coalesce(last_start, 0), queued.c.oldest)
    job_id: str | None = connection.scalar(in_turn.limit(1))
    return job_id

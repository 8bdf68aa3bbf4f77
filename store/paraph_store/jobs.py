"""The jobs table, which is the truth about every training. `paraph_store.leases` is the workers' side of it."""

import time
from dataclasses import dataclass
from typing import Any, Literal, get_args

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from paraph.types import Modality
from paraph_store import tables, vault
from paraph_store.writers import Writer

Lane = Literal["quick", "slow"]
Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]

LANES: tuple[Lane, ...] = get_args(Lane)
ACTIVE = ("queued", "running")

_KEPT_SECONDS = 30 * 24 * 3600

_rows = tables.jobs
_WITH_WRITER = select(_rows, tables.writers.c.name).join(tables.writers)


@dataclass(frozen=True)
class Job:
    """`attempts` counts the starts, and only the current one may write. `failures` counts those that went wrong."""

    id: str
    writer_uid: str
    tenant: str
    modality: Modality
    model: str
    options: dict[str, Any]
    lane: Lane
    status: Status
    progress: float
    seconds_left: float | None
    attempts: int
    failures: int
    holder: str | None
    lease_until: float | None
    resume_file: str | None
    checkpoint_id: str | None
    error: str | None
    created_at: float
    started_at: float | None
    finished_at: float | None
    writer_name: str

    @property
    def series(self) -> tuple[Modality, str]:
        return self.modality, self.model


def where(connection: Connection, *conditions: ColumnElement[bool], limit: int | None = None) -> list[Job]:
    """Newest first."""
    query = _WITH_WRITER.where(*conditions).order_by(_rows.c.id.desc()).limit(limit)
    return [Job(*row) for row in connection.execute(query)]


def hold(connection: Connection, *conditions: ColumnElement[bool]) -> list[Job]:
    """As `where`, with the rows locked until the transaction ends."""
    query = _WITH_WRITER.where(*conditions).order_by(_rows.c.id.desc()).with_for_update(of=_rows)
    return [Job(*row) for row in connection.execute(query)]


def find(connection: Connection, tenant: str, job_id: str) -> Job | None:
    return next(iter(where(connection, _rows.c.id == job_id, _rows.c.tenant == tenant)), None)


def of_writer(connection: Connection, writer_uid: str, limit: int | None = None) -> list[Job]:
    return where(connection, _rows.c.writer_uid == writer_uid, limit=limit)


def search(
    connection: Connection, tenant: str, writer: str | None, status: Status | None, before: str | None, limit: int
) -> list[Job]:
    # Given both tenant columns, SQLite would scan all the tenant's jobs for one writer's.
    by_writer = [tables.writers.c.tenant == tenant, tables.writers.c.name == writer]
    conditions = by_writer if writer else [_rows.c.tenant == tenant]
    if status:
        conditions.append(_rows.c.status == status)
    if before:
        conditions.append(_rows.c.id < before)
    return where(connection, *conditions, limit=limit)


def enqueue(
    connection: Connection, writer: Writer, modality: Modality, model: str, options: dict[str, Any], lane: Lane
) -> Job:
    """The locked writer's new job, or the same one if it is next in line: a job reads the samples when it starts."""
    series = (_rows.c.writer_uid == writer.uid, _rows.c.modality == modality, _rows.c.model == model)
    for latest in where(connection, *series, limit=1):
        if latest.options == options and hold(connection, _rows.c.id == latest.id, _rows.c.status == "queued"):
            return latest
    job_id = tables.new_id()
    values = {"id": job_id, "writer_uid": writer.uid, "tenant": writer.tenant, "modality": modality, "model": model}
    start = {"status": "queued", "progress": 0, "attempts": 0, "failures": 0, "created_at": time.time()}
    connection.execute(insert(_rows), {**values, **start, "options": options, "lane": lane})
    return where(connection, _rows.c.id == job_id)[0]


def change(connection: Connection, job: Job, **values: object) -> None:
    """Update a held job. A saved state that this replaces is discarded."""
    if job.resume_file and "resume_file" in values:
        vault.discard(connection, job.writer_uid, [job.resume_file])
    connection.execute(update(_rows).where(_rows.c.id == job.id).values(values))


def requeue(connection: Connection, job: Job, **values: object) -> None:
    change(connection, job, status="queued", holder=None, lease_until=None, seconds_left=None, **values)


def end(connection: Connection, job: Job, status: Status, **values: object) -> None:
    unheld = {"holder": None, "lease_until": None, "seconds_left": None, "resume_file": None}
    change(connection, job, status=status, finished_at=time.time(), **unheld, **values)


def cancel(connection: Connection, job_id: str) -> bool:
    """False if the job had ended already."""
    for job in hold(connection, _rows.c.id == job_id, _rows.c.status.in_(ACTIVE)):
        end(connection, job, "cancelled")
        return True
    return False


def hold_active(connection: Connection, writer_uid: str, modality: Modality) -> list[Job]:
    return hold(connection, _rows.c.writer_uid == writer_uid, _rows.c.modality == modality, _rows.c.status.in_(ACTIVE))


def count_queued(connection: Connection, tenant: str, lane: Lane) -> int:
    query = select(func.count()).where(_rows.c.status == "queued", _rows.c.lane == lane, _rows.c.tenant == tenant)
    return connection.execute(query).scalar_one()


def count_active(connection: Connection) -> dict[tuple[Lane, str], int]:
    """By lane and status."""
    query = select(_rows.c.lane, _rows.c.status, func.count()).where(_rows.c.status.in_(ACTIVE))
    counts = {(lane, status): 0 for lane in LANES for status in ACTIVE}
    for lane, status, count in connection.execute(query.group_by(_rows.c.status, _rows.c.lane)):
        counts[lane, status] = count
    return counts


def forget_old(connection: Connection) -> None:
    connection.execute(delete(_rows).where(_rows.c.finished_at < time.time() - _KEPT_SECONDS))

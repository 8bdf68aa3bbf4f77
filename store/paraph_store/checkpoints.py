"""Trained models. Change them only while holding the writer's lock."""

from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import Connection, delete, insert, select

from paraph.types import Modality
from paraph_store import tables, vault

_rows = tables.checkpoints


@dataclass(frozen=True)
class StoredCheckpoint:
    id: str
    writer_uid: str
    modality: Modality
    model: str
    options: dict[str, Any]
    reference_ids: list[str]
    forgery_ids: list[str]
    job_id: str
    size: int
    created_at: float

    @property
    def series(self) -> tuple[Modality, str]:
        """Checkpoints of one series replace each other."""
        return self.modality, self.model

    @property
    def file(self) -> str:
        return f"checkpoint-{self.id}"


def of_writer(connection: Connection, writer_uid: str) -> list[StoredCheckpoint]:
    """The latest job's first, so that an older job that finishes late does not displace it."""
    query = select(_rows).where(_rows.c.writer_uid == writer_uid).order_by(_rows.c.job_id.desc())
    return [StoredCheckpoint(*row) for row in connection.execute(query)]


def add(connection: Connection, checkpoint: StoredCheckpoint, kept: int) -> None:
    """Also prunes all but the latest `kept` of this model and modality."""
    connection.execute(insert(_rows), asdict(checkpoint))
    series = [other for other in of_writer(connection, checkpoint.writer_uid) if other.series == checkpoint.series]
    for old in series[kept:]:
        remove(connection, old)


def remove(connection: Connection, checkpoint: StoredCheckpoint) -> bool:
    """False if it had gone already."""
    if not connection.execute(delete(_rows).where(_rows.c.id == checkpoint.id)).rowcount:
        return False
    vault.discard(connection, checkpoint.writer_uid, [checkpoint.file])
    return True

"""What waits for a person's say, and what was said. Change an item only while holding its writer's lock."""

import time
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from paraph.types import Kind
from paraph_store import tables
from paraph_store.writers import Writer

_rows = tables.reviews
_WAITING = _rows.c.outcome.is_(None)


@dataclass(frozen=True)
class StoredReview:
    """An enrolment's `id` is its sample's. `settled_by` is a key's id, or None if the references came to accept it."""

    id: str
    writer_uid: str
    tenant: str
    kind: Literal["enrolment"]
    details: dict[str, Any]
    created_at: float
    outcome: Kind | None
    settled_by: str | None
    settled_at: float | None
    writer_name: str


def add_enrolment(connection: Connection, writer: Writer, sample_id: str, details: dict[str, Any]) -> None:
    whose = {"writer_uid": writer.uid, "tenant": writer.tenant}
    what = {"id": sample_id, "kind": "enrolment", "details": details, "created_at": time.time()}
    connection.execute(insert(_rows), whose | what)


def find(connection: Connection, tenant: str, review_id: str) -> StoredReview | None:
    return next(iter(_where(connection, _rows.c.tenant == tenant, _rows.c.id == review_id)), None)


def waiting(
    connection: Connection, tenant: str, writer: str | None, after: str | None = None, limit: int | None = None
) -> list[StoredReview]:
    conditions = [_rows.c.tenant == tenant, _WAITING]
    if writer:
        conditions += [tables.writers.c.tenant == tenant, tables.writers.c.name == writer]
    if after:
        conditions.append(_rows.c.id > after)
    return _where(connection, *conditions, limit=limit)


def of_writer(connection: Connection, writer_uid: str) -> list[StoredReview]:
    return _where(connection, _rows.c.writer_uid == writer_uid)


def settle(connection: Connection, review_id: str, outcome: Kind, key_id: str | None) -> None:
    values = {"outcome": outcome, "settled_by": key_id, "settled_at": time.time()}
    connection.execute(update(_rows).where(_rows.c.id == review_id).values(values))


def remove(connection: Connection, review_id: str) -> None:
    connection.execute(delete(_rows).where(_rows.c.id == review_id))


def _where(connection: Connection, *conditions: ColumnElement[bool], limit: int | None = None) -> list[StoredReview]:
    """Oldest first."""
    query = select(_rows, tables.writers.c.name).join(tables.writers).where(*conditions)
    return [StoredReview(*row) for row in connection.execute(query.order_by(_rows.c.id).limit(limit))]

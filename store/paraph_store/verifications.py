"""The results of verifications. The probes themselves are not kept."""

from typing import Any

from sqlalchemy import Connection, insert, select

from paraph_store.tables import verifications, writers

_INSERT = insert(verifications)


def add(connection: Connection, writer_uid: str, result: dict[str, Any]) -> None:
    connection.execute(_INSERT, {"id": result["id"], "writer_uid": writer_uid, "result": result})


def find(connection: Connection, tenant: str, verification_id: str) -> dict[str, Any] | None:
    query = select(verifications.c.result).join(writers)
    row = connection.execute(query.where(verifications.c.id == verification_id, writers.c.tenant == tenant)).first()
    return row.result if row else None


def of_writer(connection: Connection, writer_uid: str) -> list[dict[str, Any]]:
    query = select(verifications.c.result).where(verifications.c.writer_uid == writer_uid)
    return list(connection.scalars(query.order_by(verifications.c.id)))

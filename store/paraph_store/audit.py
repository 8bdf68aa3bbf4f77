"""Who did what. Events outlive the writer, so the writer's id is encrypted, and they hold no biometrics."""

import time
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, func, insert, select, update

from paraph_store.core import Store
from paraph_store.encryption import Cipher
from paraph_store.keys import Key
from paraph_store.tables import audit

_INSERT = insert(audit)


@dataclass(frozen=True)
class Caller:
    key: Key
    request_id: str

    @property
    def tenant(self) -> str:
        return self.key.tenant


@dataclass(frozen=True)
class Event:
    id: int
    at: float
    key_id: str
    request_id: str
    action: str
    writer_id: str
    detail: dict[str, Any]


def record(store: Store, connection: Connection, caller: Caller, action: str, writer: str, **detail: object) -> None:
    who = {"at": time.time(), "tenant": caller.tenant, "key_id": caller.key.id, "request_id": caller.request_id}
    whom = _sealed_name(store.cipher, caller.tenant, writer)
    connection.execute(_INSERT, {**who, **whom, "action": action, "detail": detail})


def search(store: Store, tenant: str, writer: str | None, before: int | None, limit: int) -> list[Event]:
    """Newest first."""
    query = select(audit).order_by(audit.c.id.desc()).limit(limit)
    if writer:
        query = query.where(audit.c.writer_digest == store.cipher.digest(tenant, writer))
    else:
        query = query.where(audit.c.tenant == tenant)
    if before is not None:
        query = query.where(audit.c.id < before)
    with store.database.read() as connection:
        rows = connection.execute(query).all()
        store.database.require_unchanged(connection)
    names = (_name(store.cipher, row.writer_digest, row.sealed_writer) for row in rows)
    return [
        Event(row.id, row.at, row.key_id, row.request_id, row.action, name, row.detail)
        for row, name in zip(rows, names, strict=True)
    ]


def reseal(connection: Connection, old: Cipher, new: Cipher) -> None:
    one_of_each = select(func.min(audit.c.id)).group_by(audit.c.writer_digest)
    query = select(audit.c.tenant, audit.c.writer_digest, audit.c.sealed_writer).where(audit.c.id.in_(one_of_each))
    for tenant, digest, sealed in connection.execute(query).all():
        whom = _sealed_name(new, tenant, _name(old, digest, sealed))
        connection.execute(update(audit).where(audit.c.writer_digest == digest).values(whom))


def _sealed_name(cipher: Cipher, tenant: str, writer: str) -> dict[str, str | bytes]:
    digest = cipher.digest(tenant, writer)
    return {"writer_digest": digest, "sealed_writer": cipher.derive(digest).seal(writer.encode(), "audit")}


def _name(cipher: Cipher, digest: str, sealed: bytes) -> str:
    return cipher.derive(digest).open(sealed, "audit").decode()

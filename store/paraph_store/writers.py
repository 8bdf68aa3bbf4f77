"""Writers. Each has a key of its own, so deleting the row leaves every copy of its files unreadable."""

import secrets
import time
from dataclasses import asdict, dataclass

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from paraph_store import tables
from paraph_store.core import Store
from paraph_store.encryption import Cipher
from paraph_store.errors import DamagedError

_rows = tables.writers
_BY_NAME = select(_rows).where(_rows.c.tenant == bindparam("tenant"), _rows.c.name == bindparam("name"))
_LOCKED = select(_rows).where(_rows.c.uid == bindparam("uid")).with_for_update(key_share=True)


@dataclass(frozen=True)
class Writer:
    """`name` is the caller's id for the writer. `uid` is never reused, even when a deleted name is enrolled again.

    `revision` counts the changes to the samples, so whatever is cached under one is never out of date.
    `had_references` stays true when the last one is deleted, so that the writer is not then anyone's to take.
    """

    uid: str
    tenant: str
    name: str
    sealed_key: bytes
    revision: int
    fingerprint_batches: int
    failed_at: list[float]
    created_at: float
    had_references: bool = False


def draft(store: Store, tenant: str, name: str) -> Writer:
    """A writer that is not stored yet."""
    uid = tables.new_id()
    return Writer(uid, tenant, name, store.cipher.seal(secrets.token_bytes(32), uid), 0, 0, [], time.time())


def cipher(store: Store, writer: Writer) -> Cipher:
    try:
        return Cipher(store.cipher.open(writer.sealed_key, writer.uid))
    except DamagedError:
        with store.database.read() as connection:
            store.database.require_unchanged(connection)
        raise


def reseal(connection: Connection, old: Cipher, new: Cipher) -> None:
    for uid, sealed in connection.execute(select(_rows.c.uid, _rows.c.sealed_key)).all():
        connection.execute(
            update(_rows).where(_rows.c.uid == uid).values(sealed_key=new.seal(old.open(sealed, uid), uid))
        )


def add(connection: Connection, writer: Writer) -> None:
    connection.execute(insert(_rows), asdict(writer))


def find(connection: Connection, tenant: str, name: str) -> Writer | None:
    row = connection.execute(_BY_NAME, {"tenant": tenant, "name": name}).first()
    return Writer(*row) if row else None


def get(connection: Connection, uid: str) -> Writer | None:
    row = connection.execute(select(_rows).where(_rows.c.uid == uid)).first()
    return Writer(*row) if row else None


def lock(connection: Connection, uid: str) -> Writer | None:
    """The writer as it now is, held until the transaction ends. None if it has been deleted."""
    row = connection.execute(_LOCKED, {"uid": uid}).first()
    return Writer(*row) if row else None


def search(connection: Connection, tenant: str, text: str | None, after: str | None, limit: int) -> list[Writer]:
    query = select(_rows).where(_rows.c.tenant == tenant).order_by(_rows.c.name).limit(limit)
    if text:
        query = query.where(_rows.c.name.icontains(text, autoescape=True))
    if after:
        query = query.where(_rows.c.name > after)
    return [Writer(*row) for row in connection.execute(query)]


def revisions(connection: Connection, uids: list[str]) -> set[tuple[str, int]]:
    query = select(_rows.c.uid, _rows.c.revision).where(_rows.c.uid.in_(uids))
    return {(uid, revision) for uid, revision in connection.execute(query)}


def advance(connection: Connection, writer: Writer, *, gained_references: bool = False) -> None:
    """Record that the locked writer's samples have changed."""
    values = {"revision": writer.revision + 1, "had_references": writer.had_references or gained_references}
    connection.execute(update(_rows).where(_rows.c.uid == writer.uid).values(values))


def set_failures(connection: Connection, writer: Writer, failed_at: list[float]) -> None:
    connection.execute(update(_rows).where(_rows.c.uid == writer.uid).values(failed_at=failed_at))


def remove(connection: Connection, writer: Writer) -> None:
    """Every row that belongs to the writer goes too."""
    connection.execute(delete(_rows).where(_rows.c.uid == writer.uid))

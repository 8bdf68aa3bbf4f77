"""Replies kept for a day under their `Idempotency-Key`, so that a retry changes nothing."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, delete, insert, literal, select, update

from paraph_store.core import Store
from paraph_store.encryption import Cipher, keyed_digest
from paraph_store.tables import erased_replies, replies

_KEPT_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Claim:
    """Digests of the caller's key, and of the request that it came with."""

    slot: str
    request: str


def claim(store: Store, tenant: str, key: str, request: str, files: Iterable[bytes]) -> Claim:
    """A rotation cannot undo a stored digest, so it digests it again, and this takes the same steps."""
    first, *later = store.digest_keys
    digests = (
        keyed_digest(first, tenant, key),
        keyed_digest(first, request, *(keyed_digest(first, data) for data in files)),
    )
    for digest_key in later:
        digests = keyed_digest(digest_key, digests[0]), keyed_digest(digest_key, digests[1])
    return Claim(*digests)


def digest_again(connection: Connection, new: Cipher) -> None:
    for slot, request in connection.execute(select(replies.c.slot, replies.c.request)).all():
        values = {"slot": new.digest(slot), "request": new.digest(request)}
        connection.execute(update(replies).where(replies.c.slot == slot).values(values))
    for slot in connection.scalars(select(erased_replies.c.slot)).all():
        connection.execute(update(erased_replies).where(erased_replies.c.slot == slot).values(slot=new.digest(slot)))


def find(connection: Connection, slot: str) -> tuple[str, dict[str, Any]] | None:
    """The request's digest and the reply."""
    row = connection.execute(select(replies.c.request, replies.c.reply).where(replies.c.slot == slot)).first()
    return (row.request, row.reply) if row else None


def add(connection: Connection, writer_uid: str, claim: Claim, reply: dict[str, Any]) -> None:
    values = {"slot": claim.slot, "writer_uid": writer_uid, "request": claim.request, "reply": reply}
    connection.execute(insert(replies), values | {"created_at": time.time()})


def erase(connection: Connection, writer_uid: str) -> None:
    """Before the writer's replies go, note their keys, so that a late retry cannot bring the writer back."""
    slots = select(replies.c.slot).where(replies.c.writer_uid == writer_uid)
    connection.execute(delete(erased_replies).where(erased_replies.c.slot.in_(slots)))
    connection.execute(
        insert(erased_replies).from_select(list(erased_replies.c), slots.add_columns(literal(time.time())))
    )


def is_erased(connection: Connection, slot: str) -> bool:
    return connection.scalar(select(erased_replies.c.slot).where(erased_replies.c.slot == slot)) is not None


def forget_old(connection: Connection) -> None:
    since = time.time() - _KEPT_SECONDS
    connection.execute(delete(replies).where(replies.c.created_at < since))
    connection.execute(delete(erased_replies).where(erased_replies.c.erased_at < since))

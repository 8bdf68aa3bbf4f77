"""Replies kept for a day under their `Idempotency-Key`, so that a retry changes nothing."""

import time
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, delete, insert, select

from paraph_store.tables import replies

_KEPT_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Claim:
    """Digests of the caller's key, and of the request that it came with."""

    slot: str
    request: str


def find(connection: Connection, slot: str) -> tuple[str, dict[str, Any]] | None:
    """The request's digest and the reply."""
    row = connection.execute(select(replies.c.request, replies.c.reply).where(replies.c.slot == slot)).first()
    return (row.request, row.reply) if row else None


def add(connection: Connection, writer_uid: str, claim: Claim, reply: dict[str, Any]) -> None:
    values = {"slot": claim.slot, "writer_uid": writer_uid, "request": claim.request, "reply": reply}
    connection.execute(insert(replies), values | {"created_at": time.time()})


def forget_old(connection: Connection) -> None:
    connection.execute(delete(replies).where(replies.c.created_at < time.time() - _KEPT_SECONDS))

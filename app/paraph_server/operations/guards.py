"""Retries that must change nothing, and attempts that must not go on for ever."""

import time
from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection

from paraph_server.errors import Refusal
from paraph_server.operations.reading import Upload
from paraph_server.service import Service
from paraph_store import replies, writers
from paraph_store.audit import Caller
from paraph_store.replies import Claim
from paraph_store.writers import Writer


def claim(service: Service, caller: Caller, key: str | None, request: str, uploads: Iterable[Upload]) -> Claim | None:
    """`request` is all that the request says apart from its files."""
    if not key:
        return None
    return replies.claim(service.store, caller.tenant, key, request, (upload.data() for upload in uploads))


def earlier_reply(connection: Connection, claimed: Claim | None) -> dict[str, Any] | None:
    if claimed is None or (found := replies.find(connection, claimed.slot)) is None:
        return None
    request, reply = found
    if request != claimed.request:
        raise Refusal(422, "idempotency_key_reused", "This Idempotency-Key was used for a different request.")
    return reply


def require_not_erased(connection: Connection, claimed: Claim | None) -> None:
    if claimed and replies.is_erased(connection, claimed.slot):
        detail = "This Idempotency-Key was used for a writer who has since been deleted. To enrol anew, use another."
        raise Refusal(409, "writer_erased", detail)


def require_attempts_left(service: Service, caller: Caller, writer: Writer) -> None:
    """Scores guide a forger, so failures are limited for each writer, across keys."""
    if caller.key.may("admin"):
        return
    settings, recent = service.settings, _recent_failures(service, writer)
    if len(recent) >= settings.failed_verifications:
        wait = recent[-settings.failed_verifications] + settings.failure_window_seconds - time.time()
        detail = f"Too many signatures have failed to match writer {writer.name!r}. Try again later."
        raise Refusal(429, "too_many_failures", detail, retry_after=wait)


def count_failure(service: Service, connection: Connection, caller: Caller, locked: Writer) -> None:
    if not caller.key.may("admin"):
        writers.set_failures(connection, locked, [*_recent_failures(service, locked), time.time()])


def _recent_failures(service: Service, writer: Writer) -> list[float]:
    since = time.time() - service.settings.failure_window_seconds
    return [moment for moment in writer.failed_at if moment > since]

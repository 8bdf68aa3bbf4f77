"""Reading a request's body, within the bytes and the time that it may take."""

import time
from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack

from anyio import move_on_after
from fastapi import Request

from paraph_server.errors import Refusal
from paraph_server.limits import MAX_BODY_BYTES
from paraph_server.sharing import Budget
from paraph_store.audit import Caller

_UNCOUNTED_BYTES = 2**18
_SILENCE_SECONDS = 30.0
_SLOWEST_BYTES_A_SECOND = 5_000


def has_body(request: Request) -> bool:
    return int(request.headers.get("content-length", 0)) > 0 or "transfer-encoding" in request.headers


async def chunks(request: Request, caller: Caller, budget: Budget, held: AsyncExitStack) -> AsyncGenerator[bytes, None]:
    """A large body stays unread until the budget has room, which it then keeps until `held` closes.

    FastAPI's own limit answers in plain text, and ahead of authentication.
    """
    stated, size = int(request.headers.get("content-length", 0)), 0
    _require_fitting(stated)
    async for chunk in _without_stalling(request.stream()):
        if size <= _UNCOUNTED_BYTES < size + len(chunk):
            await held.enter_async_context(budget.hold(caller, stated or MAX_BODY_BYTES))
        _require_fitting(size := size + len(chunk))
        yield chunk


async def _without_stalling(stream: AsyncGenerator[bytes, None]) -> AsyncGenerator[bytes, None]:
    """Otherwise a sender that has vanished, or that trickles, would keep its part of the budget for ever."""
    patience = _SILENCE_SECONDS
    while True:
        started = time.monotonic()
        with move_on_after(patience) as waiting:
            chunk = await anext(stream, None)
        if waiting.cancelled_caught:
            raise Refusal(408, "body_too_slow", "The body stopped arriving, or came too slowly.")
        if chunk is None:
            return
        earned = len(chunk) / _SLOWEST_BYTES_A_SECOND - (time.monotonic() - started)
        patience = min(patience + earned, _SILENCE_SECONDS)
        yield chunk


def _require_fitting(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise Refusal(413, "too_many_bytes", f"A request may hold {MAX_BODY_BYTES >> 20} MiB.")

"""Dividing one process between tenants, so that none can take all of anything. For use on the event loop only."""

from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import TypeVar, TypeVarTuple

from anyio import CapacityLimiter, Event, to_thread

from paraph_server.errors import Refusal
from paraph_store.audit import Caller

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")


class Threads:
    """Runs blocking work off the event loop: `each` pieces at a time for one tenant, and twice that for all."""

    def __init__(self, each: int) -> None:
        self._own: defaultdict[str, CapacityLimiter] = defaultdict(lambda: CapacityLimiter(each))
        self._all = CapacityLimiter(2 * each)

    async def __call__(self, caller: Caller, work: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        async with self._own[caller.tenant]:
            return await to_thread.run_sync(work, *arguments, limiter=self._all)


class Budget:
    """Bytes that requests may hold at once: `each` for one tenant, and half as much again for all."""

    def __init__(self, each: int) -> None:
        self._each, self._all = each, each + each // 2
        self._held: Counter[str] = Counter()
        self._freed = Event()

    @asynccontextmanager
    async def hold(self, caller: Caller, size: int) -> AsyncIterator[None]:
        """Waits for room. Whatever fits goes ahead, so a small request does not queue behind a large one."""
        while self._held[caller.tenant] + size > self._each or self._held.total() + size > self._all:
            await self._freed.wait()
        self._held[caller.tenant] += size
        try:
            yield
        finally:
            self._held[caller.tenant] -= size
            self._freed.set()
            self._freed = Event()


class InProgress:
    """Bounds what waits for the threads and the budget."""

    def __init__(self, each: int) -> None:
        self._each = each
        self._counts: Counter[str] = Counter()

    @contextmanager
    def count(self, caller: Caller) -> Iterator[None]:
        if self._counts[caller.tenant] >= self._each:
            detail = f"A tenant may have {self._each} requests in progress at once."
            raise Refusal(429, "too_many_requests", detail, retry_after=1)
        self._counts[caller.tenant] += 1
        try:
            yield
        finally:
            self._counts[caller.tenant] -= 1

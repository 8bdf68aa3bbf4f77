"""Everything that one API process holds."""

import gc
import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from anyio import CapacityLimiter, to_thread

from paraph.cores import usable_cores
from paraph_server.cache import WriterCache
from paraph_server.http.throttle import Throttle
from paraph_server.warm_up import warm_up
from paraph_store import keys
from paraph_store.core import Store
from paraph_workers.dispatch import dispatcher
from paraph_workers.periodic import Periodic
from paraph_workers.sweeper import Sweeper

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

log = logging.getLogger(__name__)


class Threads:
    """Runs blocking work off the event loop, so much at a time."""

    def __init__(self, count: int) -> None:
        self._limiter = CapacityLimiter(count)

    async def __call__(self, work: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        return await to_thread.run_sync(work, *arguments, limiter=self._limiter)


class Service:
    def __init__(self, store: Store) -> None:
        self.store, self.database, self.settings = store, store.database, store.settings
        self.cache = WriterCache(self.settings.cache_megabytes)
        self.throttle = Throttle(self.settings.requests_per_minute)
        self.environment_key = _environment_key(store)
        self.dispatcher = dispatcher(store)
        cores = min(usable_cores(), 8)
        self.drawing = ThreadPoolExecutor(cores, thread_name_prefix="drawing")
        # More threads would only fight the event loop for the GIL. Separate limits, so that no kind starves another.
        self.check = Threads(cores + 1)
        self.enrolling = Threads(cores)
        self.bulk = Threads(cores)
        self._chores = (
            Sweeper(store, self.dispatcher.wake),
            Periodic("eviction", lambda: self.cache.drop_stale(self.database), self.settings.sweep_seconds),
        )

    def start(self) -> None:
        threading.Thread(target=_prepare_process, name="warm-up", daemon=True).start()
        self.dispatcher.start()
        for chore in self._chores:
            chore.start()

    def stop(self) -> None:
        for chore in self._chores:
            chore.stop()
        self.dispatcher.stop()
        self.drawing.shutdown(cancel_futures=True)
        self.database.engine.dispose()
        log.info("Stopped")


def _prepare_process() -> None:
    warm_up()
    # Otherwise each full collection walks all the libraries' objects, while every request waits.
    gc.collect()
    gc.freeze()


def _environment_key(store: Store) -> bytes | None:
    """Clients read PARAPH_API_KEY too, so a stored key found there keeps its own tenant, scopes and revocation."""
    if store.settings.api_key is None:
        return None
    secret = store.settings.api_key.get_secret_value()
    with store.database.read() as connection:
        return None if keys.is_stored(connection, secret) else secret.encode()

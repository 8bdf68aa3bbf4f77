"""Everything that one API process holds."""

import gc
import logging
import threading
from concurrent.futures import ThreadPoolExecutor

from paraph.cores import usable_cores
from paraph_server.cache import WriterCache
from paraph_server.http.throttle import Throttle
from paraph_server.limits import MAX_BODY_BYTES, MAX_REQUESTS_IN_PROGRESS
from paraph_server.sharing import Budget, InProgress, Threads
from paraph_server.warm_up import warm_up
from paraph_store import keys, storage
from paraph_store.core import Store
from paraph_store.errors import OUTAGES
from paraph_workers.dispatch import dispatcher
from paraph_workers.periodic import Periodic
from paraph_workers.sweeper import Sweeper

log = logging.getLogger(__name__)


class Service:
    def __init__(self, store: Store) -> None:
        self.store, self.database, self.settings = store, store.database, store.settings
        self.cache = WriterCache(self.settings.cache_megabytes)
        self.throttle = Throttle(self.settings.requests_per_minute, "This key may make {:,} requests a minute.")
        self.wrong_keys = Throttle(self.settings.wrong_keys_per_minute, "An address may try {:,} wrong keys a minute.")
        self.in_progress = InProgress(MAX_REQUESTS_IN_PROGRESS)
        self.bodies = Budget(MAX_BODY_BYTES)
        self.environment_key = _environment_key(store)
        self.dispatcher = dispatcher(store)
        cores = min(usable_cores(), 8)
        self.drawing = ThreadPoolExecutor(cores, thread_name_prefix="drawing")
        # More threads would only fight the event loop for the GIL. Separate limits, so that no kind starves another.
        self.check = Threads(cores + 1)
        self.enrolling = Threads(cores)
        self.bulk = Threads(cores)
        self.inspecting = Threads(1)
        self.parsing = Threads(1)
        self._chores = (
            Sweeper(store, self.dispatcher.wake),
            Periodic("eviction", lambda: self.cache.drop_stale(self.database), self.settings.sweep_seconds),
        )

    def start(self) -> None:
        threading.Thread(target=_prepare_process, name="warm-up", daemon=True).start()
        _claim_unused_storage(self.store)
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


def _claim_unused_storage(store: Store) -> None:
    try:
        storage.adopt_if_unused(store)
        storage.require(store)
    except OUTAGES as outage:
        log.warning("Starting without the file storage", extra={"cause": str(outage)})


def _environment_key(store: Store) -> bytes | None:
    secret = keys.from_environment(store.settings)
    if store.settings.api_key and not secret:
        log.warning("PARAPH_API_KEY holds an issued key, which gains no rights by being there")
    return secret.encode() if secret else None

"""Housekeeping. The API and every worker run it, so that any one of them alive is enough."""

import logging
import time
from collections.abc import Callable

from paraph_store import jobs, leases, replies, vault
from paraph_store.core import Store
from paraph_store.errors import OUTAGES
from paraph_workers.periodic import Periodic

_FORGET_EVERY_SECONDS = 600

log = logging.getLogger(__name__)


class Sweeper(Periodic):
    def __init__(self, store: Store, on_requeue: Callable[[], None]) -> None:
        super().__init__("sweeper", self._sweep, store.settings.sweep_seconds)
        self._store, self._on_requeue = store, on_requeue
        self._expire_from = self._forget_from = 0.0

    def _sweep(self) -> None:
        try:
            self._expire_leases()
        except OUTAGES:
            # The workers could not reach the database either, so they get a whole lease to renew theirs.
            self._expire_from = time.monotonic() + self._store.settings.lease_seconds
            raise
        vault.purge(self._store)
        if time.monotonic() >= self._forget_from:
            self._forget_from = time.monotonic() + _FORGET_EVERY_SECONDS
            with self._store.database.write() as connection:
                replies.forget_old(connection)
                jobs.forget_old(connection)

    def _expire_leases(self) -> None:
        with self._store.database.read() as connection:
            if not leases.any_lapsed(connection) or time.monotonic() < self._expire_from:
                return
        with self._store.database.write() as connection:
            for job in leases.expire(connection):
                log.warning("A job's lease lapsed", extra={"job": job.id, "attempt": job.attempts})
        self._on_requeue()

"""A running job's link to the jobs table."""

import logging
import os
import time

from paraph_store import leases
from paraph_store.core import Store
from paraph_store.jobs import Job
from paraph_store.leases import LeaseLostError
from paraph_workers.periodic import Periodic

_REPORT_SECONDS = 0.25
_SECONDS_TO_OBEY = 10

log = logging.getLogger(__name__)


class Heartbeat(Periodic):
    """Renews the lease and stores the progress. It ends the process if the training hangs or will not stop."""

    def __init__(self, store: Store, job: Job) -> None:
        super().__init__("heartbeat", self._beat, min(_REPORT_SECONDS, store.settings.lease_seconds / 4))
        self._store, self._job = store, job
        self._done = self._stored = job.progress if job.resume_file else 0.0
        self._heard_at = self._renewed_at = time.monotonic()
        self._first_heard: tuple[float, float] | None = None
        self._lost_at: float | None = None

    def progress(self, done: float) -> None:
        """For the training to call."""
        if self._lost_at is not None:
            raise LeaseLostError
        self._heard_at = time.monotonic()
        # 1 is kept for when the checkpoint is stored.
        self._done = min(max(float(done), self._done), 0.99)
        if self._first_heard is None and done > 0:
            self._first_heard = (self._heard_at, self._done)

    def _beat(self) -> None:
        now, settings = time.monotonic(), self._store.settings
        if self._lost_at is not None:
            if now - self._lost_at > _SECONDS_TO_OBEY:
                self._abort("A stopped training went on")
        elif now - self._heard_at > settings.stall_seconds:
            self._abort("A training made no progress")
        elif self._done != self._stored or now - self._renewed_at > settings.lease_seconds / 10:
            done = self._done
            with self._store.database.write() as connection:
                if not leases.renew(connection, self._job, settings.lease_seconds, done, self._seconds_left()):
                    self._lost_at = now
            self._stored, self._renewed_at = done, now

    def _seconds_left(self) -> float | None:
        if self._first_heard is None or self._done <= self._first_heard[1]:
            return None
        since, done_then = self._first_heard
        return (1 - self._done) * (self._heard_at - since) / (self._done - done_then)

    def _abort(self, reason: str) -> None:
        """A thread cannot be killed. The supervisor starts another process, and counts the failure."""
        log.error("%s, so its process ends", reason, extra={"job": self._job.id})
        os._exit(1)

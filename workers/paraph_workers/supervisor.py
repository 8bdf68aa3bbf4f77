"""Keeping training processes alive, for `paraph serve` without a broker and for `paraph worker`.

Slow jobs have processes of their own, so they never hold up quick ones. One quick process is kept warm;
the others start when there are jobs for them, since each holds a copy of torch.
"""

import logging
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

from paraph.cores import usable_cores
from paraph_store import jobs, leases, presence
from paraph_store.core import Store
from paraph_store.errors import OUTAGES
from paraph_store.jobs import LANES, Job, Lane
from paraph_store.tables import new_id
from paraph_workers.periodic import Periodic

_SECONDS_TO_LEAVE = 5

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Child:
    holder: str
    lane: Lane
    slot: int
    process: subprocess.Popen[bytes]


class Supervisor(Periodic):
    broker_reachable: bool | None = None

    def __init__(self, store: Store) -> None:
        super().__init__("supervisor", self._tend, store.settings.sweep_seconds)
        self._store, self._id = store, presence.new_worker()
        self._limits: dict[Lane, int] = {"quick": store.settings.workers, "slow": store.settings.slow_workers}
        self._children: list[_Child] = []
        self._announce_from = 0.0

    def submit(self, queued: list[Job]) -> None:
        if queued:
            self.wake()

    def stop(self) -> None:
        super().stop()
        for child in self._children:
            if child.process.stdin:
                child.process.stdin.close()
        deadline = time.monotonic() + _SECONDS_TO_LEAVE
        for child in self._children:
            with suppress(subprocess.TimeoutExpired):
                child.process.wait(max(deadline - time.monotonic(), 0))
            child.process.kill()
        with suppress(*OUTAGES), self._store.database.write() as connection:
            presence.announce(connection, self._id, [], 0)

    def _tend(self) -> None:
        for child in [child for child in self._children if child.process.poll() is not None]:
            self._bury(child)
        self._announce()
        with self._store.database.read() as connection:
            counts = jobs.count_active(connection)
        for lane in LANES:
            wanted = max(counts[lane, "queued"] + counts[lane, "running"], int(lane == "quick"))
            children = [child for child in self._children if child.lane == lane]
            for _ in range(min(wanted, self._limits[lane]) - len(children)):
                self._children.append(self._spawn(lane))
            if counts[lane, "queued"]:
                for child in children:
                    _nudge(child)

    def _announce(self) -> None:
        settings = self._store.settings
        if time.monotonic() < self._announce_from:
            return
        lanes = [lane for lane in LANES if self._limits[lane]]
        with self._store.database.write() as connection:
            presence.announce(connection, self._id, lanes, settings.lease_seconds + settings.sweep_seconds)
        self._announce_from = time.monotonic() + settings.lease_seconds / 4

    def _spawn(self, lane: Lane) -> _Child:
        holder, slow = new_id(), lane == "slow"
        taken = {child.slot for child in self._children if child.lane == lane}
        slot = next(slot for slot in count() if slot not in taken)
        with self._store.database.read() as connection:
            turn = presence.rank(connection, self._id, lane) * self._limits[lane] + slot
        threads = str(max(usable_cores() // self._limits[lane], 1) if slow else 1)
        # Threads that spin while they wait would take the cores from the API.
        defaults = {"OMP_NUM_THREADS": threads, "OPENCV_FOR_THREADS_NUM": threads, "OMP_WAIT_POLICY": "PASSIVE"}
        # -P keeps the working folder, which may hold someone's own paraph.py, off the import path.
        command = [sys.executable, "-P", "-m", "paraph_workers.process", lane, holder, str(turn)]
        process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, bufsize=0, env=defaults | dict(os.environ)
        )
        if process.stdin:
            os.set_blocking(process.stdin.fileno(), False)
        niceness = os.nice(0) + self._store.settings.worker_niceness * (2 if slow else 1)
        os.setpriority(os.PRIO_PROCESS, process.pid, min(niceness, 19))
        log.info("Training process started", extra={"lane": lane, "pid": process.pid, "turn": turn})
        return _Child(holder, lane, slot, process)

    def _bury(self, child: _Child) -> None:
        status = child.process.returncode
        cause = f"was killed by signal {-status}, perhaps for lack of memory" if status < 0 else "ended unexpectedly"
        with self._store.database.write() as connection:
            for job in leases.held_by(connection, child.holder):
                leases.fail(connection, job, f"The training process {cause}.")
        log.warning("Training process ended", extra={"lane": child.lane, "pid": child.process.pid, "status": status})
        if child.process.stdin:
            child.process.stdin.close()
        self._children.remove(child)


def _nudge(child: _Child) -> None:
    if child.process.stdin:
        with suppress(BrokenPipeError):
            child.process.stdin.write(b".")

"""One training process: `python -m paraph_workers.process LANE HOLDER TURN`, as the supervisor starts it.

A byte on stdin means that there may be work. The end of stdin means that the supervisor is stopping, or dead.
"""

import logging
import os
import signal
import sys
import threading
import time
from typing import NoReturn, cast

from paraph.training.devices import choose_device
from paraph_store import jobs, leases
from paraph_store.core import Store, open_store
from paraph_store.errors import OUTAGES
from paraph_store.jobs import Lane
from paraph_workers.job import run_next
from paraph_workers.logs import configure_logs
from paraph_workers.warm_up import warm_up

log = logging.getLogger("paraph_workers.process")


def main(lane: Lane, holder: str, turn: int) -> None:
    configure_logs()
    store = open_store(migrate=False)
    woken, leaving = threading.Event(), threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: leaving.set())
    threading.Thread(target=_listen, args=(woken, leaving), daemon=True).start()
    threading.Thread(target=_leave, args=(store, holder, leaving), daemon=True).start()

    def run() -> bool:
        try:
            return not leaving.is_set() and run_next(store, lane, holder, turn)
        except OUTAGES as outage:
            log.warning("The jobs are left for later", extra={"cause": str(outage)})
            time.sleep(store.settings.sweep_seconds)
            return False

    # A job that is already waiting need not wait for the models that it does not use.
    if lane == "quick" and _next_job(store, lane) is None:
        _warm_up(store.settings.device, turn)
    if store.settings.broker_url:
        from paraph_workers.broker import consume

        consume(store.settings, lane, holder, run)
        return
    while True:
        woken.clear()
        if not (_next_job(store, lane) and run()):
            woken.wait(store.settings.sweep_seconds)


def _next_job(store: Store, lane: Lane) -> str | None:
    try:
        with store.database.read() as connection:
            return leases.next_in_line(connection, lane)
    except OUTAGES:
        return None


def _warm_up(device: str, turn: int) -> None:
    try:
        warm_up(choose_device(device, turn))
    except Exception:
        # The jobs will then fail and say so, which is better than their waiting for ever.
        log.exception("Warming up failed")


def _listen(woken: threading.Event, leaving: threading.Event) -> None:
    while os.read(sys.stdin.fileno(), 1024):
        woken.set()
    leaving.set()


def _leave(store: Store, holder: str, leaving: threading.Event) -> NoReturn:
    """Hand the job back at once, with no failure counted against it."""
    leaving.wait()
    try:
        with store.database.write() as connection:
            for job in leases.held_by(connection, holder):
                jobs.requeue(connection, job)
    finally:
        os._exit(0)


if __name__ == "__main__":
    main(cast(Lane, sys.argv[1]), sys.argv[2], int(sys.argv[3]))

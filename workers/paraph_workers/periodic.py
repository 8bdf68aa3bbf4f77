"""Work that repeats in the background."""

import logging
import threading
from collections.abc import Callable

from paraph_store.errors import OUTAGES

log = logging.getLogger(__name__)


class Periodic:
    """Calls `step` at once, then every so many seconds and whenever woken. A failure is logged, and it goes on."""

    def __init__(self, name: str, step: Callable[[], object], seconds: float) -> None:
        self._step, self._seconds = step, seconds
        self._woken = threading.Event()
        self._stopped = self._in_outage = False
        self._thread = threading.Thread(target=self._repeat, name=name, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        self._stopped = True
        self.wake()
        self._thread.join(5)

    def _repeat(self) -> None:
        while not self._stopped:
            try:
                self._step()
                self._in_outage = False
            except OUTAGES as outage:
                if not self._in_outage:
                    log.warning("Waiting out an outage", extra={"task": self._thread.name, "cause": str(outage)})
                self._in_outage = True
            except Exception:
                log.exception("Background work failed", extra={"task": self._thread.name})
            self._woken.wait(self._seconds)
            self._woken.clear()

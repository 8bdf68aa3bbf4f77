"""Recognising probes that the service has seen, and samples that it has issued."""

import threading
from collections.abc import Sequence

from sqlalchemy import Connection

from paraph.verification.decisions import Flag
from paraph.verification.fingerprints import Index
from paraph_server.service import Service
from paraph_store import fingerprints, writers
from paraph_store.fingerprints import Origin
from paraph_store.writers import Writer


class Recall:
    """One writer's fingerprints, up to batch number `batch`."""

    def __init__(self, service: Service, writer: Writer) -> None:
        self.cipher = writers.cipher(service.store, writer)
        self._indexes: dict[Origin, Index] = {"probe": Index(), "issued": Index()}
        self._lock = threading.Lock()
        self.batch = 0

    @property
    def nbytes(self) -> int:
        return sum(index.nbytes for index in self._indexes.values())

    def flags(self, probe: bytes) -> set[Flag]:
        meanings: dict[Flag, Origin] = {"replay": "probe", "synthetic": "issued"}
        return {flag for flag, origin in meanings.items() if self._indexes[origin].find(probe) is not None}

    def catch_up(self, connection: Connection, writer: Writer) -> None:
        """Load what other requests and other processes have added."""
        with self._lock:
            rows = fingerprints.after(connection, writer, self.cipher, self.batch)
            for origin, index in self._indexes.items():
                if prints := [one for _, source, batch in rows if source == origin for one in batch]:
                    index.add(prints)
            self.batch = rows[-1][0] if rows else self.batch

    def append(self, batch: int, origin: Origin, prints: Sequence[bytes]) -> None:
        """Take in a batch that has just been committed, which saves reading it back."""
        with self._lock:
            if batch == self.batch + 1:
                self._indexes[origin].add(prints)
                self.batch = batch


def recall(service: Service, writer: Writer) -> Recall:
    """Up to date, as of when `writer` was read."""
    found = service.cache.get(writer, "recall", lambda: Recall(service, writer))
    if found.batch < writer.fingerprint_batches:
        with service.database.read() as connection:
            found.catch_up(connection, writer)
    service.cache.put(writer, "recall", found)
    return found

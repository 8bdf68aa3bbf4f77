"""What is costly to load or prepare for a writer, kept in memory up to a size."""

import threading
from collections.abc import Callable, Hashable, Iterable, Mapping
from types import FunctionType, ModuleType
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

from cachetools import LRUCache

from paraph_store import writers
from paraph_store.database import Database
from paraph_store.writers import Writer

Value = TypeVar("Value")
_Key = tuple[str, int, Hashable]

# Covers an entry's Python objects, and so also bounds the number of entries.
_OVERHEAD_BYTES = 32 * 1024


class WriterCache:
    """Entries belong to one revision of one writer, so none is ever served out of date."""

    def __init__(self, megabytes: int) -> None:
        self._limit = megabytes * 2**20
        self._entries: LRUCache[_Key, Any] = LRUCache(self._limit, lambda entry: entry[1])
        self._lock = threading.Lock()
        self._building: WeakValueDictionary[_Key, Any] = WeakValueDictionary()

    @property
    def nbytes(self) -> float:
        return self._entries.currsize

    def get(self, writer: Writer, name: Hashable, build: Callable[[], Value]) -> Value:
        """Of several threads that miss the same entry, one builds it."""
        key = (writer.uid, writer.revision, name)
        with self._lock:
            if entry := self._entries.get(key):
                return cast(Value, entry[0])
            turn = self._building.setdefault(key, threading.Lock())
        with turn:
            with self._lock:
                if entry := self._entries.get(key):
                    return cast(Value, entry[0])
            value = build()
            self.put(writer, name, value)
            return value

    def put(self, writer: Writer, name: Hashable, value: object) -> None:
        """Also for an entry that has grown."""
        # An outsize entry is kept all the same, or every request would build it again.
        size = min(_OVERHEAD_BYTES + _array_bytes(value, set()), self._limit // 2)
        with self._lock:
            self._entries[writer.uid, writer.revision, name] = (value, size)

    def drop_stale(self, database: Database) -> None:
        """Forget deleted writers and samples, whichever process deleted them."""
        with self._lock:
            keys = list(self._entries)
        if keys:
            with database.read() as connection:
                current = writers.revisions(connection, list({uid for uid, _, _ in keys}))
            self._drop(key for key in keys if key[:2] not in current)

    def drop(self, writer: Writer) -> None:
        self._drop(key for key in self._entries if key[0] == writer.uid)

    def _drop(self, keys: Iterable[_Key]) -> None:
        with self._lock:
            for key in list(keys):
                self._entries.pop(key, None)


def _array_bytes(value: object, seen: set[int]) -> int:
    """The size of the arrays and tensors that an object holds, however deeply."""
    if id(value) in seen or isinstance(value, type | ModuleType | FunctionType):
        return 0
    seen.add(id(value))
    if isinstance(size := getattr(value, "nbytes", None), int):
        return size
    parts: Iterable[object]
    if isinstance(value, Mapping):
        parts = value.values()
    elif isinstance(value, list | tuple):
        parts = value
    else:
        slots = (getattr(value, name, None) for name in getattr(value, "__slots__", ()))
        parts = [*getattr(value, "__dict__", {}).values(), *slots]
    return sum(_array_bytes(part, seen) for part in parts)

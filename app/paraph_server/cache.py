"""What is costly to load or prepare for a writer, kept in memory up to a size."""

import threading
from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import chain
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
    """Entries belong to one revision of one writer, so none is ever served out of date.

    The latest entry that is larger than the whole cache is kept beside it, or every request would build it again.
    """

    def __init__(self, megabytes: int) -> None:
        self._limit = megabytes * 2**20
        self._entries: LRUCache[_Key, Any] = LRUCache(self._limit, lambda entry: entry[1])
        self._outsize: dict[_Key, Any] = {}
        self._lock = threading.Lock()
        self._building: WeakValueDictionary[_Key, Any] = WeakValueDictionary()

    @property
    def nbytes(self) -> float:
        with self._lock:
            return self._entries.currsize + sum(size for _, size in self._outsize.values())

    def get(self, writer: Writer, name: Hashable, build: Callable[[], Value]) -> Value:
        """Of several threads that miss the same entry, one builds it."""
        key = (writer.uid, writer.revision, name)
        with self._lock:
            if entry := self._find(key):
                return cast(Value, entry[0])
            turn = self._building.setdefault(key, threading.Lock())
        with turn:
            with self._lock:
                if entry := self._find(key):
                    return cast(Value, entry[0])
            value = build()
            self.put(writer, name, value)
            return value

    def put(self, writer: Writer, name: Hashable, value: object) -> None:
        """Also for an entry that has grown."""
        key, size = (writer.uid, writer.revision, name), _OVERHEAD_BYTES + array_bytes(value)
        with self._lock:
            if size <= self._limit:
                self._entries[key] = (value, size)
            else:
                self._entries.pop(key, None)
                self._outsize = {key: (value, size)}

    def drop_stale(self, database: Database) -> None:
        """Forget deleted writers and samples, whichever process deleted them."""
        with self._lock:
            keys = [*self._entries, *self._outsize]
        if keys:
            with database.read() as connection:
                current = writers.revisions(connection, list({uid for uid, _, _ in keys}))
            self._drop(key for key in keys if key[:2] not in current)

    def drop(self, writer: Writer) -> None:
        self._drop(key for key in chain(self._entries, self._outsize) if key[0] == writer.uid)

    def _drop(self, keys: Iterable[_Key]) -> None:
        with self._lock:
            for key in list(keys):
                self._entries.pop(key, None)
                self._outsize.pop(key, None)

    def _find(self, key: _Key) -> tuple[object, int] | None:
        return self._entries.get(key) or self._outsize.get(key)


def array_bytes(value: object) -> int:
    """The size of the arrays and tensors that an object holds, however deeply."""
    return _array_bytes(value, set())


def _array_bytes(value: object, seen: set[int]) -> int:
    if id(value) in seen or isinstance(value, type | ModuleType | FunctionType):
        return 0
    seen.add(id(value))
    if isinstance(size := getattr(value, "nbytes", None), int):
        return size
    if isinstance(value, bytes):
        return len(value)
    parts: Iterable[object]
    if isinstance(value, Mapping):
        parts = value.values()
    elif isinstance(value, list | tuple):
        parts = value
    else:
        slots = (getattr(value, name, None) for name in getattr(value, "__slots__", ()))
        parts = [*getattr(value, "__dict__", {}).values(), *slots]
    return sum(_array_bytes(part, seen) for part in parts)

"""Recognising a signature that has been seen before."""

import hashlib
from collections.abc import Sequence

from signatures import stored
from signatures.types import Signature


def fingerprint(signature: Signature) -> bytes:
    return hashlib.sha256(stored.dump(signature)).digest()


class Index:
    def __init__(self, fingerprints: Sequence[bytes] = ()) -> None:
        self._known: list[bytes] = list(fingerprints)

    def add(self, fingerprints: Sequence[bytes]) -> None:
        self._known += fingerprints

    def __len__(self) -> int:
        return len(self._known)

    @property
    def nbytes(self) -> int:
        return 32 * len(self)

    def find(self, probe: bytes) -> int | None:
        return self._known.index(probe) if probe in self._known else None

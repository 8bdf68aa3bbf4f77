"""Fingerprints of a writer's probes and issued samples, in numbered batches, so that a cache can catch up."""

from collections.abc import Iterator, Sequence
from typing import Literal

from sqlalchemy import Connection, bindparam, insert, select, update

from paraph_store import tables
from paraph_store.encryption import Cipher
from paraph_store.writers import Writer

Origin = Literal["probe", "issued"]

_rows = tables.fingerprints
_LENGTH_BYTES = 4
_INSERT = insert(_rows)
_KNOWN = select(_rows.c.batch).where(_rows.c.writer_uid == bindparam("uid"), _rows.c.digest == bindparam("digest"))
_COUNT = (
    update(tables.writers)
    .where(tables.writers.c.uid == bindparam("writer"))
    .values(fingerprint_batches=bindparam("batches"))
)


def add(connection: Connection, writer: Writer, cipher: Cipher, origin: Origin, prints: Sequence[bytes]) -> int | None:
    """Append a batch to the locked writer's, and give its number. None if the same batch is there already."""
    packed = b"".join(len(one).to_bytes(_LENGTH_BYTES) + one for one in prints)
    digest = cipher.digest(origin, packed)
    if connection.scalar(_KNOWN, {"uid": writer.uid, "digest": digest}):
        return None
    batch = writer.fingerprint_batches + 1
    sealed = cipher.seal(packed, origin)
    connection.execute(
        _INSERT, {"writer_uid": writer.uid, "batch": batch, "origin": origin, "digest": digest, "sealed": sealed}
    )
    connection.execute(_COUNT, {"writer": writer.uid, "batches": batch})
    return batch


def after(connection: Connection, writer: Writer, cipher: Cipher, batch: int) -> list[tuple[int, Origin, list[bytes]]]:
    query = select(_rows.c.batch, _rows.c.origin, _rows.c.sealed).where(
        _rows.c.writer_uid == writer.uid, _rows.c.batch > batch
    )
    rows = connection.execute(query.order_by(_rows.c.batch))
    return [(number, origin, list(_unpack(cipher.open(sealed, origin)))) for number, origin, sealed in rows]


def _unpack(packed: bytes) -> Iterator[bytes]:
    end = 0
    while end < len(packed):
        start = end + _LENGTH_BYTES
        end = start + int.from_bytes(packed[end:start])
        yield packed[start:end]

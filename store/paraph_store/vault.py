"""A writer's encrypted files, kept in step with the database.

The `discards` table lists the files that nothing refers to. A new file is listed there before it is written, and
struck off by the transaction that takes it into use; a deleted one is listed by the transaction that drops it.
So a crash at any point leaves neither a row without its file nor a file that nobody will remove.
"""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress

from sqlalchemy import Connection, delete, insert, select, update

from paraph_store import storage, writers
from paraph_store.core import Store
from paraph_store.errors import OUTAGES, DamagedError, FilesUnavailableError
from paraph_store.tables import discards
from paraph_store.writers import Writer

EVERYTHING = "*"

_STAGING_SECONDS = 3600

log = logging.getLogger(__name__)


def read(store: Store, writer: Writer, name: str) -> bytes:
    try:
        sealed = store.files.get(writer.uid, name)
    except DamagedError:
        # A file counts as lost only if the storage is there, and it may have come back this very moment.
        storage.require(store)
        sealed = store.files.get(writer.uid, name)
    return writers.cipher(store, writer).open(sealed, name)


@contextmanager
def staged(store: Store, writer: Writer, files: Mapping[str, bytes]) -> Iterator[Callable[[Connection], None]]:
    """Write new files. They stay only if the function given is called in a transaction that commits."""
    listed = (discards.c.writer_uid == writer.uid) & discards.c.name.in_(files)

    def keep(connection: Connection) -> None:
        # With time to spare, so that no sweeper can be removing them at this moment.
        safe = discards.c.due > time.time() + _STAGING_SECONDS / 2
        if connection.execute(delete(discards).where(listed, safe)).rowcount != len(files):
            raise FilesUnavailableError("Writing the files took too long.")

    storage.require(store)
    with store.database.write() as connection:
        discard(connection, writer.uid, files, due=time.time() + _STAGING_SECONDS)
    try:
        cipher = writers.cipher(store, writer)
        for name, data in files.items():
            store.files.put(writer.uid, name, cipher.seal(data, name))
        yield keep
    except BaseException:
        # A commit that seemed to fail may have gone through, so only the table says what can go.
        with suppress(*OUTAGES), store.database.write() as connection:
            connection.execute(update(discards).where(listed).values(due=0))
        purge_now(store, writer.uid)
        raise


def discard(connection: Connection, writer_uid: str, names: Iterable[str], due: float = 0) -> None:
    if rows := [{"writer_uid": writer_uid, "name": name, "due": due} for name in names]:
        connection.execute(insert(discards), rows)


def purge(store: Store, writer_uid: str | None = None) -> None:
    """Remove the discarded files of one writer, or of any."""
    query = select(discards.c.writer_uid, discards.c.name).where(discards.c.due <= time.time()).limit(1000)
    with store.database.read() as connection:
        due = connection.execute(query.where(discards.c.writer_uid == writer_uid) if writer_uid else query).all()
        if not due:
            return
        owners = {owner for owner, _ in due}
        living = {uid for uid, _ in writers.revisions(connection, list(owners))}
    storage.require(store)
    for owner in owners - living:
        store.files.delete_all(owner)
    for owner, name in due:
        if owner in living:
            store.files.delete(owner, name)
    # Had the storage gone meanwhile, the deletions would only have seemed to work.
    storage.require(store)
    if not store.database.scrub():
        return
    with store.database.write() as connection:
        for owner, name in sorted(due):
            connection.execute(delete(discards).where(discards.c.writer_uid == owner, discards.c.name == name))


def purge_now(store: Store, writer_uid: str) -> None:
    """As `purge`, leaving to the sweeper whatever an outage prevents."""
    try:
        purge(store, writer_uid)
    except OUTAGES as outage:
        log.warning("Removing files is put off", extra={"cause": str(outage)})

"""Telling the database's own file storage from an empty mount point or a mistyped bucket.

In those every file looks lost, and every deletion looks done. So the storage holds a mark that the database names.
"""

from sqlalchemy import func, select, update

from paraph_store import tables
from paraph_store.core import Store
from paraph_store.errors import DamagedError, FilesUnavailableError

_MARK = tables.installation.c.storage_mark
_SAMPLES_SOUGHT = 16
_ABSENT = (
    "The file storage is not this database's. Mount it, or correct PARAPH_STORAGE_URL. "
    "If the files really are lost, or were moved here without their mark, run `paraph adopt-storage`."
)


def require(store: Store) -> None:
    """Raise unless the storage is the database's. One that was never marked is known by its samples."""
    if (mark := _mark(store)) is None:
        if not _holds_the_samples(store):
            raise FilesUnavailableError(_ABSENT)
        _replace_mark(store, None)
    elif not store.files.is_marked(mark):
        raise FilesUnavailableError(_ABSENT)


def adopt(store: Store) -> None:
    """Make the storage the database's, whatever it lacks. The one before it no longer counts as that."""
    if (mark := _mark(store)) is None or not store.files.is_marked(mark):
        _replace_mark(store, mark)


def adopt_if_unused(store: Store) -> None:
    """Until something is stored, the storage may be changed freely."""
    with store.database.read() as connection:
        used = any(connection.execute(select(table).limit(1)).first() for table in (tables.writers, tables.discards))
    if not used:
        adopt(store)


def _mark(store: Store) -> str | None:
    with store.database.read() as connection:
        mark: str | None = connection.scalar(select(_MARK))
    return mark


def _replace_mark(store: Store, old: str | None) -> None:
    """Of several processes that do this at once, the first to commit counts."""
    store.files.mark(mark := f"paraph-storage-{tables.new_id()}")
    with store.database.write() as connection:
        connection.execute(update(tables.installation).where(_MARK.is_not_distinct_from(old)).values({_MARK: mark}))


def _holds_the_samples(store: Store) -> bool:
    """Most of them, since a mount point may hold the few that were enrolled while the real folder was away."""
    query = select(tables.samples.c.writer_uid, tables.samples.c.id).order_by(func.random()).limit(_SAMPLES_SOUGHT)
    with store.database.read() as connection:
        sought = connection.execute(query).all()
    missing = 0
    for owner, sample_id in sought:
        try:
            store.files.get(owner, tables.sample_file(sample_id))
        except DamagedError:
            missing += 1
    return 2 * missing <= len(sought)

import shutil

import pytest
from sqlalchemy import select

from paraph_store import storage, tables, vault, writers
from paraph_store.core import open_store
from paraph_store.errors import DamagedError, FilesUnavailableError
from paraph_workers.job import run_next
from tests.support.stores import file_names, new_store, now, queued_job


def unmount(store):
    """Leaves an empty mount point. Gives the function that mounts the folder again."""
    files, away = store.settings.data_dir / "files", store.settings.data_dir / "away"
    files.rename(away)
    files.mkdir()
    return lambda: (shutil.rmtree(files), away.rename(files))


def first_sample(store):
    with store.database.read() as connection:
        row = connection.execute(select(tables.samples)).first()
        return writers.get(connection, row.writer_uid), tables.sample_file(row.id)


def test_without_its_storage_nothing_is_lost_written_swept_or_trained(tmp_path):
    store = new_store(tmp_path)
    job, erased = queued_job(store), queued_job(store)
    mount = unmount(store)
    with store.database.write() as connection:
        writers.remove(connection, writers.get(connection, erased.writer_uid))
        vault.discard(connection, erased.writer_uid, [vault.EVERYTHING])
    storage.adopt_if_unused(store)
    for attempt in (
        lambda: vault.read(store, *first_sample(store)),
        lambda: queued_job(store),
        lambda: vault.purge(store),
        lambda: run_next(store, "quick", "worker"),
    ):
        with pytest.raises(FilesUnavailableError, match="Mount it"):
            attempt()
    assert (list((tmp_path / "files").iterdir()), now(store, job).attempts) == ([], 0)
    mount()
    vault.purge(store)
    assert file_names(store) == ["sample"]


@pytest.mark.parametrize("first_format", ["sqlite"], indirect=True)
def test_storage_from_before_the_mark_is_known_by_most_of_its_samples(first_format):
    store = open_store(first_format)
    writer, name = first_sample(store)
    data = store.files.get(writer.uid, name)
    mount = unmount(store)
    store.files.put(writer.uid, name, data)
    storage.adopt_if_unused(store)
    with pytest.raises(FilesUnavailableError):
        storage.require(store)
    mount()
    storage.require(store)
    assert len(list((first_format.data_dir / "files").glob("paraph-storage-*"))) == 1


def test_adopting_another_storage_makes_its_gaps_losses_and_disowns_the_old_one(tmp_path):
    store = new_store(tmp_path)
    queued_job(store)
    mount = unmount(store)
    storage.adopt(store)
    with pytest.raises(DamagedError):
        vault.read(store, *first_sample(store))
    mount()
    with pytest.raises(FilesUnavailableError):
        storage.require(store)


def test_until_something_is_stored_the_storage_may_change(tmp_path):
    storage.require(new_store(tmp_path))
    moved = new_store(tmp_path, storage_url=str(tmp_path / "elsewhere"))
    storage.adopt_if_unused(moved)
    assert queued_job(moved).status == "queued"

import errno
from pathlib import Path

import pytest
from sqlalchemy import update

from paraph_store import vault, writers
from paraph_store.errors import FilesUnavailableError, is_full_disk
from paraph_store.tables import discards
from tests.support.stores import file_names, new_store, queued_job


@pytest.fixture
def store(tmp_path):
    return new_store(tmp_path)


@pytest.fixture
def writer(store):
    job = queued_job(store)
    with store.database.read() as connection:
        return writers.get(connection, job.writer_uid)


def test_files_go_when_their_transaction_fails(store, writer):
    def attempt():
        with vault.staged(store, writer, {"new-1": b"data"}) as keep, store.database.write() as connection:
            keep(connection)
            raise KeyError

    with pytest.raises(KeyError):
        attempt()
    assert file_names(store) == ["sample"]


def test_files_stay_when_the_failure_comes_after_the_commit(store, writer):
    def attempt():
        with vault.staged(store, writer, {"new-1": b"data"}) as keep:
            with store.database.write() as connection:
                keep(connection)
            raise KeyError

    with pytest.raises(KeyError):
        attempt()
    assert vault.read(store, writer, "new-1") == b"data"


def test_what_a_crash_left_is_swept_when_due_and_cannot_then_be_kept(store, writer):
    with vault.staged(store, writer, {"new-1": b"data"}) as keep:
        vault.purge(store)
        assert file_names(store) == ["new", "sample"]
        with store.database.write() as connection:
            connection.execute(update(discards).values(due=0))
        with pytest.raises(FilesUnavailableError), store.database.write() as connection:
            keep(connection)
    vault.purge(store)
    assert file_names(store) == ["sample"]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_no_space_left_is_reported_as_a_full_disk(store, writer):
    (sample,) = (store.settings.data_dir / "files").glob("*/*/*")
    sample.with_name("new-2").symlink_to("/dev/full")
    with pytest.raises(FilesUnavailableError) as outage, vault.staged(store, writer, {"new-1": b"a", "new-2": b"b"}):
        pass
    assert outage.value.__cause__.errno == errno.ENOSPC
    assert is_full_disk(outage.value)
    assert file_names(store) == ["sample"]


def test_a_deletion_is_scrubbed_again_once_a_reader_has_gone(store, writer):
    with store.database.read() as backup:
        backup.exec_driver_sql("BEGIN")
        assert writers.get(backup, writer.uid)
        with store.database.write() as connection:
            writers.remove(connection, writer)
            vault.discard(connection, writer.uid, [vault.EVERYTHING])
        vault.purge(store)
        assert file_names(store) == []
    vault.purge(store)
    assert not any(writer.sealed_key in file.read_bytes() for file in store.settings.data_dir.glob("paraph.sqlite*"))

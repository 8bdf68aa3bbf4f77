import errno
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pytest
from pydantic import SecretStr
from sqlalchemy import select

from paraph_store import audit, replies, samples, tables, writers
from paraph_store.audit import Caller
from paraph_store.core import open_store
from paraph_store.encryption import Cipher
from paraph_store.errors import DamagedError, OutdatedProcessError, StoreError
from paraph_store.keys import Key
from paraph_store.rotation import rotate
from tests.support.killing import rotation_killed_at
from tests.support.old_data_folder import ENCRYPTION_KEY
from tests.support.stores import new_store, queued_job

NEW_KEY = "another key, just as long"


def readable(settings, **options):
    """All that depends on the key, as a process that starts now finds it."""
    store = open_store(settings, **options)
    retry, erased = (replies.claim(store, "tenant", key, "line", [b"file"]) for key in ("retry", "erased"))
    with store.database.read() as connection:
        found = {"retry": replies.find(connection, retry.slot) == (retry.request, {"first": True})}
        found["erased"] = replies.is_erased(connection, erased.slot)
        for row in connection.execute(select(tables.writers)).all():
            writer = writers.Writer(*row)
            shapes = [samples.read(store, writer, one).modality for one in samples.of_writer(connection, writer.uid)]
            found[writer.name] = shapes, audit.search(store, writer.tenant, writer.name, None, 100)
    store.database.engine.dispose()
    return found


@pytest.fixture
def before(first_format):
    store = open_store(first_format)
    uid = queued_job(store).writer_uid
    with store.database.write() as connection:
        replies.add(connection, uid, replies.claim(store, "tenant", "erased", "line", [b"file"]), {})
        replies.erase(connection, uid)
        writers.remove(connection, writers.get(connection, uid))
    found = readable(first_format)
    assert (found["retry"], found["erased"], len(found["pen"][0]), len(found["pen"][1])) == (True, True, 2, 3)
    return found


def with_keys(settings, **keys):
    return settings.model_copy(update={name: SecretStr(key) for name, key in keys.items()})


def test_kill_9_at_any_step_leaves_everything_readable(first_format, before):
    key_file, keys = first_format.data_dir / "encryption.key", []
    for step in count():
        killed = rotation_killed_at(step, first_format)
        assert readable(first_format, migrate=False) == readable(first_format) == before, step
        keys.append(key_file.read_text())
        if not killed:
            break
        # What a killed run leaves would add steps to the next, which would then miss some.
        key_file.with_suffix(".key.new").unlink(missing_ok=True)
    assert keys.count(ENCRYPTION_KEY + "\n") > 5, "killed before the commit"
    assert len(set(map(str.strip, keys))) > 2, "killed after the commit"


def test_the_old_key_opens_and_finds_nothing_afterwards(first_format, before):
    (first_format.data_dir / "encryption.key.new").write_text("left by a run that was killed")
    rotate(first_format)
    assert readable(first_format) == before
    assert [file.name for file in first_format.data_dir.glob("*encryption*")] == ["encryption.key"]
    with pytest.raises(StoreError, match="not this database's"):
        open_store(with_keys(first_format, encryption_key=ENCRYPTION_KEY))
    old = Cipher(ENCRYPTION_KEY.encode())
    with open_store(first_format).database.read() as connection:
        assert replies.find(connection, old.digest("tenant", "retry")) is None
        for writer in connection.execute(select(tables.writers)):
            with pytest.raises(DamagedError):
                old.open(writer.sealed_key, writer.uid)
        for event in connection.execute(select(tables.audit)):
            assert event.writer_digest not in (old.digest(event.tenant, name) for name in ("pen", "image"))
            with pytest.raises(DamagedError):
                old.derive(event.writer_digest).open(event.sealed_writer, "audit")


def test_a_running_process_writes_nothing_that_the_new_key_cannot_open(first_format):
    running, writing = open_store(first_format), threading.Barrier(3)
    caller = Caller(Key("key", "", "busy", ["admin"], 0), "request")

    def write_until_refused(thread):
        number = 0
        while True:
            try:
                with running.database.write() as connection:
                    writers.add(connection, writers.draft(running, "busy", f"{thread}-{number}"))
                    audit.record(running, connection, caller, "enroll", f"{thread}-{number}")
            except OutdatedProcessError:
                return number
            if (number := number + 1) == 1:
                writing.wait()
            # SQLite lets no other process in while this one writes without a pause.
            threading.Event().wait(0.01)

    with ThreadPoolExecutor(2) as pool:
        written = pool.map(write_until_refused, range(2))
        writing.wait()
        rotate(first_format)
        total = sum(written)
    restarted = open_store(first_format)
    with restarted.database.read() as connection:
        stored = writers.search(connection, "busy", None, None, 10**6)
    assert len([writers.cipher(restarted, writer) for writer in stored]) == total
    assert {event.writer_id for event in audit.search(restarted, "busy", None, None, 10**6)} == {w.name for w in stored}
    # Nor does it take what it cannot read for damaged, or for absent.
    with pytest.raises(OutdatedProcessError):
        writers.cipher(running, stored[0])
    with pytest.raises(OutdatedProcessError):
        audit.search(running, "busy", stored[0].name, None, 1)


@pytest.mark.parametrize("first_format", ["sqlite"], indirect=True)
def test_a_key_from_the_environment_needs_its_successor_given_and_the_command_can_be_repeated(first_format, before):
    with pytest.raises(StoreError, match="PARAPH_NEW_ENCRYPTION_KEY"):
        rotate(with_keys(first_format, encryption_key=ENCRYPTION_KEY))
    for _ in range(2):
        rotate(with_keys(first_format, encryption_key=ENCRYPTION_KEY, new_encryption_key=NEW_KEY))
        assert readable(with_keys(first_format, encryption_key=NEW_KEY)) == before
    assert (first_format.data_dir / "encryption.key").read_text() == ENCRYPTION_KEY


def test_a_key_file_that_cannot_be_replaced_stops_the_rotation_before_it_begins(tmp_path, monkeypatch):
    def mounted(*_):
        raise OSError(errno.EBUSY, "Device or resource busy")

    store = new_store(tmp_path)
    monkeypatch.setattr(Path, "replace", mounted)
    with pytest.raises(StoreError, match="Nothing was changed"):
        rotate(store.settings)
    assert queued_job(store).status == "queued"


def test_data_under_an_empty_key_is_refused_until_the_key_is_changed(tmp_path, monkeypatch):
    (tmp_path / "encryption.key").touch()
    with monkeypatch.context() as as_it_once_was:
        as_it_once_was.setattr("paraph_store.key_file.SHORTEST_SECRET", 0)
        store = new_store(tmp_path)
        queued_job(store)
    with pytest.raises(StoreError, match="rotate-key"):
        new_store(tmp_path)
    rotate(store.settings)
    assert (["pen"], []) in readable(store.settings).values()

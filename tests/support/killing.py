"""A key rotation that gets `kill -9` just before a chosen step."""

import multiprocessing
import os
import signal
import sys
from itertools import count

from sqlalchemy import Engine, event

from paraph_store.rotation import rotate

# Forked from a process that has the imports, since there are dozens of steps.
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload([__name__, "paraph_store.schema", "sqlalchemy.dialects.sqlite", "psycopg", "pytest"])


def rotation_killed_at(step, settings):
    """False if the rotation had fewer steps, and finished."""
    (process := _PROCESSES.Process(target=_rotate, args=(step, settings))).start()
    process.join()
    assert process.exitcode in (0, -signal.SIGKILL)
    return process.exitcode != 0


def _rotate(fatal_step, settings):
    """A step is anything that changes the database or a key's file."""
    steps = count()

    def step(*_):
        if next(steps) == fatal_step:
            os.kill(os.getpid(), signal.SIGKILL)

    def on_call(name, arguments):
        if name in ("open", "os.rename") and "encryption.key." in str(arguments[0]):
            step()

    sys.addaudithook(on_call)
    event.listen(Engine, "before_cursor_execute", lambda _, __, sql, *___: sql.startswith("UPDATE") and step())
    event.listen(Engine, "commit", step)
    rotate(settings)

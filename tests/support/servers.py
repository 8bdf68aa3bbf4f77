"""Real `paraph serve` and `paraph worker` processes."""

import contextlib
import os
import secrets
import signal
import socket
import subprocess
import sys
import time
from functools import cached_property
from pathlib import Path

import httpx

from paraph_store import keys
from paraph_store.core import open_store
from paraph_store.settings import Settings

PARAPH = str(Path(sys.executable).with_name("paraph"))
# Tests wait for conditions, never for a fixed time; this only ends a test that has gone wrong.
PATIENCE_SECONDS = 300


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def until(condition, what="the condition"):
    """The condition's first true value."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.05)
    return value


def clean_environment():
    """Nothing of the developer's own service, cloud account or proxy."""
    foreign = ("PARAPH_", "AWS_", "PG")
    return {k: v for k, v in os.environ.items() if not k.startswith(foreign) and not k.lower().endswith("_proxy")}


def settings_from(given):
    """Whatever is not given has its default, and not the value in the developer's environment."""
    defaults = {name: field.get_default(call_default_factory=True) for name, field in Settings.model_fields.items()}
    return Settings(**defaults | given)


class Process:
    """A command in a process group of its own, whose output is appended to a file."""

    def __init__(self, command, log_file, env=None, **options):
        self.command, self.log_file, self.options = [str(word) for word in command], log_file, options
        self.env = clean_environment() | (env or {})
        self.process = None

    @property
    def log(self):
        return self.log_file.read_text(errors="replace")

    @property
    def running(self):
        return self.process is not None and self.process.poll() is None

    def is_ready(self):
        return True

    def start(self):
        with self.log_file.open("ab") as log:
            self.log_start = log.tell()
            self.process = subprocess.Popen(
                self.command, env=self.env, stdout=log, stderr=log, start_new_session=True, **self.options
            )
        until(lambda: not self.running or self.is_ready(), self.command[0])
        assert self.running, self.log
        return self

    def has_printed(self, text):
        return text.encode() in self.log_file.read_bytes()[self.log_start :]

    def send(self, number):
        self.process.send_signal(number)

    def stop(self, number=signal.SIGTERM):
        self.send(number)
        return self.process.wait(PATIENCE_SECONDS)

    def kill(self):
        """`kill -9` of the process and all that it started."""
        if self.process:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.kill()
            raise

    def __exit__(self, *_):
        self.kill()


class Server(Process):
    """`paraph serve`, on a data folder inside `folder`. `key` is an admin key of the default tenant."""

    def __init__(self, folder, **variables):
        port, self.key, self.data_dir = free_port(), secrets.token_hex(16), folder / "data"
        self.url = f"http://127.0.0.1:{port}"
        env = {"PARAPH_DATA_DIR": str(self.data_dir), "PARAPH_API_KEY": self.key, "PARAPH_WORKER_NICENESS": "0"}
        super().__init__([PARAPH, "serve", "--port", port], folder / "api.log", env | variables, cwd=folder)

    def is_ready(self):
        return self.has_printed("Paraph is ready")

    @cached_property
    def store(self):
        given = {k.removeprefix("PARAPH_").lower(): v for k, v in self.env.items() if k.startswith("PARAPH_") and v}
        return open_store(settings_from(given), migrate=False)

    def new_key(self, tenant=None, scopes=("admin",)):
        """By default, an admin key of a new and empty tenant."""
        with self.store.database.write() as connection:
            return keys.create(connection, "test", tenant or secrets.token_hex(4), scopes)[1]

    def client(self, key=None):
        headers = {"Authorization": f"Bearer {key or self.key}"}
        return httpx.Client(base_url=self.url, headers=headers, timeout=PATIENCE_SECONDS, trust_env=False)

    def run(self, *arguments, **variables):
        """Another `paraph` command, with this server's settings."""
        command = [PARAPH, *arguments]
        return subprocess.run(
            command, env=self.env | variables, capture_output=True, text=True, timeout=PATIENCE_SECONDS
        )

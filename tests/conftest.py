import os

import pytest

from tests.support.api import Api
from tests.support.servers import Server, clean_environment


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A real `paraph serve`, which all tests share. `server.new_key()` gives a test a tenant of its own."""
    folder = tmp_path_factory.mktemp("server")
    # The service must start from a folder that holds someone else's modules of the same names.
    for name in ("paraph", "paraph_server", "paraph_workers", "paraph_store"):
        (folder / f"{name}.py").write_text("raise SystemExit('The wrong module was imported.')")
    # All tests call from one address, and some try wrong keys on every route.
    with Server(
        folder, PARAPH_WORKERS="1", PARAPH_SWEEP_SECONDS="0.5", PARAPH_WRONG_KEYS_PER_MINUTE="100000"
    ) as started:
        yield started


@pytest.fixture
def api(server):
    """The admin of a new, empty tenant of `server`."""
    return Api(server)


@pytest.fixture
def _no_settings(monkeypatch):
    """For code that reads the environment in the test's own process."""
    for name in os.environ.keys() - clean_environment().keys():
        monkeypatch.delenv(name)

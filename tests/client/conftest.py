import pytest

from paraph_client import Paraph
from tests.support.cli import example


@pytest.fixture
def client(server):
    with Paraph(server.url, server.new_key()) as connected:
        yield connected


@pytest.fixture(scope="session")
def trained(server):
    """A tenant with the trained writers `scans` and `tablet`."""
    with Paraph(server.url, server.new_key()) as connected:
        for writer, modality in (("scans", "image"), ("tablet", "pen")):
            connected.enroll(writer, [example(modality, n) for n in (1, 2, 3)], wait=True, options={"epochs": 1})
        yield connected

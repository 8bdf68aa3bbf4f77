import pytest

from tests.support.api import Api
from tests.support.servers_deployed import Composed, Embedded


@pytest.fixture(scope="session")
def embedded(tmp_path_factory):
    with Embedded() as deployment:
        yield deployment.start(tmp_path_factory.mktemp("embedded"))


@pytest.fixture(scope="session")
def composed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("composed")
    # Celery puts the working folder on the import path.
    for name in ("paraph", "paraph_workers"):
        (folder / f"{name}.py").write_text("raise SystemExit('The wrong module was imported.')")
    with Composed() as deployment:
        yield deployment.start(folder)


@pytest.fixture(params=["embedded", "composed"])
def deployment(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def api(deployment):
    return Api(deployment.api)

import json
import re
import shutil
import signal

import pytest

from tests.support.api import Api, pen, problem
from tests.support.cli import paraph
from tests.support.servers import Server

pytestmark = pytest.mark.usefixtures("_no_settings")


def test_keys_are_made_listed_and_revoked_and_stored_hashed(server):
    made = json.loads(server.run("keys", "create", "--name=till", "--tenant=shop", "--scope=verify", "--json").stdout)
    with server.client(made["key"]) as http:
        assert http.get("/me").json() == {"id": made["id"], "name": "till", "tenant": "shop", "scopes": ["verify"]}
        assert server.run("keys", "revoke", made["id"]).returncode == 0
        problem(http.get("/me"), 401, "invalid_key")
    listed = server.run("keys", "list").stdout
    assert made["id"] in listed
    assert made["key"] not in listed
    assert not any(made["key"].encode() in file.read_bytes() for file in server.data_dir.glob("paraph.sqlite*"))
    assert server.run("keys", "revoke", made["id"]).returncode == 1


def test_first_start_shows_a_key_once_and_a_stored_key_is_never_promoted(tmp_path):
    with Server(tmp_path, PARAPH_API_KEY="", PARAPH_WORKERS="0", PARAPH_REQUESTS_PER_MINUTE="4") as server:
        first = re.search(r"PARAPH_API_KEY=(\S+)", server.log)[1]
        teller = Api(server, "default", ["verify"])
        admin = server.client(first)
        (job,) = admin.post("/writers/w/enroll", files={"files": pen(0)}).json()["jobs"]
        assert "No worker" in job["note"]
        assert server.stop(signal.SIGINT) == 0

        server.env["PARAPH_API_KEY"] = teller.key
        server.start()
        assert server.log.count("PARAPH_API_KEY=") == 1
        assert teller.json("/me")["scopes"] == ["verify"]
        assert teller.verify(pen(1))["references"] == 1
        assert {admin.get("/me").status_code for _ in range(10)} == {200}
        *_, refused = (teller.get("/me") for _ in range(10))
        problem(refused, 429, "too_many_requests")
        assert "Retry-After" in refused.headers


def test_the_documented_restore_revives_no_key_and_promotes_none(tmp_path, monkeypatch):
    server = Server(tmp_path, PARAPH_WORKERS="0")
    monkeypatch.setenv("PARAPH_DATA_DIR", str(server.data_dir))

    def new_key():
        return json.loads(paraph("keys", "create", "--scope=verify", "--json").stdout)

    leaked, trusted = new_key(), new_key()
    shutil.copytree(server.data_dir, tmp_path / "backup")
    paraph("keys", "revoke", leaked["id"])
    later = new_key()
    shutil.rmtree(server.data_dir)
    shutil.copytree(tmp_path / "backup", server.data_dir)
    assert "mistyped" in paraph("keys", "revoke", "--all", "--keep", "mistyped", status=1).stderr
    paraph("keys", "revoke", "--all", "--keep", trusted["id"])
    server.env["PARAPH_API_KEY"] = later["key"]
    with server:
        assert [server.client(key["key"]).get("/me").status_code for key in (leaked, later, trusted)] == [401, 401, 200]
        assert "gains no rights" in server.log


def test_rotating_the_key_and_adopting_storage_are_commands(tmp_path, monkeypatch):
    monkeypatch.setenv("PARAPH_DATA_DIR", str(tmp_path))
    paraph("adopt-storage", input="n\n", status=1)
    paraph("adopt-storage", "--yes")
    assert len(list((tmp_path / "files").iterdir())) == 1
    old = (tmp_path / "encryption.key").read_text()
    assert str(tmp_path / "encryption.key") in paraph("rotate-key").stdout
    assert (tmp_path / "encryption.key").read_text() != old
    paraph("keys", "list")


def test_a_port_in_use_and_a_missing_broker_are_explained(server):
    taken = server.run("serve", "--port", server.url.rpartition(":")[2])
    assert (taken.returncode, "--port" in taken.stderr) == (1, True)
    alone = server.run("worker")
    assert (alone.returncode, "PARAPH_BROKER_URL" in alone.stderr) == (1, True)

import json
import re
import signal

from tests.support.api import Api, pen, problem
from tests.support.servers import Server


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


def test_a_port_in_use_and_a_missing_broker_are_explained(server):
    taken = server.run("serve", "--port", server.url.rpartition(":")[2])
    assert (taken.returncode, "--port" in taken.stderr) == (1, True)
    alone = server.run("worker")
    assert (alone.returncode, "PARAPH_BROKER_URL" in alone.stderr) == (1, True)

"""A service with low limits and no workers, so that whatever is queued stays queued."""

import http.client
import json
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from paraph_server.cli import importing
from paraph_server.limits import MAX_BODY_BYTES, MAX_QUEUED_JOBS_PER_WRITER
from paraph_store.rotation import rotate
from tests.support.api import Api, image, pen, problem
from tests.support.cli import copy_examples, paraph
from tests.support.servers import PATIENCE_SECONDS, Server

GUESSABLE = "correct-horse-battery"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    limits = {"WORKERS": "0", "SLOW_WORKERS": "0", "QUEUED_SLOW_JOBS": "2", "WRONG_KEYS_PER_MINUTE": "1"}
    variables = {f"PARAPH_{name}": value for name, value in (limits | {"API_KEY": GUESSABLE}).items()}
    with Server(tmp_path_factory.mktemp("limited"), **variables) as started:
        yield started


def test_what_waits_is_capped_for_each_tenant_and_writer(api, server):
    first, _ = (api.enroll([image(0)], writer, model="dcgan") for writer in "ab")
    refused = api.try_enroll([image(0)], "c", model="dcgan")
    assert "2 slow trainings" in problem(refused, 429, "too_many_jobs")
    assert "Retry-After" in refused.headers
    problem(api.get("/writers/c"), 404, "writer_not_found")
    problem(api.post("/writers/a/train?model=gan"), 429, "too_many_jobs")
    problem(api.get("/writers/a/synthesize?model=gan&wait=0"), 429, "too_many_jobs")
    Api(server).enroll([image(0)], model="dcgan")
    api.post(f"/jobs/{first['jobs'][0]['id']}/cancel")
    api.enroll([image(0)], "c", model="dcgan")

    statuses = [api.post(f"/writers/a/train?seed={seed}").status_code for seed in range(MAX_QUEUED_JOBS_PER_WRITER + 1)]
    assert statuses == [202] * MAX_QUEUED_JOBS_PER_WRITER + [429]


def test_import_waits_for_room_in_the_queue(api, server, monkeypatch, tmp_path):
    first, _ = (api.enroll([image(0)], writer, model="dcgan") for writer in "ab")
    copy_examples(tmp_path / "c", "image", [1])
    cancel = SimpleNamespace(sleep=lambda _: api.post(f"/jobs/{first['jobs'][0]['id']}/cancel"))
    monkeypatch.setattr(importing, "time", cancel)
    reach = ("--url", server.url, "--key", server.new_key(api.tenant))
    assert "Waiting for room" in paraph("import", tmp_path / "c", "--model", "dcgan", *reach).stderr
    assert api.json("/writers/c")["references"] == {"image": 1}


def test_wrong_keys_are_throttled_and_shut_out_no_issued_key(api, server):
    chosen = server.client(GUESSABLE)
    assert chosen.get("/me").status_code == 200
    problem(server.client("a guess").get("/me"), 401, "invalid_key")
    refused = server.client("paraph_another_guess").get("/me")
    problem(refused, 429, "too_many_requests")
    assert "Retry-After" in refused.headers
    # Or the throttle would not slow the guessing at all.
    problem(chosen.get("/me"), 429, "too_many_requests")
    assert api.get("/me").status_code == 200


def test_a_tenants_large_bodies_take_turns_and_hold_up_nobody_else(api, server):
    hog = http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=PATIENCE_SECONDS)
    headers = {"Authorization": f"Bearer {api.key}", "Content-Type": "application/json"}
    # More than the sockets hold, so that once it is sent, the service has begun to read it.
    hog.request("POST", "/inspect", bytes(2**25), headers | {"Content-Length": str(MAX_BODY_BYTES)})
    large = json.dumps({"file": json.loads(pen(0))}) + " " * 2**20

    def inspect(caller, body):
        return caller.post("/inspect", content=body, headers={"Content-Type": "application/json"}).status_code

    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(inspect, api, large)
        assert (inspect(Api(server), large), inspect(api, large.strip()), waiting.done()) == (200, 200, False)
        hog.close()
        assert waiting.result() == 200


def test_after_a_rotation_the_service_asks_for_a_restart_and_then_has_everything(api, server):
    headers = {"Idempotency-Key": "once"}
    first = api.try_enroll([pen(0)], headers=headers).json()
    rotate(server.store.settings)
    for refused in (api.get("/ready"), api.try_verify(pen(1)), api.try_enroll([pen(0)], "new"), api.get("/audit")):
        assert "restarting" in problem(refused, 503, "unavailable")
    server.stop()
    del server.store
    server.start()
    assert api.try_enroll([pen(0)], headers=headers).json() == first
    assert api.verify(pen(1))["references"] == 1
    assert [event["action"] for event in api.json("/audit", writer_id="w")["items"]] == ["verify", "enroll"]

import http.client
import re

import httpx
import pytest

from paraph_server.errors import Refusal
from paraph_server.http.throttle import Throttle
from paraph_store.keys import SCOPES
from tests.support.api import Api, pen, problem, untimed

NEEDED = {
    "enroll": {"enroll", "train", "cancel_job"},
    "verify": {"verify", "get_verification"},
    "review": {"list_reviews", "get_review", "settle_review", "get_sample", "get_sample_preview"},
    "synthesize": {"synthesize", "get_sample", "get_sample_preview", "get_checkpoint_sheet"},
    "admin": {"delete_writer", "delete_sample", "export_writer", "list_audit_events", "get_metrics"},
}


def operations(api):
    for path, methods in api.json("/openapi.json")["paths"].items():
        for method, operation in methods.items():
            yield operation["operationId"], method, path


def test_every_route_but_health_needs_a_valid_key(api, server):
    with httpx.Client(base_url=server.url, trust_env=False) as anonymous, server.client("wrong") as stranger:
        assert anonymous.get("/health").status_code == anonymous.get("/").status_code == 200
        for name, method, path in operations(api):
            if name != "health":
                url = re.sub("{.*?}", "x", path)
                problem(reply := anonymous.request(method, url), 401, "missing_key")
                assert reply.headers["WWW-Authenticate"] == "Bearer"
                problem(stranger.request(method, url), 401, "invalid_key")


@pytest.mark.parametrize("scope", SCOPES[:-1])
def test_a_scope_opens_its_routes_and_no_others(api, scope):
    limited = api.with_scopes(scope)
    replies = {name: limited.http.request(method, re.sub("{.*?}", "x", path)) for name, method, path in operations(api)}
    refused = {name for name, reply in replies.items() if reply.status_code == 403}
    assert refused == set().union(*NEEDED.values()) - NEEDED[scope]


def test_a_tenant_sees_nothing_of_another(api, server):
    enrolment, other = api.train([pen(0)]), Api(server)
    ids = {
        "writer_id": "w",
        "sample_id": enrolment["samples"][0]["id"],
        "job_id": enrolment["jobs"][0]["id"],
        "checkpoint_id": api.synthesize()["checkpoint"],
        "verification_id": api.verify(pen(1), headers={"Idempotency-Key": "k"})["id"],
        "review_id": api.with_scopes("enroll").enroll([untimed(2)])["samples"][0]["id"],
    }
    for name, method, path in operations(api):
        if "{" in path and name != "enroll":
            body = {"outcome": "genuine"} if name == "settle_review" else None
            assert other.http.request(method, path.format(**ids), json=body).status_code == 404, name
    for path in ("/writers", "/jobs", "/jobs?writer_id=w", "/audit", "/audit?writer_id=w", "/reviews?writer_id=w"):
        assert other.get(path).json()["items"] == []
    problem(other.try_verify(pen(1), headers={"Idempotency-Key": "k"}), 404, "writer_not_found")
    other.enroll([pen(0, writer=2)])
    assert other.verify(pen(1), headers={"Idempotency-Key": "k"})["decision"] == "reject"
    problem(other.get("/writers/w/samples/{sample_id}".format(**ids)), 404, "sample_not_found")
    problem(other.get("/writers/w/synthesize?checkpoint={checkpoint_id}".format(**ids)), 404, "checkpoint_not_found")


@pytest.mark.parametrize(("scope", "status"), [(None, 401), ("verify", 403), ("enroll", 413)])
def test_a_refusal_does_not_wait_for_the_body(server, scope, status):
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=60)
    headers = {"Content-Type": "application/json", "Content-Length": str(10**10)}
    key = server.new_key(scopes=[scope]) if scope else "wrong"
    connection.request("POST", "/writers/w/enroll", headers=headers | {"Authorization": f"Bearer {key}"})
    assert connection.getresponse().status == status
    connection.close()


def test_a_key_is_throttled_alone_and_told_how_long_to_wait():
    throttle = Throttle(2, "{} a minute.")
    for key in ("busy", "busy", "calm"):
        throttle.admit(key)
    with pytest.raises(Refusal) as refused:
        throttle.admit("busy")
    assert refused.value.status == 429
    assert 0 < int(refused.value.headers["Retry-After"]) <= 30

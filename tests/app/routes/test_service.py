import json
import re

from prometheus_client.parser import text_string_to_metric_families

from tests.support.api import pen
from tests.support.servers import until


def test_readiness(api):
    assert api.json("/ready") == {"database": True, "files": True, "broker": None, "workers": 1}


def test_metrics_count_requests_and_name_no_writer(api):
    api.enroll([pen(0)], "a-private-name")
    api.verify(pen(1), "a-private-name")
    text = api.get("/metrics").text
    families = {family.name: family.samples for family in text_string_to_metric_families(text)}
    assert any(sample.labels["route"] == "/writers/{writer_id}/enroll" for sample in families["paraph_request_seconds"])
    assert families["paraph_verifications"]
    assert "a-private-name" not in text


def test_the_catalog_lists_models_options_and_limits(api):
    catalog = api.json("/models")
    dcgan = next(generator for generator in catalog["generators"] if generator["name"] == "dcgan")
    assert (dcgan["slow"], "size" in dcgan["options"]) == (True, True)
    assert catalog["limits"]["samples_per_json"] == 1000


def test_the_docs_page_needs_no_key_and_no_internet(server):
    with server.client("no key") as http:
        page = http.get("/docs").text
        assets = re.findall(r'(?:src|href)="([^"]+)"', page)
        assert len(assets) >= 2
        assert all(asset.startswith("/") and http.get(asset).is_success for asset in assets)
        assert '"validatorUrl": null' in page


def test_the_examples_in_the_docs_can_be_sent_as_they_are(api):
    paths = api.json("/openapi.json")["paths"]
    for path, query in (("/writers/{writer_id}/enroll", "train=false"), ("/verify", ""), ("/inspect", "")):
        example = paths[path]["post"]["requestBody"]["content"]["application/json"]["example"]
        assert api.post(f"{path.format(writer_id='writer-1')}?{query}", json=example).is_success


def test_the_audit_log_says_which_key_did_what_and_outlives_the_writer(api):
    teller = api.with_scopes("verify")
    sample = api.train([pen(0), pen(1)])["samples"][0]["id"]
    api.synthesize(n=3)
    result = teller.verify(pen(2), headers={"X-Request-ID": "audited"})
    api.delete(f"/writers/w/samples/{sample}")
    api.delete("/writers/w")
    api.enroll([pen(0)], "other")
    first = api.json("/audit", writer_id="w", limit=3)
    events = first["items"] + api.json("/audit", writer_id="w", cursor=first["next"])["items"]
    assert [event["action"] for event in events] == ["delete_writer", "delete_sample", "verify", "synthesize", "enroll"]
    assert (events[2]["key_id"], events[2]["request_id"]) == (teller.json("/me")["id"], "audited")
    assert events[2]["detail"] == {"verification": result["id"], "decision": result["decision"], "flags": []}


def test_logs_carry_the_request_id_and_no_key_or_signature(api, server):
    secret = {"strokes": [{"x": [987654321, "NaN"], "y": [1]}]}
    reply = api.post("/inspect", json={"file": secret})
    request_id = reply.headers["x-request-id"]
    assert (reply.status_code, reply.json()["request_id"]) == (422, request_id)
    (line,) = until(lambda: [line for line in server.log.splitlines() if request_id in line])
    assert json.loads(line).items() >= {"route": "/inspect", "status": 422, "code": reply.json()["code"]}.items()
    assert not any(private in server.log + reply.text for private in ("987654321", api.key, server.key))


def test_every_sight_of_a_reference_and_every_training_is_audited(api):
    sample = api.enroll([pen(0)])["samples"][0]["id"]
    checkpoint = api.synthesize(model="classic")["checkpoint"]
    for path in (f"samples/{sample}", f"samples/{sample}/preview", f"checkpoints/{checkpoint}/sheet"):
        api.get(f"/writers/w/{path}").raise_for_status()
    for _ in range(2):
        api.verify(pen(1), picture=True, headers={"Idempotency-Key": "k"})
    events = api.json("/audit")["items"][::-1]
    assert [event["detail"] for event in events if event["action"] == "read_sample"] == [
        {"samples": [sample], "form": form} for form in ("file", "preview", "sheet", "picture", "picture")
    ]
    assert (events[1]["action"], events[1]["detail"]) == ("train", {"jobs": [api.json("/jobs")["items"][0]["id"]]})

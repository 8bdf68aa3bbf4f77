import base64
import io
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from paraph import read
from paraph.io.writing import write
from paraph.verification.turns import turned
from paraph_store import calibration
from tests.support.api import image, pen, problem


@pytest.mark.parametrize("sign", [pen, image])
def test_it_works_untrained_and_explains_itself(api, sign):
    references = [sample["id"] for sample in api.enroll([sign(seed) for seed in range(5)])["samples"]]
    genuine, stranger = api.verify(sign(5)), api.verify(sign(5, writer=2), picture=True)
    assert (genuine["decision"], genuine["flags"], genuine["checkpoint"]) == ("accept", [], None)
    assert stranger["score"] < stranger["thresholds"]["review"] <= genuine["threshold"] <= genuine["score"]
    assert (stranger["decision"], genuine["nearest"] in references) == ("reject", True)
    assert stranger["differences"]
    assert Image.open(io.BytesIO(base64.b64decode(stranger["picture"]))).format == "PNG"
    assert api.json(f"/verifications/{stranger['id']}") == stranger | {"picture": None}


def test_json_gives_the_same_score_as_multipart(api):
    api.enroll([pen(0)])
    reply = api.post("/verify", json={"writer_id": "w", "file": json.loads(pen(1))})
    assert reply.json()["score"] == api.verify(pen(1))["score"]


@pytest.mark.parametrize(("enrolled", "probe"), [(pen, image), (image, pen)])
def test_across_modalities_the_reply_says_so(api, enrolled, probe):
    api.enroll([enrolled(0), enrolled(1)])
    genuine = api.verify(probe(2))
    assert "shape" in " ".join(genuine["notes"])
    assert genuine["score"] > api.verify(probe(2, writer=2))["score"]


def test_operating_points_move_the_threshold_and_not_the_score(api):
    api.enroll([pen(0)])
    results = [api.verify(pen(1), operating_point=name) for name in ("lenient", "balanced", "strict")]
    assert results[0]["threshold"] < results[1]["threshold"] < results[2]["threshold"]
    assert len({result["score"] for result in results}) == 1


def test_fitted_thresholds_apply_at_once(api, server):
    api.enroll([pen(seed) for seed in range(5)])
    default = api.verify(pen(5))["thresholds"]
    calibration.save(server.store, "pen", "paraph", {1: (0.7, 0.1), 5: (0.6, 0.3), 8: (0.5, 0.4)}, 0.01)
    try:
        assert api.verify(pen(5))["thresholds"] == pytest.approx({"accept": 0.6, "review": 0.3})
    finally:
        calibration.clear(server.store)
    assert api.verify(pen(5))["thresholds"] == default


def test_refusals_are_not_rejections(api):
    api.enroll([pen(0)])
    problem(api.try_verify(pen(1), "nobody"), 404, "writer_not_found")
    problem(api.try_verify(pen(1), verifier="nonesuch"), 422, "unknown_verifier")
    problem(api.try_verify(b'{"strokes": [{"x": [0, 50, 99], "y": [0, 50, 99]}]}'), 422, "too_simple")
    unreadable = api.try_verify(b"not a signature")
    assert (unreadable.status_code, unreadable.json()["detail"][:10]) == (422, "probe.sig:")


def test_a_verifier_that_needs_training_queues_it(api):
    api.enroll([pen(0)])
    waiting = api.try_verify(pen(1), verifier="dwscnn", wait=0)
    (job,) = api.json("/jobs")["items"]
    assert job["id"] in problem(waiting, 409, "training_in_progress")
    assert (job["model"], int(waiting.headers["Retry-After"]) > 0) == ("osvgan", True)
    api.post(f"/jobs/{job['id']}/cancel")
    assert "/train?model=osvgan" in problem(api.try_verify(pen(1), verifier="dwscnn"), 409, "training_cancelled")


def test_a_repeated_probe_or_reference_is_a_replay_with_the_same_score(api):
    api.enroll([image(seed) for seed in range(3)])
    first, second = api.verify(image(3)), api.verify(image(3))
    assert (first["flags"], second["flags"], second["decision"]) == ([], ["replay"], "review")
    assert second["score"] == first["score"]
    reference = Image.open(io.BytesIO(image(0))).convert("RGB")
    reference.resize((reference.width * 3 // 4, reference.height * 3 // 4)).save(smaller := io.BytesIO(), "JPEG")
    assert api.verify(smaller.getvalue())["flags"] == ["replay"]


def test_fingerprints_belong_to_one_writer(api):
    for writer in ("w", "twin"):
        api.enroll([pen(0)], writer)
        assert api.verify(pen(1), writer)["flags"] == []


def test_of_copies_sent_at_once_only_one_is_no_replay(api):
    api.enroll([pen(0)])
    with ThreadPoolExecutor(6) as pool:
        flags = sorted(result["flags"] for result in pool.map(api.verify, [pen(1)] * 6))
    assert flags == [[], *[["replay"]] * 5]


def test_retries_with_one_idempotency_key_get_one_result(api):
    api.enroll([pen(0)])
    headers = {"Idempotency-Key": "cheque-1"}
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: api.verify(pen(1), headers=headers, picture=True), range(5)))
    assert results == [results[0]] * 5
    assert results[0]["flags"] == []
    problem(api.try_verify(pen(2), headers=headers, picture=True), 422, "idempotency_key_reused")
    assert api.verify(pen(1), headers={"Idempotency-Key": "cheque-2"})["flags"] == ["replay"]


def test_failures_are_limited_per_writer_across_keys_but_not_for_admins(api, server):
    for writer in ("w", "other"):
        api.enroll([pen(0), pen(1)], writer)
    teller, limit = api.with_scopes("verify"), server.store.settings.failed_verifications
    api.verify(pen(0, writer=2))
    with ThreadPoolExecutor(4) as pool:
        statuses = [reply.status_code for reply in pool.map(teller.try_verify, [pen(0, writer=2)] * (limit + 3))]
    assert sorted(statuses) == [200] * limit + [429] * 3
    another = api.with_scopes("verify", "enroll")
    for refused in (another.try_verify(pen(2)), another.try_enroll([pen(2)])):
        problem(refused, 429, "too_many_failures")
        assert 0 < int(refused.headers["Retry-After"]) <= server.store.settings.failure_window_seconds
    assert teller.verify(pen(2), "other")["flags"] == api.verify(pen(2))["flags"] == []


def test_only_a_key_that_may_see_references_gets_a_picture(api):
    api.enroll([pen(0)])
    teller = api.with_scopes("verify")
    as_field = teller.post("/verify", data={"writer_id": "w", "picture": "true"}, files={"file": pen(1)})
    for refused in (teller.try_verify(pen(1), picture=True), as_field):
        assert "review scope" in problem(refused, 403, "missing_scope")
    assert [event["action"] for event in api.json("/audit")["items"]] == ["enroll"]
    assert teller.verify(pen(1))["flags"] == []
    assert all(
        api.with_scopes("verify", scope).verify(pen(2), picture=True)["picture"] for scope in ("review", "synthesize")
    )


def test_a_verify_key_starts_no_training(api):
    api.enroll([pen(0)])
    refused = api.with_scopes("verify").try_verify(pen(1), verifier="dwscnn", wait=0)
    assert "/train?model=osvgan" in problem(refused, 403, "missing_scope")
    assert api.json("/jobs")["items"] == []


def test_a_turned_copy_of_an_earlier_probe_is_a_replay(api):
    api.enroll([pen(seed) for seed in range(3)])
    assert api.verify(pen(5))["decision"] == "accept"
    again = api.verify(write(turned(read(pen(5)).signature, 1), "json").data)
    assert (again["decision"], again["flags"]) == ("review", ["replay"])

"""Who may add a reference, and what waits for a person."""

import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from paraph.invented import InventedWriter
from paraph.io.writing import write
from paraph_server.limits import MAX_PENDING_PER_WRITER
from paraph_store import calibration
from tests.support.api import image, pen, problem, rows_of, untimed


@pytest.fixture
def clerk(api):
    return api.with_scopes("enroll")


@pytest.fixture
def _one_reference_is_too_few(server):
    """Calibrated so that one reference accepts nothing, and two accept the writer."""
    calibration.save(server.store, "pen", "paraph", {1: (1.0, 0.01), 2: (0.5, 0.01)}, 0.01)
    yield
    calibration.clear(server.store)


def statuses(enrolment):
    return [sample["status"] for sample in enrolment["samples"]]


def held(clerk, file, **params):
    (sample,) = clerk.enroll([file], **params)["samples"]
    assert sample["status"] == "pending"
    return sample["id"]


def settle(api, review, outcome, **more):
    return api.post(f"/reviews/{review}", json={"outcome": outcome, **more})


def references(api):
    return api.json("/writers/w")["references"]


def test_a_signature_saved_sideways_is_accepted_but_is_no_reference(api, clerk):
    clerk.enroll([pen(seed) for seed in range(3)])
    upright = InventedWriter(1).sign(5)
    sideways = write(replace(upright, x=upright.y, y=-upright.x), "json").data
    held(clerk, sideways)
    assert api.verify(sideways)["decision"] == "accept"


@pytest.mark.parametrize("sign", [pen, image])
def test_five_signatures_go_in_one_at_a_time(api, clerk, sign):
    for seed in range(5):
        clerk.enroll([sign(seed)])
    assert list(references(api).values()) == [5]
    assert api.json("/reviews")["items"] == []


def test_a_doubtful_signature_is_pending_and_used_for_nothing(api, clerk):
    own = [sample["id"] for sample in clerk.train([pen(0), pen(1)])["samples"]]
    before = api.verify(pen(2))
    enrolment = clerk.enroll([untimed(3)], model="classic")
    (sample,) = enrolment["samples"]
    assert (sample["label"], sample["status"], enrolment["consistency"]) == ("genuine", "pending", {"pen": None})
    assert sample["id"] in enrolment["note"]
    assert "/reviews/" in enrolment["note"]
    assert [job["status"] for job in enrolment["jobs"]] == ["succeeded"]

    after = api.verify(pen(2))
    assert (after["score"], after["references"], references(api)) == (before["score"], 2, {"pen": 2})
    api.ended(api.post("/writers/w/train?model=classic&seed=1").json()["jobs"][0])
    assert api.json("/writers/w")["checkpoints"][0]["samples"] == own
    assert held(clerk, untimed(3)) == sample["id"]
    (item,) = api.json("/reviews")["items"]
    assert (item["id"], item["writer_id"], item["outcome"], item["external_id"]) == (sample["id"], "w", None, None)
    assert "timing" in " ".join(item["reasons"])


def test_a_writer_is_not_taken_over_in_a_modality_that_it_lacks(api, clerk):
    clerk.enroll([pen(0), pen(1), pen(2)])
    first, second = clerk.enroll([image(3), image(4)], model="classic")["samples"]
    assert (first["status"], second["status"], references(api)) == ("pending", "pending", {"pen": 3})
    assert api.json("/jobs")["items"] == []
    assert api.verify(image(5))["decision"] == "review"

    assert settle(api, first["id"], "genuine").json()["outcome"] == "genuine"
    assert references(api) == {"pen": 3, "image": 2}
    (job,) = api.json("/jobs")["items"]
    assert (job["modality"], job["model"], api.ended(job)["status"]) == ("image", "classic", "succeeded")


def test_a_writer_whose_references_were_deleted_is_not_anyones_to_take(api, clerk):
    (sample,) = clerk.enroll([pen(0)])["samples"]
    api.delete(f"/writers/w/samples/{sample['id']}")
    review = held(clerk, pen(0, writer=2))
    assert api.json(f"/reviews/{review}")["score"] is None
    problem(api.try_verify(pen(1, writer=2)), 409, "no_references")


def test_known_forgeries_may_come_before_the_first_reference(clerk):
    clerk.enroll([pen(0, writer=2)], label="forgery")
    assert statuses(clerk.enroll([pen(0), pen(1)])) == ["enrolled"] * 2


def test_copies_of_one_signature_fill_no_slots(api, clerk):
    def moved(seed, by):
        strokes = json.loads(pen(seed))["strokes"]
        return json.dumps({"strokes": [stroke | {"x": [x + by for x in stroke["x"]]} for stroke in strokes]})

    clerk.enroll([pen(0), pen(1)])
    enrolment = clerk.enroll([moved(0, 5), pen(2), moved(2, 5)])
    assert statuses(enrolment) == ["pending", "enrolled", "pending"]
    assert "duplicate" in enrolment["samples"][0]["warnings"][-2]


@pytest.mark.usefixtures("_one_reference_is_too_few")
def test_pending_samples_follow_once_the_references_accept_them(api, clerk):
    clerk.enroll([pen(0)])
    waiting = [held(clerk, pen(1), model="classic"), held(clerk, untimed(2))]
    enrolment = api.enroll([pen(3)])
    assert (enrolment["promoted"], references(api)) == (waiting[:1], {"pen": 3})
    assert [job["model"] for job in enrolment["jobs"]] == ["classic"]
    assert [item["id"] for item in api.json("/reviews")["items"]] == waiting[1:]
    promoted = api.json(f"/reviews/{waiting[0]}")
    assert (promoted["outcome"], promoted["settled_by"]) == ("genuine", None)
    assert {"sample": waiting[0], "outcome": "genuine"} in [event["detail"] for event in api.json("/audit")["items"]]


def test_an_admin_who_sends_a_pending_file_vouches_for_it(api, clerk):
    clerk.enroll([pen(0)])
    review = held(clerk, untimed(1))
    problem(clerk.try_enroll([untimed(1)], label="forgery"), 422, "label_conflict")
    assert statuses(api.enroll([untimed(1)])) == ["enrolled"]
    assert api.json(f"/reviews/{review}")["settled_by"] == api.json("/me")["id"]


def test_a_reviewer_sees_and_settles_but_cannot_synthesize(api, clerk):
    reference = clerk.enroll([pen(0)])["samples"][0]["id"]
    review, reviewer = held(clerk, untimed(1)), api.with_scopes("review")
    problem(settle(clerk, review, "genuine"), 403, "missing_scope")
    problem(reviewer.get("/writers/w/synthesize"), 403, "missing_scope")
    assert all(reviewer.get(f"/writers/w/samples/{each}/preview").is_success for each in (reference, review))
    problem(settle(reviewer, review, "maybe"), 422, "invalid_request")
    settled = settle(reviewer, review, "genuine").json()
    assert (settled["settled_by"], references(api)) == (reviewer.json("/me")["id"], {"pen": 2})
    assert settle(api, review, "genuine").json() == settled
    (event,) = (event for event in api.json("/audit")["items"] if event["action"] == "review")
    assert (event["key_id"], event["detail"]) == (settled["settled_by"], {"sample": review, "outcome": "genuine"})


def test_a_forgery_is_erased_unless_it_is_to_be_learned(api, clerk):
    clerk.enroll([pen(0)])
    erased, kept, deleted = (held(clerk, untimed(seed)) for seed in (1, 2, 3))
    settle(api, erased, "forgery")
    settle(api, kept, "forgery", learn=True)
    api.delete(f"/writers/w/samples/{deleted}")
    assert [(s["id"], s["label"], s["status"]) for s in api.json("/writers/w")["samples"][1:]] == [
        (kept, "forgery", "enrolled")
    ]
    assert (len(list(api.folder().iterdir())), api.json("/reviews")["items"]) == (2, [])
    problem(settle(api, erased, "genuine"), 409, "already_settled")
    exported = json.loads(zipfile.ZipFile(io.BytesIO(api.get("/writers/w/export").content)).read("reviews.json"))
    assert [(item["id"], item["outcome"]) for item in exported] == [(erased, "forgery"), (kept, "forgery")]
    uid = api.uid()
    api.delete("/writers/w")
    assert rows_of(api.server, uid) == []


def test_of_reviewers_who_disagree_at_once_one_outcome_stands(api, clerk):
    clerk.enroll([pen(0)])
    review, outcomes = held(clerk, untimed(1)), ["genuine", "forgery"] * 3
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda outcome: settle(api, review, outcome), outcomes))
    stood = api.json(f"/reviews/{review}")["outcome"]
    assert [reply.status_code for reply in replies] == [200 if outcome == stood else 409 for outcome in outcomes]
    assert references(api) == {"pen": 1 + (stood == "genuine")}


def test_pending_samples_lock_nobody_out_but_are_capped_and_then_count_as_failures(api, clerk, server):
    clerk.enroll([pen(0), pen(1), pen(2)])
    for shift in range(MAX_PENDING_PER_WRITER):
        held(clerk, untimed(3, shift))
    first = api.json("/reviews", limit=15)
    assert len(first["items"] + api.json("/reviews", writer_id="w", cursor=first["next"])["items"]) == 20
    assert statuses(clerk.enroll([pen(4)])) == ["enrolled"]
    for _ in range(server.store.settings.failed_verifications):
        problem(clerk.try_enroll([untimed(5)]), 409, "too_many_pending")
    problem(clerk.try_enroll([untimed(5)]), 429, "too_many_failures")

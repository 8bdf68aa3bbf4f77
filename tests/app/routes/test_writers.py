import base64
import io
import json
import zipfile

import numpy as np
import pytest
from PIL import Image, ImageDraw

from paraph.limits import MAX_FILES_PER_REQUEST, MAX_SAMPLES_PER_WRITER
from tests.support.api import image, pen, problem, rows_of
from tests.support.servers import until


def blank():
    Image.new("L", (300, 100), 255).save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


def test_enrolment_gives_a_sample_a_file_and_a_job_a_modality(api):
    enrolment = api.train([image(0), pen(0), pen(1)])
    assert [(s["name"], s["modality"]) for s in enrolment["samples"]] == [
        ("0.sig", "image"),
        ("1.sig", "pen"),
        ("2.sig", "pen"),
    ]
    assert [job["modality"] for job in enrolment["jobs"]] == ["image", "pen"]
    assert enrolment["consistency"]["image"] is None
    assert 0.5 < enrolment["consistency"]["pen"] <= 1
    writer = api.json("/writers/w")
    assert writer["references"] == {"image": 1, "pen": 2}
    assert writer["samples"] == enrolment["samples"]
    assert {c["id"] for c in writer["checkpoints"]} == {job["checkpoint"] for job in writer["jobs"]}


def test_json_takes_pen_objects_base64_and_data_urls(api):
    encoded = [base64.b64encode(image(seed)).decode() for seed in range(2)]
    files = [json.loads(pen(0)), {"pen": json.loads(pen(1))}, encoded[0], f"data:image/png;base64,{encoded[1]}"]
    reply = api.post("/writers/w/enroll?train=false", json={"files": files})
    assert [sample["modality"] for sample in reply.json()["samples"]] == ["pen", "pen", "image", "image"]
    assert reply.json()["jobs"] == []


@pytest.mark.parametrize(
    "bad",
    [b"", b"not a signature", blank(), b'{"strokes": [{"x": [0, 50, 99], "y": [0, 50, 99]}]}'],
    ids=["empty", "text", "blank", "line"],
)
def test_one_bad_file_is_named_and_nothing_is_stored(api, bad):
    refused = api.try_enroll([pen(0), bad])
    assert refused.status_code == 422
    assert refused.json()["detail"].startswith("1.sig: ")
    problem(api.get("/writers/w"), 404, "writer_not_found")


@pytest.mark.parametrize("writer", ["-dash", "a b", "x" * 129, "caf%C3%A9", "a%00b", "%3Cb%3E", "a%0A"])
def test_an_odd_writer_id_is_refused_with_the_rule(api, writer):
    assert "letters, digits" in problem(api.try_enroll([pen(0)], writer), 422, "invalid_request")


@pytest.mark.parametrize(
    ("params", "code"),
    [
        ({"model": "nonesuch"}, "unknown_model"),
        ({"model": "dcgan"}, "unknown_model"),
        ({"epochs": 10**6}, "invalid_option"),
        ({"epoch": 5}, "invalid_option"),
        ({"crop": "1,2"}, "invalid_request"),
    ],
)
def test_a_bad_option_is_refused_and_nothing_is_stored(api, params, code):
    problem(api.try_enroll([pen(0)], **params), 422, code)
    assert api.json("/writers")["items"] == []


def test_limits_on_files_and_samples(api):
    problem(api.try_enroll([pen(0)] * (MAX_FILES_PER_REQUEST + 1)), 422, "too_many_files")
    stroke = json.loads(pen(0))["strokes"][0]
    distinct = [json.dumps({"strokes": [{"x": [x + n for x in stroke["x"]], "y": stroke["y"]}]}) for n in range(201)]
    for start in range(0, MAX_SAMPLES_PER_WRITER, MAX_FILES_PER_REQUEST):
        api.enroll(distinct[start : start + MAX_FILES_PER_REQUEST], label="forgery")
    assert "200 known forgeries" in problem(api.try_enroll(distinct[-1:], label="forgery"), 422, "too_many_samples")
    assert api.enroll([pen(0)])["samples"][0]["status"] == "enrolled"


def test_small_files_that_decode_to_too_much_are_refused_before_all_are_read(api):
    def scribble():
        picture = Image.new("RGB", (2000, 2000), "white")
        turns = np.linspace(0, 6, 300)[:, None] * (2, 3) + (1, 0)
        ImageDraw.Draw(picture).line((1000 + 980 * np.sin(turns)).ravel().tolist(), "navy", 7)
        picture.save(buffer := io.BytesIO(), "PNG", compress_level=1)
        return buffer.getvalue()

    refused = api.try_enroll([scribble()] * 12 + [b"never read"], label="forgery")
    assert "128 MiB once decoded" in problem(refused, 422, "too_many_samples")


def test_a_duplicate_is_kept_once_and_leaves_the_score_alone(api):
    first = api.enroll([pen(0), pen(1)])["samples"]
    score = api.verify(pen(2))["score"]
    (again,) = api.enroll([pen(1)])["samples"]
    assert again["id"] == first[1]["id"]
    assert "duplicate" in again["warnings"][-1]
    assert api.verify(pen(2))["score"] == score
    problem(api.try_enroll([pen(1)], label="forgery"), 422, "label_conflict")


def test_repeating_an_enrolment_trains_again_only_if_something_has_changed(api):
    (first,) = api.train([pen(0)])["jobs"]
    assert api.train([pen(0)])["jobs"][0]["id"] == first["id"]
    api.enroll([pen(1)])
    assert api.train([pen(0)])["jobs"][0]["id"] != first["id"]


def test_an_outlier_is_warned_of(api):
    samples = api.enroll([pen(0), pen(1), pen(2), pen(0, writer=2)])["samples"]
    assert [any("outlier" in warning for warning in s["warnings"]) for s in samples] == [False, False, False, True]


def test_a_known_forgery_is_never_a_reference(api):
    assert api.enroll([pen(0, writer=2)], label="forgery")["jobs"] == []
    problem(api.try_verify(pen(1)), 409, "no_references")
    api.enroll([pen(0)])
    result = api.verify(pen(1, writer=2))
    assert (result["references"], result["decision"]) == (1, "reject")


def test_only_an_admin_adds_a_signature_that_does_not_match(api):
    clerk = api.with_scopes("enroll")
    clerk.enroll([pen(0), pen(1), pen(2)])
    clerk.enroll([pen(3)])
    for stranger in (pen(0, writer=2), image(0, writer=2)):
        assert "admin scope" in problem(clerk.try_enroll([pen(4), stranger]), 403, "signature_mismatch")
    assert api.json("/writers/w")["references"] == {"pen": 4}
    assert "does not match" in api.enroll([pen(0, writer=2)])["samples"][0]["warnings"][-1]


def test_a_retried_enrolment_changes_nothing(api):
    headers = {"Idempotency-Key": "once"}
    first, second = (api.try_enroll([pen(0)], headers=headers, model="classic") for _ in range(2))
    assert (second.status_code, second.json()) == (202, first.json())
    assert len(api.json("/jobs")["items"]) == 1
    problem(api.try_enroll([pen(1)], headers=headers, model="classic"), 422, "idempotency_key_reused")


def test_a_retried_enrolment_does_not_bring_an_erased_writer_back(api):
    assert api.try_enroll([pen(0)], headers={"Idempotency-Key": "once"}).status_code == 202
    api.delete("/writers/w")
    problem(api.try_enroll([pen(0)], headers={"Idempotency-Key": "once"}), 409, "writer_erased")
    problem(api.get("/writers/w"), 404, "writer_not_found")
    assert api.try_enroll([pen(0)], headers={"Idempotency-Key": "anew"}).status_code == 202


def test_writers_are_paged_and_searched(api):
    for name in ("b_1", "a1", "B21", "c1"):
        api.enroll([pen(0)], name)
    first = api.json("/writers", limit=3)
    second = api.json("/writers", limit=3, cursor=first["next"])
    assert sorted(writer["id"] for writer in first["items"] + second["items"]) == ["B21", "a1", "b_1", "c1"]
    assert second["next"] is None
    found = {text: {w["id"] for w in api.json("/writers", search=text)["items"]} for text in ("b", "_", "%", "\0")}
    assert found == {"b": {"b_1", "B21"}, "_": {"b_1"}, "%": set(), "\0": set()}


def test_deleting_leaves_no_trace_in_the_data_folder(api, server):
    name = "erase-this-writer"
    api.train([pen(0), image(0)], name)
    result = api.verify(pen(1), name, headers={"Idempotency-Key": "k"})
    api.synthesize(name, modality="pen")
    uid, folder = api.uid(name), api.folder(name)
    assert api.delete(f"/writers/{name}").status_code == 204
    problem(api.delete(f"/writers/{name}"), 404, "writer_not_found")
    problem(api.get(f"/verifications/{result['id']}"), 404, "verification_not_found")
    assert not folder.exists()
    assert rows_of(server, uid) == []
    assert not any(name.encode() in file.read_bytes() for file in server.data_dir.glob("paraph.sqlite*"))
    assert name not in server.log

    api.enroll([pen(0, writer=2)], name)
    again = api.verify(pen(1), name, headers={"Idempotency-Key": "k"})
    assert (again["decision"], again["flags"]) == ("reject", [])


def test_an_export_holds_the_samples_checkpoints_and_records(api):
    samples = api.train([pen(0), image(0)])["samples"]
    result = api.verify(pen(1))
    archive = zipfile.ZipFile(io.BytesIO(api.get("/writers/w/export").content))
    assert json.loads(archive.read("verifications.json")) == [result]
    assert [event["action"] for event in json.loads(archive.read("audit.json"))] == ["export", "verify", "enroll"]
    assert sum(name.endswith(".safetensors") for name in archive.namelist()) == 2
    exported = [archive.read(name) for name in archive.namelist() if name.startswith("genuine/")]
    assert [s["modality"] for s in api.enroll(exported, "copy")["samples"]] == [s["modality"] for s in samples]


def test_retraining_replaces_the_checkpoint_and_prunes_old_ones(api):
    api.train([pen(0)])
    made = [api.ended(api.post(f"/writers/w/train?model=classic&seed={seed}").json()["jobs"][0]) for seed in (1, 2)]
    assert made[1]["options"] == {"seed": 2}
    assert [c["id"] for c in api.json("/writers/w")["checkpoints"]] == [job["checkpoint"] for job in reversed(made)]
    assert api.synthesize()["checkpoint"] == made[1]["checkpoint"]
    until(lambda: len(list(api.folder().glob("checkpoint-*"))) == 2)
    problem(api.post("/writers/w/train?modality=image"), 422, "modality_missing")

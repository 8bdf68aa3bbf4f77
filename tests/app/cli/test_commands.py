"""The commands that talk to a server."""

import json
import shutil
import socket
import zipfile

import pytest
from PIL import Image

from paraph.invented import InventedWriter
from paraph.io.writing import write
from paraph.limits import MAX_FILES_PER_REQUEST
from tests.support.api import pen, untimed
from tests.support.cli import EXAMPLES, copy_examples, example, paraph


@pytest.fixture(autouse=True)
def _own_tenant(server, monkeypatch, tmp_path):
    monkeypatch.setenv("PARAPH_URL", server.url)
    monkeypatch.setenv("PARAPH_API_KEY", server.new_key())
    monkeypatch.chdir(tmp_path)


def result_of(*arguments, **options):
    return json.loads(paraph(*arguments, "--json", **options).stdout)


def references():
    return {writer["id"]: writer["references"] for writer in result_of("writers")}


def test_enrol_train_and_save_samples_in_each_form(tmp_path):
    said = paraph("enroll", "writer-1", example("pen", 1), example("pen", 2), "--model", "classic").stdout
    assert "Enrolled 2 pen signatures for writer-1" in said
    assert "The pen generator is ready." in said

    sampling = ("-n", 3, "--model", "classic")
    saved = result_of("synthesize", "writer-1", "out", *sampling, "--encoding", "svg", "--seed", 4)
    assert (saved["seed"], saved["files"]) == (4, [f"out/genuine/0000{index}.svg" for index in range(3)])
    paraph("synthesize", "writer-1", "out", *sampling, "--kind", "forgery")
    assert "already exists" in paraph("synthesize", "writer-1", "out", *sampling, status=1).stderr
    paraph("synthesize", "writer-1", "more/all.zip", *sampling)
    assert len(zipfile.ZipFile("more/all.zip").namelist()) == 4
    paraph("synthesize", "writer-1", "sheet.png", *sampling)
    assert Image.open("sheet.png").format == "PNG"

    job = result_of("jobs", "--writer", "writer-1")[0]
    assert "succeeded" in paraph("jobs", "wait", job["id"]).stdout
    shown = paraph("writers", "show", "writer-1").stdout
    assert all(text in shown for text in ("01.json", job["checkpoint"], job["id"]))


def test_the_exit_status_tells_the_decision_from_an_error(tmp_path):
    paraph("enroll", "writer-1", *(example("pen", number) for number in range(1, 6)), "--no-train")
    assert "ACCEPT" in paraph("verify", "writer-1", example("pen", 8), "--picture", "differences.png").stdout
    assert Image.open("differences.png").format == "PNG"
    assert "repeats" in paraph("verify", "writer-1", "-", input=example("pen", 8).read_bytes(), status=4).stdout
    (tmp_path / "other.json").write_bytes(write(InventedWriter(99).sign(0), "json").data)
    assert result_of("verify", "writer-1", "other.json", status=5)["decision"] == "reject"
    Image.new("L", (300, 100), 255).save("blank.png")
    assert "blank" in result_of("verify", "writer-1", "blank.png", status=1)["error"]["detail"]


def test_enrolling_a_folder_takes_neither_forgeries_nor_other_writers():
    assert "Left out 3 forged samples" in paraph("enroll", "writer-1", EXAMPLES / "pen", "--no-train").stderr
    assert "paraph import" in paraph("enroll", "writer-1", EXAMPLES, status=1).stderr
    assert "--label forgery" in paraph("enroll", "writer-1", EXAMPLES / "pen/forgery", status=1).stderr
    assert references() == {"writer-1": {"pen": 8}}


def test_import_skips_what_is_bad_and_stores_nothing_twice(tmp_path):
    copy_examples(tmp_path / "in/a/genuine", "pen", [1, 2])
    copy_examples(tmp_path / "in/a/forgery", "pen", [1], "forgery")
    (tmp_path / "in/a/genuine/notes.txt").write_text("Signed on Monday.")
    copy_examples(tmp_path / "in/b", "image", [1])
    shutil.copytree(tmp_path / "in/b", tmp_path / "in/no spaces")
    for _ in range(2):
        results = result_of("import", "in", "--prefix", "set-", "--forgeries", "--no-train", status=3)
        skipped = [problem["file"] for result in results for problem in result["problems"]]
        assert skipped == ["in/a/genuine/notes.txt", "set-no spaces"]
        assert references() == {"set-a": {"pen": 2}, "set-b": {"image": 1}}
    labels = [sample["label"] for sample in result_of("writers", "show", "set-a")["samples"]]
    assert sorted(labels) == ["forgery", "genuine", "genuine"]


def test_import_trains_once_after_the_forgeries_are_in():
    (result,) = result_of("import", EXAMPLES / "pen", "--forgeries", "--model", "classic", "--wait")
    assert len(result["samples"]) == 11
    assert [(job["id"], job["status"]) for job in result_of("jobs")] == [(result["jobs"][0], "succeeded")]


def test_import_splits_a_writer_who_is_too_large_for_one_request(tmp_path):
    (tmp_path / "writer-1").mkdir()
    for number in range(MAX_FILES_PER_REQUEST + 1):
        shutil.copy(example("pen", 1 + number // MAX_FILES_PER_REQUEST), tmp_path / f"writer-1/{number}.json")
    paraph("import", "writer-1", "--no-train")
    assert references() == {"writer-1": {"pen": 2}}


def test_reading_options_reach_the_service():
    assert (
        result_of("enroll", "writer-1", example("image", 1), "--page", 2, status=1)["error"]["code"] == "invalid_page"
    )
    whole, half = (
        result_of("enroll", "writer-1", example("image", 1), "--no-train", "--crop", crop)["samples"][0]["width"]
        for crop in ("0,0,1,1", "0,0,0.5,1")
    )
    assert half < 0.6 * whole


def test_import_says_what_was_held_for_review(server, monkeypatch, tmp_path):
    monkeypatch.setenv("PARAPH_API_KEY", server.new_key(tmp_path.name, ["enroll"]))
    paraph("enroll", "writer-1", example("pen", 1), "--no-train")
    copy_examples(tmp_path / "in/writer-1", "image", [1])
    assert "Held 1 signature as pending" in paraph("import", "in", "--no-train").stderr
    assert references() == {"writer-1": {"pen": 1}}


def test_import_stops_at_a_fault_that_every_writer_would_meet():
    assert result_of("import", EXAMPLES / "pen", "--model", "best", status=1)["error"]["code"] == "unknown_model"


def test_deleting_asks_first_and_exporting_keeps_the_samples():
    paraph("enroll", "writer-1", example("pen", 1), "--no-train")
    paraph("writers", "export", "writer-1", "writer-1.zip")
    assert zipfile.ZipFile("writer-1.zip").testzip() is None
    paraph("writers", "delete", "writer-1", input="n\n", status=1)
    assert "writer-1" in paraph("writers", "--search", "ter-").stdout
    paraph("writers", "delete", "writer-1", "--yes")
    assert "No writers yet" in paraph("writers").stdout


def test_a_timeout_or_a_cancellation_fails_the_wait():
    enrolled = result_of("enroll", "writer-1", example("image", 1), "--model", "dcgan", "--no-wait")
    assert "is still" in paraph("synthesize", "writer-1", "out", "--timeout", 0, status=1).stderr
    paraph("jobs", "cancel", enrolled["jobs"][0]["id"])
    assert "was cancelled" in paraph("jobs", "wait", enrolled["jobs"][0]["id"], status=1).stderr


def test_a_wrong_key_and_an_absent_service_are_explained():
    assert "key" in paraph("writers", "--key", "wrong", status=1).stderr
    with socket.socket() as never_listening:
        never_listening.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{never_listening.getsockname()[1]}"
        assert "paraph serve" in paraph("writers", "--url", url, status=1).stderr


def test_what_is_pending_is_said_listed_and_settled(server, monkeypatch, tmp_path):
    monkeypatch.setenv("PARAPH_API_KEY", server.new_key(tmp_path.name, ["enroll", "verify"]))
    reviewer = ("--key", server.new_key(tmp_path.name, ["review"]))
    for name, data in (("timed", pen(0)), ("probe", pen(1)), ("a", untimed(2)), ("b", untimed(3))):
        (tmp_path / name).write_bytes(data)
    paraph("enroll", "writer-1", "timed", "--no-train")
    assert "review scope" in paraph("verify", "writer-1", "probe", "--picture", "p.png", status=1).stderr
    paraph("verify", "writer-1", "probe")
    said = paraph("enroll", "writer-1", "a", "b", "--no-train").stdout
    first, second = (item["id"] for item in result_of("reviews", *reviewer))
    assert "Enrolled" not in said
    assert f"paraph reviews approve {first} {second}" in said
    assert paraph("writers", "show", "writer-1").stdout.count(" pending ") == 2
    assert "forgery" in paraph("reviews", "reject", second, "--learn", *reviewer).stdout
    paraph("reviews", "approve", first, *reviewer)
    labels = [sample["label"] for sample in result_of("writers", "show", "writer-1")["samples"]]
    assert (labels, references()) == (["genuine", "genuine", "forgery"], {"writer-1": {"pen": 2}})
    assert "Nothing waits" in paraph("reviews", *reviewer).stdout

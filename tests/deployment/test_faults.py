"""Each fault, with real processes, in both ways of running."""

import os
import random
import resource
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.api import ENDLESS, LENGTHY, image, pen, problem, rows_of
from tests.support.servers import until
from tests.support.servers_deployed import log_entries


def test_kill_9_of_the_api_in_mid_training_loses_nothing(deployment, api):
    (job,) = api.enroll([image(0), image(1)], **LENGTHY)["jobs"]
    api.under_way(job)
    result = api.verify(image(2))
    deployment.api.stop(signal.SIGKILL)
    deployment.api.start()
    assert api.ended(job)["status"] == "succeeded"
    assert api.json(f"/verifications/{result['id']}") == result
    assert api.verify(image(2))["flags"] == ["replay"]


def test_kill_9_of_a_whole_worker_in_mid_training_is_made_good_on_its_return(deployment, api):
    (job,) = api.enroll([image(0)], **LENGTHY)["jobs"]
    api.under_way(job)
    deployment.trainer.kill()
    deployment.trainer.start()
    ended = api.ended(job)
    assert (ended["status"], ended["attempts"], ended["error"]) == ("succeeded", 2, None)
    assert [checkpoint["id"] for checkpoint in api.json("/writers/w")["checkpoints"]] == [ended["checkpoint"]]


def test_a_job_that_always_kills_its_process_fails_after_three_attempts(deployment, api):
    (job,) = api.enroll([image(0)], **ENDLESS)["jobs"]
    for attempt in (1, 2, 3):
        api.job_when(job, lambda now, attempt=attempt: now["attempts"] == attempt)
        os.kill(deployment.training_pid("slow"), signal.SIGKILL)
    ended = api.ended(job)
    assert (ended["status"], ended["attempts"]) == ("failed", 3)
    assert "killed by signal 9" in problem(api.get("/writers/w/synthesize"), 409, "training_failed")
    api.train([pen(0)], "next")


def test_a_slow_job_holds_up_no_quick_one_and_survives_a_clean_shutdown(deployment, api):
    (job,) = api.enroll([image(0)], **ENDLESS)["jobs"]
    assert api.job_when(job, lambda now: now["seconds_left"])["progress"] < 1
    api.train([pen(0)], "quick")
    assert deployment.trainer.stop() == 0
    deployment.trainer.start()
    again = api.job_when(job, lambda now: now["attempts"] == 2)
    assert again["error"] is None
    assert api.post(f"/jobs/{job['id']}/cancel").json()["status"] == "cancelled"
    until(lambda: stopped(deployment, job))


def stopped(deployment, job):
    entries = log_entries(deployment.trainer)
    return any(entry.get("job") == job["id"] and "stopped" in entry["message"] for entry in entries)


def test_deleting_a_writer_stops_its_job_which_brings_nothing_back(deployment, api):
    (job,) = api.enroll([image(0)], **ENDLESS)["jobs"]
    api.under_way(job)
    uid, folder = api.uid(), api.folder()
    assert api.delete("/writers/w").status_code == 204
    api.enroll([pen(0)])
    until(lambda: stopped(deployment, job))
    assert not folder.exists()
    assert rows_of(deployment.api, uid) == []
    assert api.json("/writers/w")["checkpoints"] == []


@pytest.mark.parametrize("damage", ["truncated", "flipped", "missing"])
def test_a_damaged_checkpoint_is_trained_again(api, damage):
    api.train([pen(0), pen(1)])
    (file,) = api.folder().glob("checkpoint-*")
    data = file.read_bytes()
    file.unlink()
    if damage != "missing":
        file.write_bytes(data[:100] if damage == "truncated" else data[:-1] + bytes([data[-1] ^ 1]))
    assert api.verify(pen(2))["decision"] != "reject"
    served = api.synthesize()
    assert served["checkpoint"] not in file.name
    assert [checkpoint["id"] for checkpoint in api.json("/writers/w")["checkpoints"]] == [served["checkpoint"]]


def test_a_files_folder_that_is_not_mounted_is_an_outage_and_retires_nothing(deployment, api):
    api.train([pen(0), pen(1)])
    before, files = api.json("/writers/w"), deployment.api.data_dir / "files"
    away = files.rename(files.with_name("away"))
    files.mkdir()
    try:
        for refused in (api.get("/ready"), api.get("/writers/w/synthesize"), api.try_verify(pen(2))):
            problem(refused, 503, "unavailable")
        problem(api.try_enroll([pen(0)], "new"), 503, "unavailable")
    finally:
        files.rmdir()
        away.rename(files)
    assert api.json("/writers/w") == before
    assert api.synthesize()["checkpoint"] == before["checkpoints"][0]["id"]


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit")
def test_a_full_disk_stores_nothing_by_half_and_passes(deployment, api):
    """A limit on the size of files makes writes fail part of the way through, as a full disk does."""
    api.train([image(0)])
    before, pids = api.json("/writers/w"), (deployment.api.process.pid, deployment.training_pid("quick"))
    unlimited = resource.prlimit(pids[0], resource.RLIMIT_FSIZE)
    try:
        resource.prlimit(pids[1], resource.RLIMIT_FSIZE, (1000, unlimited[1]))
        (job,) = api.post("/writers/w/train?model=classic").json()["jobs"]
        resource.prlimit(pids[0], resource.RLIMIT_FSIZE, (1000, unlimited[1]))
        for writer in ("w", "new"):
            refused = api.try_enroll([image(1), image(2)], writer)
            assert refused.status_code in (503, 507), refused.text
            assert "Retry-After" in refused.headers
        assert api.get("/health").status_code == 200
        assert api.json("/writers/w")["checkpoints"] == before["checkpoints"]
    finally:
        for pid in pids:
            resource.prlimit(pid, resource.RLIMIT_FSIZE, unlimited)
    assert api.ended(job)["status"] == "succeeded"
    problem(api.get("/writers/new"), 404, "writer_not_found")
    assert api.json("/writers/w")["samples"] == before["samples"]
    until(lambda: sorted(file.name.split("-")[0] for file in api.folder().iterdir()) == [*["checkpoint"] * 2, "sample"])
    assert len(api.enroll([image(1), image(2)])["samples"]) == 2


def test_enrol_delete_and_verify_racing_on_one_writer(deployment, api):
    def delete_a_sample(dice):
        samples = api.get("/writers/w").json().get("samples") or [{"id": "none"}]
        return api.delete(f"/writers/w/samples/{dice.choice(samples)['id']}")

    moves = [
        lambda dice: api.try_enroll([pen(dice.randrange(8)), pen(dice.randrange(8))], model="classic"),
        lambda dice: api.try_verify(pen(dice.randrange(8, 16))),
        lambda dice: api.get("/writers/w/synthesize?n=1&wait=0&model=classic"),
        lambda dice: api.delete("/writers/w"),
        delete_a_sample,
    ]

    def play(seed):
        dice = random.Random(seed)
        return {dice.choices(moves, [4, 4, 2, 1, 1])[0](dice).status_code for _ in range(25)}

    files = deployment.api.data_dir / "files"
    before = set(files.glob("*/*/*"))
    with ThreadPoolExecutor(6) as pool:
        statuses = set().union(*pool.map(play, range(6)))
    assert {200, 202, 204} <= statuses <= {200, 202, 204, 404, 409}

    api.train([pen(0)])
    for sample in api.json("/writers/w")["samples"]:
        assert api.get(f"/writers/w/samples/{sample['id']}").status_code == 200
    assert api.delete("/writers/w").status_code == 204
    until(lambda: set(files.glob("*/*/*")) <= before, "every file to go")

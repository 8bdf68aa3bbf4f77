"""`run_job` in the test's own process, where a test can step in between two moments of a training."""

import pytest

from paraph import Synthesizer
from paraph.papers.barros import generator
from paraph_store import checkpoints, jobs, leases, writers
from paraph_workers.job import run_job, run_next
from tests.support.stores import file_names, new_store, now, queued_job

train = Synthesizer.fit


@pytest.fixture
def store(tmp_path):
    return new_store(tmp_path)


def after_training(monkeypatch, step):
    def train_then_step(*arguments, **options):
        trained = train(*arguments, **options)
        step()
        return trained

    monkeypatch.setattr(Synthesizer, "fit", train_then_step)


def test_a_repeated_message_runs_the_job_once(store, monkeypatch):
    job = queued_job(store)
    after_training(monkeypatch, lambda: run_job(store, job.id, "second"))
    for _ in range(2):
        run_job(store, job.id, "first")
    assert (now(store, job).status, now(store, job).attempts) == ("succeeded", 1)
    assert file_names(store) == ["checkpoint", "sample"]


def test_a_training_that_always_raises_fails_after_three_attempts_and_quotes_nothing(store, monkeypatch):
    job = queued_job(store)
    after_training(monkeypatch, lambda: float("signature data"))
    for status in ("queued", "queued", "failed", "failed"):
        run_job(store, job.id, "worker")
        assert now(store, job).status == status
    assert now(store, job).attempts == 3
    assert "ValueError" in now(store, job).error
    assert "signature data" not in now(store, job).error


def test_an_attempt_that_has_been_replaced_writes_nothing(store, monkeypatch):
    def give_to_another():
        with store.database.write() as connection:
            jobs.requeue(connection, job)
            leases.claim(connection, job.id, "another", 60)

    job = queued_job(store)
    after_training(monkeypatch, give_to_another)
    run_job(store, job.id, "worker")
    assert (now(store, job).status, now(store, job).holder) == ("running", "another")
    assert file_names(store) == ["sample"]


def test_a_job_that_finishes_as_its_writer_is_deleted_leaves_no_file(store, monkeypatch):
    def delete_writer():
        with store.database.write() as connection:
            writers.remove(connection, writers.get(connection, job.writer_uid))

    job = queued_job(store)
    after_training(monkeypatch, delete_writer)
    run_job(store, job.id, "worker")
    assert file_names(store) == []


def test_an_older_job_that_finishes_late_does_not_displace_a_newer_one(store):
    older = queued_job(store, seed=1)
    with store.database.write() as connection:
        writer = writers.get(connection, older.writer_uid)
        newer = jobs.enqueue(connection, writer, "pen", "classic", {"seed": 2}, "quick")
        assert jobs.enqueue(connection, writer, "pen", "classic", {"seed": 2}, "quick") == newer
    for job in (newer, older):
        run_job(store, job.id, "worker")
    with store.database.read() as connection:
        assert checkpoints.of_writer(connection, writer.uid)[0].job_id == newer.id


def test_a_long_training_resumes_from_its_saved_state(store, monkeypatch):
    resumed = []

    def train_and_crash_once(references, save_state, resume, **options):
        def save(state):
            save_state(state)
            if resume is None:
                raise MemoryError

        resumed.append(resume is not None)
        return train(references, save_state=save, resume=resume, **options)

    monkeypatch.setattr(generator, "SAVE_EVERY_S", 0)
    monkeypatch.setattr(Synthesizer, "fit", train_and_crash_once)
    job = queued_job(store, "dcgan", "image", size=64, width=4, epochs=2)
    run_job(store, job.id, "worker")
    assert file_names(store) == ["resume", "sample"]
    run_job(store, job.id, "worker")
    assert (resumed, now(store, job).status) == ([False, True], "succeeded")
    assert file_names(store) == ["checkpoint", "sample"]


def test_tenants_take_turns_however_many_jobs_one_has_queued(store):
    queued = [queued_job(store, tenant=tenant) for tenant in "aaaabbc"]
    while run_next(store, "quick", "worker"):
        pass
    ran = sorted((now(store, job) for job in queued), key=lambda job: job.started_at)
    assert "".join(job.tenant for job in ran) == "abcabaa"


def test_a_free_worker_goes_to_the_tenant_with_the_fewest_running(store):
    long, _, short, waiting = (queued_job(store, tenant=tenant) for tenant in "aabb")
    with store.database.write() as connection:
        leases.claim(connection, long.id, "busy", 60)
    run_job(store, short.id, "free")
    with store.database.read() as connection:
        assert leases.next_in_line(connection, "quick") == waiting.id


def test_a_gpu_that_is_asked_for_and_absent_fails_the_job_and_says_so(tmp_path):
    store = new_store(tmp_path, device="cuda:99")
    job = queued_job(store)
    run_job(store, job.id, "worker")
    assert (now(store, job).status, "cannot run on cuda:99" in now(store, job).error) == ("failed", True)

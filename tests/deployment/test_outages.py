"""Redis and PostgreSQL going away and coming back."""

import signal

import pytest
import redis

from paraph_workers.broker import broker_url
from tests.support.api import LENGTHY, Api, image, pen, problem
from tests.support.servers import until


@pytest.fixture
def api(composed):
    return Api(composed.api)


@pytest.mark.parametrize("fault", ["stopped", "frozen"])
def test_without_redis_enrol_and_verify_answer_and_training_follows(composed, api, fault):
    if fault == "stopped":
        composed.redis.kill()
    else:
        composed.redis.send(signal.SIGSTOP)
    try:
        (job,) = api.enroll([pen(0)], model="classic")["jobs"]
        assert api.verify(pen(1))["decision"] != "reject"
        assert "broker is unreachable" in api.job_when(job, lambda now: now["note"])["note"]
        assert api.json("/ready")["broker"] is False
    finally:
        if fault == "stopped":
            composed.redis.start()
        else:
            composed.redis.send(signal.SIGCONT)
    assert api.ended(job)["status"] == "succeeded"


def test_jobs_that_an_emptied_redis_lost_are_published_again(composed, api):
    composed.trainer.stop()
    jobs = [api.enroll([pen(0)], f"w{number}", model="classic")["jobs"][0] for number in range(3)]
    with redis.from_url(broker_url(composed.api.store.settings)) as broker:
        until(lambda: broker.llen("paraph.quick") >= 3)
        broker.flushall()
    composed.trainer.start()
    assert [(now["status"], now["attempts"]) for now in map(api.ended, jobs)] == [("succeeded", 1)] * 3


def test_a_training_outlasts_a_restart_of_postgresql(composed, api):
    (job,) = api.enroll([image(0)], **LENGTHY)["jobs"]
    api.under_way(job)
    composed.postgres.stop(signal.SIGINT)
    try:
        refused = api.try_enroll([pen(0)], "other")
        problem(refused, 503, "unavailable")
        assert "Retry-After" in refused.headers
        problem(api.get("/ready"), 503, "unavailable")
        assert api.get("/health").status_code == 200
    finally:
        composed.postgres.start()
    assert api.verify(image(1))["decision"] != "reject"
    assert api.ended(job)["status"] == "succeeded"
    api.train([pen(0)], "other")

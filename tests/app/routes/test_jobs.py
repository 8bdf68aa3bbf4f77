from tests.support.api import pen, problem


def test_jobs_are_listed_newest_first_filtered_and_paged(api):
    ids = [api.train([pen(0)], writer)["jobs"][0]["id"] for writer in ("a", "b", "c")]
    first = api.json("/jobs", limit=2)
    assert [job["id"] for job in first["items"] + api.json("/jobs", cursor=first["next"])["items"]] == ids[::-1]
    (job,) = api.json("/jobs", writer_id="b", status="succeeded")["items"]
    assert (job["id"], job["progress"], job["error"]) == (ids[1], 1, None)
    assert api.json("/jobs", status="failed")["items"] == []


def test_a_finished_job_cannot_be_cancelled(api):
    (job,) = api.train([pen(0)])["jobs"]
    problem(api.post(f"/jobs/{job['id']}/cancel"), 409, "job_finished")
    problem(api.post("/jobs/nonesuch/cancel"), 404, "job_not_found")

"""Short ways to call the service from a test."""

import json
from functools import cache

from sqlalchemy import select

from paraph.invented import InventedWriter
from paraph.io.writing import write
from paraph_store import tables
from tests.support.servers import until

# A training that runs until it is stopped, and one that lasts a few seconds.
ENDLESS = {"model": "dcgan", "size": 64, "width": 16, "epochs": 2000}
LENGTHY = {"model": "dcgan", "size": 64, "width": 4, "epochs": 20}


@cache
def pen(seed, writer=1):
    return write(InventedWriter(writer).sign(seed), "json").data


@cache
def image(seed, writer=1):
    return write(InventedWriter(writer).sign_image(seed), "png").data


def untimed(seed, shift=0):
    """Against references with timing, this is never accepted, and not rejected either."""
    strokes = json.loads(pen(seed))["strokes"]
    kept = [{"x": [x + shift for x in stroke["x"]], "y": stroke["y"]} for stroke in strokes]
    return json.dumps({"strokes": kept}).encode()


def problem(reply, status, code):
    """The detail of a refusal, once its form has been checked."""
    assert (reply.status_code, reply.json().get("code")) == (status, code), reply.text
    assert reply.headers["content-type"] == "application/problem+json"
    return reply.json()["detail"]


class Api:
    """A client with a key of its own: by default, the admin of a new tenant."""

    def __init__(self, server, tenant=None, scopes=("admin",)):
        self.server, self.key = server, server.new_key(tenant, scopes)
        self.http = server.client(self.key)
        self.get, self.post, self.delete = self.http.get, self.http.post, self.http.delete
        self.tenant = self.json("/me")["tenant"]

    def with_scopes(self, *scopes):
        return Api(self.server, self.tenant, scopes)

    def json(self, path, **params):
        reply = self.get(path, params=params)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def try_enroll(self, files, writer="w", headers=None, **params):
        parts = [("files", (f"{position}.sig", data)) for position, data in enumerate(files)]
        return self.post(f"/writers/{writer}/enroll", files=parts, params=params or {"train": False}, headers=headers)

    def enroll(self, files, writer="w", **params):
        """With no parameters, nothing is trained."""
        reply = self.try_enroll(files, writer, **params)
        assert reply.status_code == 202, reply.text
        return reply.json()

    def train(self, files, writer="w", **params):
        """Enrol, and wait for the plain augmentation's training."""
        enrolment = self.enroll(files, writer, **{"model": "classic"} | params)
        for job in enrolment["jobs"]:
            assert (ended := self.ended(job))["status"] == "succeeded", ended
        return enrolment

    def try_verify(self, file, writer="w", headers=None, **params):
        form = {"data": {"writer_id": writer}, "files": {"file": ("probe.sig", file)}}
        return self.post("/verify", params=params, headers=headers, **form)

    def verify(self, file, writer="w", **params):
        reply = self.try_verify(file, writer, **params)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def synthesize(self, writer="w", **params):
        return self.json(f"/writers/{writer}/synthesize", **{"n": 2, "wait": 300} | params)

    def job_when(self, job, condition):
        def reached():
            now = self.json(f"/jobs/{job['id']}")
            assert condition(now) or now["status"] in ("queued", "running"), now
            return condition(now) and now

        return until(reached, "the job")

    def ended(self, job):
        return self.job_when(job, lambda now: now["status"] not in ("queued", "running"))

    def under_way(self, job):
        return self.job_when(job, lambda now: now["status"] == "running" and now["progress"] > 0)

    def uid(self, writer="w"):
        query = select(tables.writers.c.uid).filter_by(tenant=self.tenant, name=writer)
        with self.server.store.database.read() as connection:
            return connection.scalar(query)

    def folder(self, writer="w"):
        uid = self.uid(writer)
        return self.server.data_dir / "files" / uid[-2:] / uid


def rows_of(server, writer_uid):
    """The tables that still hold something of the writer."""
    with server.store.database.read() as connection:
        owned = [table for table in tables.metadata.sorted_tables if "writer_uid" in table.c]
        return [t.name for t in owned if connection.execute(select(t).filter_by(writer_uid=writer_uid)).first()]

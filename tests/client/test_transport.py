"""Retries, through a proxy that misbehaves in front of the real service."""

import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from paraph_client import Paraph, RefusedError, UnreachableError
from tests.support.cli import example

LOSE_THE_REPLY = "lose"
CUT_THE_REPLY = "cut"


class Misbehaving(BaseHTTPRequestHandler):
    def relay(self):
        proxy = self.server
        proxy.requests += 1
        fault = proxy.faults.pop(0) if proxy.faults else None
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if isinstance(fault, tuple):
            return self.answer(fault[0], {"Retry-After": fault[1]}, b"<h1>Busy</h1>")
        reply = proxy.service.request(self.command, self.path, content=body, headers=dict(self.headers))
        if fault == LOSE_THE_REPLY:
            return None
        headers = {"Content-Type": reply.headers.get("Content-Type", "")}
        return self.answer(reply.status_code, headers, reply.content, fault == CUT_THE_REPLY)

    do_GET = do_POST = do_DELETE = relay

    def answer(self, status, headers, body, cut=False):
        self.send_response_only(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if cut else body)


@pytest.fixture
def proxy(server):
    with ThreadingHTTPServer(("127.0.0.1", 0), Misbehaving) as proxy, server.client() as proxy.service:
        proxy.faults, proxy.requests = [], 0
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        with Paraph(f"http://127.0.0.1:{proxy.server_port}", server.new_key(), retries=2) as proxy.client:
            proxy.client.enroll("writer-1", example("pen", 1), train=False)
            proxy.requests = 0
            yield proxy
        proxy.shutdown()


def test_a_repeated_enrolment_stores_each_sample_once(proxy):
    proxy.faults = [LOSE_THE_REPLY]
    with example("pen", 2).open("rb") as file:
        enrolment = proxy.client.enroll("writer-1", file, train=False)
    assert proxy.requests == 2
    assert enrolment.samples[0].warnings == []
    assert proxy.client.writer("writer-1").references == {"pen": 2}


def test_a_repeated_verification_is_no_replay_but_a_second_call_is(proxy):
    proxy.faults = [LOSE_THE_REPLY]
    assert proxy.client.verify("writer-1", example("pen", 2)).flags == []
    assert proxy.client.verify("writer-1", example("pen", 2)).flags == ["replay"]


def test_a_deletion_whose_reply_was_lost_succeeds(proxy):
    proxy.faults = [LOSE_THE_REPLY]
    proxy.client.delete_writer("writer-1")
    with pytest.raises(RefusedError, match="writer-1"):
        proxy.client.delete_writer("writer-1")


def test_a_training_that_may_have_started_is_not_asked_for_again(proxy):
    proxy.faults = [LOSE_THE_REPLY]
    with pytest.raises(UnreachableError):
        proxy.client.train("writer-1", model="classic")
    assert proxy.requests == 1


def test_a_download_that_was_cut_starts_over(proxy, tmp_path):
    proxy.faults = [CUT_THE_REPLY]
    archive = zipfile.ZipFile(proxy.client.export("writer-1", tmp_path / "export.zip"))
    assert archive.testzip() is None
    assert archive.infolist()[0].header_offset == 0
    assert proxy.requests == 2


def test_a_busy_service_is_tried_again_up_to_the_limit(proxy):
    proxy.faults = [(429, 0), (503, 0)]
    assert proxy.client.writer("writer-1").id == "writer-1"
    proxy.faults = [(502, 0)] * 3
    with pytest.raises(RefusedError, match="502 Bad Gateway"):
        proxy.client.writer("writer-1")
    assert proxy.requests == 6


def test_a_long_retry_after_is_left_to_the_caller(proxy):
    proxy.faults = [(429, 600)]
    with pytest.raises(RefusedError) as raised:
        proxy.client.writer("writer-1")
    assert (raised.value.retry_after, proxy.requests) == (600, 1)


def test_a_local_service_is_not_reached_through_the_environments_proxy(server, proxy, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.server_port}")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    with Paraph(server.url, server.new_key()) as direct:
        assert list(direct.writers()) == []
    assert proxy.requests == 0

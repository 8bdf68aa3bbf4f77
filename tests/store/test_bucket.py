"""Against a stand-in for the S3 servers that SeaweedFS is not: slow, and without bulk deletion."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from paraph_store import bucket
from paraph_store.bucket import Bucket
from paraph_store.errors import FilesUnavailableError

SILENCE_SECONDS = 0.5
LISTED = "<Contents><Key>{}</Key><Size>1</Size><LastModified>2020-01-01T00:00:00Z</LastModified></Contents>"


class Plain(BaseHTTPRequestHandler):
    def do_PUT(self):
        self.server.files[self.path.removeprefix("/bucket/")] = self.rfile.read(int(self.headers["Content-Length"]))
        threading.Event().wait(2 * SILENCE_SECONDS)
        self.answer(200)

    def do_GET(self):
        (prefix,) = parse_qs(urlsplit(self.path).query)["prefix"]
        found = "".join(LISTED.format(name) for name in self.server.files if name.startswith(prefix))
        self.answer(200, f"<ListBucketResult>{found}</ListBucketResult>".encode())

    def do_DELETE(self):
        self.answer(204 if self.server.files.pop(self.path.removeprefix("/bucket/"), None) else 404)

    def answer(self, status, body=b""):
        self.send_response(status)
        self.send_header("ETag", '"1"')
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def files(_no_settings, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Plain) as server:
        given = {"ACCESS_KEY_ID": "a", "SECRET_ACCESS_KEY": "s", "REGION": "us-east-1", "ALLOW_HTTP": "true"}
        for name, value in (given | {"ENDPOINT_URL": f"http://127.0.0.1:{server.server_port}"}).items():
            monkeypatch.setenv(f"AWS_{name}", value)
        server.files = {}
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server.files
        server.shutdown()


def test_erasure_needs_no_bulk_deletion(files):
    files |= dict.fromkeys(("a/1", "b/1", "b/2", "c/1"), b"x")
    for _ in range(2):
        Bucket("s3://bucket").delete("a", "1")
        Bucket("s3://bucket").delete_all("b")
    assert list(files) == ["c/1"]


def test_a_large_upload_may_take_longer_than_a_server_may_be_silent(files, monkeypatch):
    monkeypatch.setattr(bucket, "_SILENCE_SECONDS", SILENCE_SECONDS)
    Bucket("s3://bucket").put("a", "large", bytes(2**21))
    assert len(files["a/large"]) == 2**21


def test_a_silent_server_is_an_outage(files, monkeypatch):
    monkeypatch.setattr(bucket, "_SILENCE_SECONDS", SILENCE_SECONDS / 50)
    with pytest.raises(FilesUnavailableError, match="TimedOut"):
        Bucket("s3://bucket").put("a", "small", b"x")

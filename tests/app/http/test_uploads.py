import base64
import json

import pytest

from paraph.limits import MAX_FILE_BYTES
from paraph_server.limits import MAX_BODY_BYTES, MAX_JSON_VALUES
from tests.support.api import image, pen, problem

JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    ("request_parts", "status", "code"),
    [
        ({"content": b"x", "headers": {"Content-Type": "image/png"}}, 415, "unsupported_media_type"),
        ({"content": b"x", "headers": {"Content-Type": "multipart/form-data"}}, 400, "malformed_body"),
        ({"content": b"x", "headers": {"Content-Type": "multipart/form-data; boundary=b"}}, 400, "malformed_body"),
        ({"content": b'{"file": NaN}', "headers": JSON}, 400, "malformed_body"),
        ({"content": b'{"file":' + b"[" * 500 + b"]" * 500 + b"}", "headers": JSON}, 422, "too_many_levels"),
        ({"content": b"[" + b"0," * MAX_JSON_VALUES + b"0]", "headers": JSON}, 413, "too_many_values"),
        ({"json": []}, 422, "invalid_request"),
        ({"json": {"file": 7}}, 422, "invalid_request"),
        ({"json": {"file": "not base64!"}}, 422, "invalid_base64"),
        ({"json": {"file": "abcde"}}, 422, "invalid_base64"),
        ({"files": {"signature": b"x"}}, 422, "missing_file"),
        ({"files": [("file", b"x"), ("file", b"y")]}, 422, "too_many_files"),
    ],
)
def test_a_bad_body_gets_a_clear_refusal(api, request_parts, status, code):
    problem(api.post("/inspect", **request_parts), status, code)


def test_a_file_past_the_limit_is_named(api):
    reply = api.post("/inspect", files={"file": ("huge.png", bytes(MAX_FILE_BYTES + 1))})
    assert "huge.png" in problem(reply, 413, "too_many_bytes")


def test_a_body_of_unstated_length_is_cut_off_at_the_limit(api):
    chunks = (bytes(2**20) for _ in range(MAX_BODY_BYTES // 2**20 + 1))
    problem(api.post("/inspect", content=chunks, headers=JSON), 413, "too_many_bytes")


def test_an_upload_that_was_cut_short_stores_nothing(api):
    part = b'--b\r\nContent-Disposition: form-data; name="files"; filename="a"\r\n\r\n' + pen(0)
    headers = {"Content-Type": "multipart/form-data; boundary=b"}
    problem(api.post("/writers/w/enroll", content=part + b"\r\n" + part[:200], headers=headers), 400, "malformed_body")
    assert api.json("/writers")["items"] == []


def test_a_file_name_is_only_text(api):
    reply = api.post("/writers/w/enroll?train=false", files={"files": ("../<b>\u202ea.json", pen(0))})
    assert reply.json()["samples"][0]["name"] == "../<b>a.json"


@pytest.mark.parametrize(
    "wrap",
    [
        lambda data: base64.urlsafe_b64encode(data).decode().rstrip("="),
        lambda data: base64.encodebytes(data).decode(),
    ],
    ids=["url-safe", "in lines"],
)
@pytest.mark.parametrize("file", [image(0), pen(0)], ids=["image", "pen"])
def test_json_takes_base64_as_libraries_write_it(api, wrap, file):
    assert api.post("/inspect", json={"file": wrap(file)}).json() == api.post("/inspect", files={"file": file}).json()


@pytest.mark.parametrize("wrap", ["image/png;base64,{}".format, lambda text: ["image/png;base64", text]])
def test_typed_text_in_json_is_read_as_the_same_text_in_a_file_is(api, wrap):
    value = wrap(base64.b64encode(image(0)).decode())
    as_file = api.post("/inspect", files={"file": value if isinstance(value, str) else json.dumps(value)}).json()
    as_json = api.post("/inspect", json={"file": value}).json()
    assert (as_json.get("code"), as_json.get("preview")) == (as_file.get("code"), as_file.get("preview"))

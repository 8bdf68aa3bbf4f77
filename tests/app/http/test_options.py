import base64
import json
import re

import pytest

from tests.support.api import image, pen, problem

IMAGE = base64.b64encode(image(0)).decode()


def test_an_option_counts_alike_in_the_query_a_form_and_json(api):
    replies = [
        api.post("/inspect?crop=0,0,.5,1", files={"file": image(0)}),
        api.post("/inspect", data={"crop": "0, 0, 0.5, 1", "page": ""}, files={"file": image(0)}),
        api.post("/inspect", json={"file": IMAGE, "crop": "0,0,5e-1,1", "page": None}),
        api.post("/inspect?crop=0,0,0.5,1&page=1", json={"file": IMAGE, "crop": [0, 0, 0.5, 1], "page": 1}),
    ]
    (width,) = {reply.json()["width"] for reply in replies}
    assert width < 0.6 * api.post("/inspect", files={"file": image(0)}).json()["width"]
    problem(api.post("/inspect/page", json={"file": IMAGE, "page": 2}), 422, "invalid_page")


def test_enrol_verify_and_train_honour_their_fields(api):
    fields = {"writer_id": "w", "label": "forgery", "train": "false"}
    forgery = api.post("/writers/w/enroll", data=fields, files={"files": pen(0, writer=2)}).json()
    assert forgery["samples"][0]["label"] == "forgery"
    body = {"files": [json.loads(pen(0))], "model": "classic", "seed": 3}
    (job,) = api.post("/writers/w/enroll", json=body).json()["jobs"]
    assert (job["model"], job["options"]) == ("classic", {"seed": 3})
    for seed, form in enumerate(("json", "data")):
        (job,) = api.post("/writers/w/train", **{form: {"model": "classic", "seed": seed}}).json()["jobs"]
        assert (job["model"], job["options"]) == ("classic", {"seed": seed})
    strict = api.post("/verify", data={"writer_id": "w", "operating_point": "strict"}, files={"file": pen(1)}).json()
    assert strict["threshold"] > api.verify(pen(1))["threshold"]


def test_a_retry_is_told_from_another_request_by_its_fields(api):
    def verify(point):
        fields, headers = {"writer_id": "w", "operating_point": point}, {"Idempotency-Key": "k"}
        return api.post("/verify", data=fields, files={"file": pen(1)}, headers=headers)

    api.enroll([pen(0)])
    assert verify("lenient").json() == verify("lenient").json()
    problem(verify("strict"), 422, "idempotency_key_reused")


@pytest.mark.parametrize(
    ("address", "parts", "said"),
    [
        ("/verify", {"json": {"file": IMAGE, "writer_id": "w", "operating-point": "strict"}}, "takes page, crop"),
        ("/inspect", {"data": {"corp": "0,0,1,1"}, "files": {"file": b"x"}}, "corp: There is no such option"),
        ("/inspect", {"files": {"file": b"x", "crop": b"0,0,1,1"}}, "crop: This route takes no file"),
        ("/inspect", {"json": {"file": IMAGE, "page": 0}}, "page: "),
        ("/inspect?page=1", {"json": {"file": IMAGE, "page": 2}}, "given twice"),
        ("/inspect?page=1&page=2", {"json": {"file": IMAGE}}, "given twice"),
        ("/writers/w/enroll", {"json": {"files": [IMAGE], "writer_id": "other"}}, "given twice"),
        ("/jobs/x/cancel", {"json": {"force": True}}, "in the query"),
    ],
)
def test_what_cannot_be_honoured_is_refused(api, address, parts, said):
    assert said in problem(api.post(address, **parts), 422, "invalid_request")


def test_every_route_refuses_an_unknown_query_option(api):
    api.enroll([pen(0)], "x")
    for path, methods in api.json("/openapi.json")["paths"].items():
        for method, operation in methods.items():
            name = operation["operationId"]
            body = {"files": [IMAGE]} if name == "enroll" else None
            reply = api.http.request(method, re.sub("{.*?}", "x", path), params={"nonesuch": 1}, json=body)
            assert "nonesuch" in problem(
                reply, 422, "invalid_option" if name in ("enroll", "train") else "invalid_request"
            )


@pytest.mark.parametrize("crop", ["1,2", "a,b,c,d", "0,0,nan,1", "0,0,inf,1", "-1,0,1,1", ""])
def test_a_bad_crop_is_explained(api, crop):
    reply = api.post("/inspect", params={"crop": crop}, json={"file": IMAGE})
    assert problem(reply, 422, "invalid_request").startswith("crop: Give x,y,width,height as four numbers")


def test_no_refusal_quotes_a_regular_expression(api):
    tried = 0
    for path, methods in api.json("/openapi.json")["paths"].items():
        for method, operation in methods.items():
            for parameter in (one for one in operation.get("parameters", []) if '"pattern"' in json.dumps(one)):
                name, in_query = parameter["name"], parameter["in"] == "query"
                address = re.sub("{.*?}", "x", path if in_query else path.replace(f"{{{name}}}", "!"))
                reply = api.http.request(method, address, params={name: "!"} if in_query else None)
                assert re.fullmatch(rf"{name}: [^^$\[]+", problem(reply, 422, "invalid_request"))
                tried += 1
    assert tried > 20

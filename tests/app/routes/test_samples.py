import base64
import io
import json

import pytest
from PIL import Image

from paraph.io.reading import read
from tests.support.api import image, pen, problem


def test_inspect_describes_a_file_and_stores_nothing(api):
    found = api.post("/inspect", files={"file": ("wrong.png", pen(0), "image/png")}).json()
    strokes = json.loads(pen(0))["strokes"]
    assert (found["modality"], found["strokes"]) == ("pen", len(strokes))
    assert found["points"] == sum(len(stroke["x"]) for stroke in found["pen"]["strokes"])
    assert Image.open(io.BytesIO(base64.b64decode(found["preview"]))).format == "PNG"
    assert found["enrollable"]
    assert api.json("/writers")["items"] == api.json("/audit")["items"] == []


def test_inspect_reads_what_is_too_simple_to_enrol(api):
    line = {"strokes": [{"x": [0, 50, 99], "y": [0, 50, 99]}]}
    assert api.post("/inspect", json={"file": line}).json()["enrollable"] is False


def test_page_and_crop_select_a_signature(api):
    first, second = (Image.open(io.BytesIO(image(0, writer))).convert("L") for writer in (1, 2))
    first.save(document := io.BytesIO(), "TIFF", save_all=True, append_images=[second])

    def width(data, **params):
        return api.post("/inspect", params=params, files={"file": data}).json()["width"]

    assert width(document.getvalue(), page=2) == pytest.approx(width(image(0, 2)), abs=4)
    shown = api.post("/inspect/page?page=2", files={"file": document.getvalue()}).json()
    assert (shown["pages"], Image.open(io.BytesIO(base64.b64decode(shown["image"]))).size) == (2, second.size)
    assert width(image(0), crop="0,0,0.5,1") < 0.6 * width(image(0))


@pytest.mark.parametrize("encoding", ["json", "csv", "signature_pad", "inkml", "png"])
def test_a_stored_sample_reads_back(api, encoding):
    (sample,) = api.enroll([pen(0)])["samples"]
    reply = api.get(f"/writers/w/samples/{sample['id']}", params={"encoding": encoding})
    reading = read(reply.content)
    assert (reading.signature.modality, reading.synthetic) == ("image" if encoding == "png" else "pen", False)
    assert reply.headers["cache-control"] == "no-store"


def test_samples_are_paged_and_previewed(api):
    samples = api.enroll([pen(0), image(0), pen(1)])["samples"]
    first = api.json("/writers/w/samples", limit=2)
    assert first["items"] + api.json("/writers/w/samples", cursor=first["next"])["items"] == samples
    assert api.get(f"/writers/w/samples/{samples[1]['id']}/preview").content.startswith(b"\x89PNG")


def test_stored_files_are_encrypted(api):
    api.train([pen(0)])
    x = read(pen(0)).signature.x
    for file in api.folder().iterdir():
        assert x[:2].tobytes() not in file.read_bytes()
        assert b"manifest" not in file.read_bytes()


def test_deleting_a_sample_retires_its_checkpoints_and_retrains(api):
    gone, kept = (sample["id"] for sample in api.train([pen(0), pen(1)])["samples"])
    old = api.synthesize()["checkpoint"]
    assert api.delete(f"/writers/w/samples/{gone}").status_code == 204
    assert not [file for file in api.folder().iterdir() if gone in file.name or old in file.name]
    problem(api.get(f"/writers/w/synthesize?checkpoint={old}"), 404, "checkpoint_not_found")
    assert {source for sample in api.synthesize(n=10)["samples"] for source in sample["sources"]} == {kept}
    result = api.verify(pen(0))
    assert (result["references"], result["nearest"], result["flags"]) == (1, kept, [])

    assert api.delete(f"/writers/w/samples/{kept}").status_code == 204
    problem(api.delete(f"/writers/w/samples/{kept}"), 404, "sample_not_found")
    problem(api.get("/writers/w/synthesize"), 409, "no_references")


def test_a_damaged_sample_is_named_and_can_be_deleted(api):
    damaged = api.enroll([pen(0), pen(1)])["samples"][0]["id"]
    (api.folder() / f"sample-{damaged}").write_bytes(b"scrambled")
    assert damaged in problem(api.try_verify(pen(2)), 500, "damaged_sample")
    job = api.ended(api.post("/writers/w/train?model=classic").json()["jobs"][0])
    assert (job["status"], job["attempts"], damaged in job["error"]) == ("failed", 1, True)
    api.delete(f"/writers/w/samples/{damaged}")
    assert api.verify(pen(2))["references"] == 1
    assert len(api.synthesize()["samples"]) == 2

import base64
import io
import json
import zipfile

import pytest
from PIL import Image

from paraph.io.reading import read
from tests.support.api import Api, image, pen, problem


@pytest.fixture(scope="module")
def trained(server):
    api = Api(server)
    api.train([pen(0), pen(1)], "pen")
    api.train([image(0), image(1)], "image")
    return api


def file_of(sample):
    return base64.b64decode(sample["image"]) if "image" in sample else sample.get("text") or json.dumps(sample["pen"])


@pytest.mark.parametrize("writer", ["pen", "image"])
def test_a_seed_gives_the_same_samples_from_any_start(trained, writer):
    first = trained.synthesize(writer, n=3)
    assert trained.synthesize(writer, n=3, seed=first["seed"]) == first
    assert trained.synthesize(writer, n=2, start=1, seed=first["seed"])["samples"] == first["samples"][1:]
    assert trained.synthesize(writer, n=1, seed=first["seed"] + 1)["samples"][0][writer] != first["samples"][0][writer]


def test_fifty_genuine_samples_by_default_and_more_in_batches(trained):
    assert [s["kind"] for s in trained.json("/writers/pen/synthesize")["samples"]] == ["genuine"] * 50
    assert [s["index"] for s in trained.synthesize("pen", n=101)["samples"]] == list(range(101))


@pytest.mark.parametrize("encoding", ["json", "csv", "signature_pad", "inkml", "svg", "png"])
def test_every_encoding_is_marked_as_synthetic(trained, encoding):
    data = file_of(trained.synthesize("pen", n=1, encoding=encoding)["samples"][0])
    assert read(data if isinstance(data, bytes) else data.encode()).synthetic


def test_a_transparent_background(trained):
    picture = Image.open(io.BytesIO(file_of(trained.synthesize("image", n=1, transparent=True)["samples"][0])))
    assert picture.convert("RGBA").getpixel((0, 0))[3] == 0


def test_a_zip_streams_the_files_and_a_manifest(trained):
    reply = trained.get("/writers/pen/synthesize?n=60&format=zip&kind=forgery&seed=4&skill=0.9")
    assert (reply.headers["transfer-encoding"], reply.headers["cache-control"]) == ("chunked", "no-store")
    archive = zipfile.ZipFile(io.BytesIO(reply.content))
    manifest = json.loads(archive.read("manifest.json"))
    assert [row["file"] for row in manifest["samples"]] == archive.namelist()[:-1]
    row, references = manifest["samples"][55], {sample["id"] for sample in trained.json("/writers/pen")["samples"]}
    assert (row["kind"], row["seed"], manifest["skill"]) == ("forgery", 4, 0.9)
    assert set(row["sources"]) <= references
    (same,) = trained.synthesize("pen", n=1, start=55, kind="forgery", seed=4, skill=0.9)["samples"]
    assert json.loads(archive.read(row["file"])) == same["pen"]


def test_sheets_and_the_report(trained):
    path = f"/writers/pen/checkpoints/{trained.synthesize('pen')['checkpoint']}"
    assert trained.json(path)["figures"]["genuine_variety"] > 0
    for url in (f"{path}/sheet", "/writers/pen/synthesize?format=sheet&n=4"):
        assert Image.open(io.BytesIO(trained.get(url).content)).format == "PNG"


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("n=0", "invalid_request"),
        ("n=1001", "too_many_samples"),
        ("n=10001&format=zip", "invalid_request"),
        ("variation=nan", "invalid_request"),
        ("modality=pen", "modality_missing"),
        ("encoding=csv", "encoding_unavailable"),
        ("model=osvgan", "unknown_model"),
    ],
)
def test_a_bad_request_is_refused(trained, query, code):
    problem(trained.get(f"/writers/image/synthesize?{query}"), 422, code)


def test_a_writer_with_both_modalities_needs_one_named(api):
    api.train([pen(0), image(0)])
    problem(api.get("/writers/w/synthesize"), 422, "modality_needed")
    assert "pen" in api.synthesize(modality="pen")["samples"][0]


def test_a_model_that_was_never_trained_is_trained_on_demand(api):
    api.enroll([pen(0)])
    assert api.synthesize(model="classic")["model"] == "classic"
    assert [job["status"] for job in api.json("/jobs")["items"]] == ["succeeded"]


@pytest.mark.parametrize("writer", ["pen", "image"])
def test_an_issued_sample_is_recognised_without_its_mark(trained, writer):
    (sample,) = trained.synthesize(writer, n=1)["samples"]
    problem(trained.try_enroll([file_of(sample)], "someone-else"), 422, "synthetic_sample")
    if writer == "pen":
        stripped = json.dumps({"strokes": sample["pen"]["strokes"]})
    else:
        Image.open(io.BytesIO(file_of(sample))).convert("RGB").save(buffer := io.BytesIO(), "JPEG", quality=85)
        stripped = buffer.getvalue()
    result = trained.verify(stripped, writer)
    assert "synthetic" in result["flags"]
    assert result["decision"] != "accept"
    problem(trained.try_enroll([stripped], writer), 422, "synthetic_sample")
    assert trained.verify({"pen": pen, "image": image}[writer](5), writer)["flags"] == []

import io
import json
import pickle
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from PIL import ExifTags, Image
from torch.utils.data import DataLoader
from torchvision.transforms import Compose, Resize, ToTensor

from paraph.invented import InventedWriter
from paraph.io.writing import to_native
from paraph_client import JobFailedError, Paraph, ParaphError, RefusedError, WaitTimeoutError
from tests.support.cli import example


def test_the_client_imports_neither_the_service_nor_torch():
    script = "import sys, paraph_client; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "httpx" in loaded
    assert not {"torch", "numpy", "paraph", "paraph_server"} & set(loaded)


def test_every_form_of_one_image_reads_the_same(client):
    path = example("image", 1)
    turned = Image.open(path).transpose(Image.Transpose.ROTATE_90)
    turned.getexif()[ExifTags.Base.Orientation] = 6
    with path.open("rb") as file:
        forms = [path, str(path), path.read_bytes(), file, Image.open(path), Image.open(path).convert("CMYK"), turned]
        assert len({client.inspect(form).preview for form in forms}) == 1


def test_a_pen_dict_may_hold_arrays(client):
    pen = json.loads(example("pen", 1).read_bytes())
    arrays = {"strokes": [{name: np.array(values) for name, values in stroke.items()} for stroke in pen["strokes"]]}
    assert client.inspect(arrays).pen == client.inspect(example("pen", 1)).pen


def test_verification_works_at_once_and_only_an_acceptance_is_true(client):
    client.enroll("writer-1", [example("pen", n) for n in range(1, 6)], train=False)
    genuine = client.verify("writer-1", example("pen", 8), picture=True)
    forged = client.verify("writer-1", to_native(InventedWriter(99).sign(0)))
    assert genuine.score > forged.score
    assert (bool(genuine), bool(forged)) == (True, False)
    assert Image.open(io.BytesIO(genuine.picture_png)).format == "PNG"


def test_a_refusal_carries_its_code_even_through_pickling(client):
    with pytest.raises(RefusedError) as raised:
        client.writer("nobody")
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (copy.status, copy.code) == (404, "writer_not_found")
    assert "nobody" in str(copy)


@pytest.mark.parametrize("writer", ["", "..", "writer-1/samples/1", "writer-1?x=1", "writer-1#x"])
def test_an_odd_id_never_reaches_another_writer_or_route(client, writer):
    client.enroll("writer-1", example("pen", 1), train=False)
    with pytest.raises(ParaphError):
        client.delete_writer(writer)
    assert [found.id for found in client.writers()] == ["writer-1"]


def test_a_missing_key_and_a_wrong_url_are_named(server, monkeypatch):
    monkeypatch.delenv("PARAPH_API_KEY", raising=False)
    with pytest.raises(ParaphError, match="Set PARAPH_API_KEY"):
        Paraph(server.url)
    with pytest.raises(ParaphError, match="must start with http"):
        Paraph(server.url.removeprefix("http://"), server.key)


def test_waiting_ends_with_a_timeout_or_a_cancellation(client):
    job = client.enroll("writer-1", example("image", 1), model="dcgan").jobs[0]
    try:
        with pytest.raises(WaitTimeoutError):
            client.wait([job], timeout=0)
        with pytest.raises(WaitTimeoutError):
            client.synthesize("writer-1", model="dcgan", timeout=0)
    finally:
        client.cancel(job.id)
    with pytest.raises(JobFailedError, match="was cancelled"):
        client.wait([job.id])


def test_samples_fetched_in_pages_are_those_of_one_request(trained, tmp_path):
    counts = []
    made = trained.synthesize("tablet", 105, on_progress=counts.append)
    assert counts == [100, 105]
    archive = zipfile.ZipFile(trained.download("tablet", tmp_path / "all.zip", 105, seed=made.seed))
    for path in made.save(tmp_path):
        assert json.loads(path.read_bytes()) == json.loads(archive.read(path.relative_to(tmp_path).as_posix()))


def test_saving_never_replaces_a_file_and_a_failed_download_leaves_none(trained, tmp_path):
    first = trained.synthesize("scans", 1, seed=1).save(tmp_path)[0]
    before = first.read_bytes()
    with pytest.raises(FileExistsError):
        trained.synthesize("scans", 1, seed=2).save(tmp_path)
    with pytest.raises(FileExistsError):
        trained.download("scans", first, 1)
    assert first.read_bytes() == before
    with pytest.raises(RefusedError):
        trained.download("nobody", tmp_path / "none.zip")
    assert not (tmp_path / "none.zip").exists()


def test_a_synthetic_sample_keeps_its_mark_as_a_pil_image(trained):
    assert trained.inspect(trained.synthesize("scans", 1).samples[0].to_pil()).synthetic


def test_a_data_loader_batches_scans_and_inked_pen_samples(trained):
    dataset = trained.dataset(["scans", "tablet"], 2, transform=Compose([Resize((32, 64)), ToTensor()]))
    images, labels = next(iter(DataLoader(pickle.loads(pickle.dumps(dataset)), batch_size=8, num_workers=1)))
    assert images.shape == (8, 3, 32, 64)
    assert [dataset.classes[label] for label in labels] == ["genuine", "genuine", "forgery", "forgery"] * 2


def test_a_dataset_can_give_pen_data_labelled_by_writer(trained):
    dataset = trained.dataset("tablet", 2, "genuine", target="writer", encoding="json")
    pen, label = dataset[1]
    assert (len(dataset), dataset.classes[label]) == (2, "tablet")
    assert len(pen["strokes"][0]["x"]) == len(pen["strokes"][0]["t"])


def test_a_checkpoint_has_a_report(trained):
    checkpoint = trained.writer("scans").checkpoints[0]
    assert 0 < trained.report("scans", checkpoint.id).figures["genuine_variety"] < 1


def test_a_dataset_never_labels_a_forgery_as_the_writer(trained):
    dataset = trained.dataset(["tablet", "scans"], 1, target="writer")
    assert dataset.classes == ["scans", "tablet", "scans/forgery", "tablet/forgery"]
    assert [dataset.classes[label] for _, label in dataset] == ["tablet", "tablet/forgery", "scans", "scans/forgery"]


def test_a_transparent_dataset_shows_the_same_ink_on_white(trained):
    plain, clear = (trained.dataset(["scans", "tablet"], 1, "genuine", seed=1, transparent=on) for on in (False, True))
    for (on_paper, _), (laid, _) in zip(plain, clear, strict=True):
        assert np.abs(np.asarray(laid, int) - on_paper).max() <= 2

import io
import json

import numpy as np
import pytest
import torch
from PIL import Image

import paraph
from paraph.ink.framing import MARGIN
from tests.support.cli import example
from tests.support.generators import trained

SCAN, PEN = example("image", 1), example("pen", 1)
RGB = np.asarray(Image.open(SCAN).convert("RGB"))
FORMS = {
    "path": lambda: SCAN,
    "text path": lambda: str(SCAN),
    "bytes": SCAN.read_bytes,
    "open file": lambda: io.BytesIO(SCAN.read_bytes()),
    "PIL image": lambda: Image.open(SCAN),
    "array": lambda: RGB,
    "floats to 1": lambda: RGB / 255,
    "floats to 255": lambda: RGB.astype(np.float32),
    "int64": lambda: RGB.astype(np.int64),
    "tensor": lambda: torch.tensor(RGB).permute(2, 0, 1) / 255,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_picture_reads_alike(form):
    assert np.array_equal(paraph.read(FORMS[form]()).to_numpy(), paraph.read(SCAN).to_numpy())


def test_a_pil_image_is_turned_upright_and_left_as_it_was():
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(RGB)).save(file := io.BytesIO(), "PNG", exif=exif)
    image = Image.open(file)
    assert np.array_equal(paraph.read(image).to_numpy(), paraph.read(SCAN).to_numpy())
    assert image.size == RGB.shape[:2]


def test_a_pen_dict_may_hold_arrays_and_tensors():
    strokes = json.loads(PEN.read_text())["strokes"]
    given = [
        {name: np.array(values) for name, values in one.items()} | {"x": torch.tensor(one["x"])} for one in strokes
    ]
    assert paraph.read({"strokes": given}).to_bytes() == paraph.read(PEN).to_bytes()


@pytest.mark.parametrize(
    ("array", "cause"), [(np.ones((300, 3)), "Give pen data as"), (RGB / 127.5 - 1, "Undo any normalisation")]
)
def test_an_array_that_is_no_picture_is_refused_with_the_cause(array, cause):
    with pytest.raises(paraph.SignatureError, match=cause):
        paraph.read(array)


@pytest.mark.parametrize("modality", ["image", "pen"])
def test_a_synthetic_sample_stays_marked_in_every_conversion(modality, tmp_path):
    [sample] = samples = trained(modality).sample(1, seed=0)
    sample.save(tmp_path / "sample.png", transparent=True)
    for form in (sample.to_bytes(), sample.to_pil(), tmp_path / "sample.png", sample._repr_png_()):
        assert paraph.read(form).synthetic
    assert Image.open(io.BytesIO(samples._repr_png_())).info["Comment"] == "paraph:synthetic"


@pytest.mark.parametrize("model", ["paraph", "classic"])
def test_real_and_synthetic_images_have_the_same_margin(model):
    for sample in (paraph.read(SCAN), *trained("image", model=model).sample(4, "forgery", seed=0)):
        inked = np.atleast_3d(sample.to_numpy()).min(axis=2) < 255
        sides = (inked.any(axis=axis)[::way].argmax() for axis in (0, 1) for way in (1, -1))
        assert set(sides) == {MARGIN}


@pytest.mark.parametrize("canvas", [(64, 400), (300, 120), (600, 2000)])
def test_a_canvas_centres_the_ink_and_keeps_its_proportions(canvas):
    sample = paraph.read(SCAN)
    rows, columns = np.nonzero(sample.to_numpy(canvas).min(axis=2) < 255)
    height, width = np.subtract(sample.to_numpy().shape[:2], 2 * MARGIN)
    assert (np.ptp(columns) + 1) / (np.ptp(rows) + 1) == pytest.approx(width / height, rel=0.05)
    assert (rows.min() + rows.max(), columns.min() + columns.max()) == pytest.approx(canvas, abs=4)
    assert max(np.ptp(rows) / canvas[0], np.ptp(columns) / canvas[1]) > 0.9


def test_points_are_resampled_evenly_in_time_with_the_lift_marked():
    pen = {
        "strokes": [{"x": [0, 10, 20], "y": [0, 0, 0], "t": [0, 10, 20]}, {"x": [20, 0], "y": [20, 20], "t": [40, 60]}]
    }
    sample = paraph.read(pen)
    assert sample.to_numpy()[:, 4].tolist() == [1, 1, 0, 1, 0]
    x, y, t, _, down = sample.to_numpy(length=7).T.tolist()
    assert (x, y) == ([0, 10, 20, 20, 20, 10, 0], [0, 0, 0, 10, 20, 20, 20])
    assert (t, down) == ([0, 10, 20, 30, 40, 50, 60], [1, 1, 0, 0, 1, 1, 0])


def test_a_split_by_writer_ignores_their_order_and_shares_nobody():
    writers = [paraph.Writer(f"writer-{number}", []) for number in range(30)]
    train, test = paraph.split_by_writer(writers, 0.1, seed=1)
    assert (len(train), len(test), set(map(id, train)) & set(map(id, test))) == (27, 3, set())
    assert paraph.split_by_writer(writers[::-1], 3, seed=1)[1] == test[::-1] != paraph.split_by_writer(writers, 3, 2)[1]
    with pytest.raises(paraph.ModelError, match="empty"):
        paraph.split_by_writer(writers[:1])

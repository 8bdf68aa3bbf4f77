import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from paraph.errors import SignatureError
from paraph.ink.rendering import ink
from paraph.io import stored
from paraph.io.pictures import contact_sheet, preview
from paraph.io.writing import ENCODINGS, write
from paraph.types import ImageSignature, PenSignature
from tests.support.signature_files import assert_same_pen, reading_of, scan, small_pen

PEN = small_pen()
SHAPE = PenSignature(PEN.x / 1e7, PEN.y / 1e7, PEN.starts)
BLUE = ImageSignature(np.dstack([scan(), scan(), 255 - (255 - scan()) // 3]))


@pytest.mark.parametrize("pen", [PEN, SHAPE], ids=["every channel", "tiny shape"])
@pytest.mark.parametrize("encoding", ["json", "csv", "inkml", "svg"])
def test_pen_data_reads_back_whole(pen, encoding):
    found = reading_of(write(pen, encoding).data).signature
    assert list(found.channels) == list(pen.channels)
    assert_same_pen(found, pen, pen.channels)


def test_signature_pad_gets_pressure_from_0_to_1_and_invents_no_channel():
    found = reading_of(write(PEN, "signature_pad").data).signature
    assert_same_pen(found, replace(PEN, pressure=PEN.pressure / 512))
    assert list(reading_of(write(SHAPE, "signature_pad").data).signature.channels) == ["x", "y"]


@pytest.mark.parametrize("synthetic", [False, True])
@pytest.mark.parametrize("encoding", ENCODINGS["pen"])
def test_every_encoding_carries_the_mark_only_if_synthetic(encoding, synthetic):
    assert reading_of(write(PEN, encoding, synthetic=synthetic).data).synthetic is synthetic


@pytest.mark.parametrize("image", [ImageSignature(scan()), BLUE], ids=["grey", "blue"])
@pytest.mark.parametrize("transparent", [False, True])
def test_an_image_reads_back(image, transparent):
    data = write(image, "png", synthetic=True, transparent=transparent).data
    opened = Image.open(io.BytesIO(data))
    assert (opened.info["Comment"], opened.has_transparency_data) == ("paraph:synthetic", transparent)
    np.testing.assert_allclose(reading_of(data).signature.pixels, image.pixels.astype(int), atol=int(transparent))


def test_an_image_has_no_pen_encoding():
    with pytest.raises(SignatureError, match="png"):
        write(BLUE, "csv")


@pytest.mark.parametrize("signature", [PEN, SHAPE, BLUE, ImageSignature(scan()[::2, ::2])])
def test_the_stored_form_is_lossless_and_detects_damage(signature):
    data = stored.dump(signature)
    np.testing.assert_equal(vars(stored.load(data)), vars(signature))
    with pytest.raises(ValueError, match="damaged"):
        stored.load(data[:-9] + bytes(9))


def test_ink_is_heavier_under_pressure_and_lifts_between_strokes():
    x = np.r_[0:100:5, 200:300:5].astype(float)
    pen = PenSignature(x, np.zeros(40), np.array([0, 20]), pressure=np.where(x < 150, 100.0, 900.0))
    light, gap, heavy = (part.sum() for part in np.array_split(255 - ink(pen).pixels, 3, axis=1))
    assert gap == 0 < 1.5 * light < heavy


def test_previews_and_sheets_show_both_modalities():
    assert all(Image.open(io.BytesIO(preview(signature))).width <= 360 for signature in (PEN, BLUE))
    sheets = [contact_sheet({"Real": [PEN] * count, "None": [], "Blue": [BLUE]}) for count in (5, 6)]
    one_row, two_rows = (Image.open(io.BytesIO(sheet)) for sheet in sheets)
    assert one_row.width == two_rows.width
    assert one_row.height < two_rows.height

from dataclasses import replace
from functools import cache

import cv2
import pytest

from paraph.invented import InventedWriter
from paraph.io.writing import write
from paraph.types import PenSignature
from paraph.verification.fingerprints import Index, fingerprint
from tests.support.signature_files import padded, reading_of, saved

WRITER = InventedWriter(4)


@cache
def index_of(modality):
    sign = WRITER.sign if modality == "pen" else WRITER.sign_image
    return Index([fingerprint(sign(seed)) for seed in range(30)])


def found(modality, data):
    return index_of(modality).find(fingerprint(reading_of(data).signature))


def turned(pixels):
    pixels = padded(pixels)
    return cv2.warpAffine(pixels, cv2.getRotationMatrix2D((200, 100), 4, 1), pixels.shape[::-1], borderValue=255)


IMAGE_COPIES = {
    "jpeg": lambda p: saved(p, "JPEG", quality=40),
    "two-level": lambda p: saved(p > 170),
    "half size": lambda p: saved(cv2.resize(p, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)),
    "larger and wider": lambda p: saved(cv2.resize(p, None, fx=2.2, fy=2)),
    "turned": lambda p: saved(turned(p)),
    "left cut off": lambda p: saved(p[:, p.shape[1] // 7 :]),
    "all sides cut off": lambda p: saved(p[14:-14, 25:-25]),
}


@pytest.mark.parametrize("copy", IMAGE_COPIES)
def test_a_copy_of_an_image_is_traced_to_its_source(copy):
    assert found("image", IMAGE_COPIES[copy](WRITER.sign_image(17).pixels)) == 17


def shortened(pen):
    count = len(pen.x) * 9 // 10
    return PenSignature(pen.x[:count], pen.y[:count], pen.starts[pen.starts < count])


PEN_COPIES = {
    "other units, no pressure": lambda p: write(replace(p, x=p.x / 9 + 5, y=p.y / 9, pressure=None), "csv").data,
    "inked": lambda p: write(p, "png", transparent=True).data,
    "end cut off": lambda p: write(shortened(p), "json").data,
}


@pytest.mark.parametrize("copy", PEN_COPIES)
def test_a_copy_of_pen_data_is_traced_to_its_source(copy):
    assert found("pen", PEN_COPIES[copy](WRITER.sign(17))) == 17


def test_signing_again_is_not_a_repeat():
    for modality, sign in (("pen", WRITER.sign), ("image", WRITER.sign_image)):
        assert [index_of(modality).find(fingerprint(sign(seed))) for seed in range(30, 60)] == [None] * 30


def test_an_index_that_grows_finds_its_first_middle_and_last():
    others = [fingerprint(InventedWriter(5).sign(seed)) for seed in range(5)]
    index = Index()
    assert index.find(others[0]) is None
    for seed in range(3):
        index.add([fingerprint(WRITER.sign(seed))])
        index.add(others * 30 if seed < 2 else [])
    assert [index.find(fingerprint(replace(WRITER.sign(seed), pressure=None))) for seed in range(3)] == [0, 151, 302]
    assert [index.find(fingerprint(shortened(WRITER.sign(seed)))) for seed in (0, 2)] == [0, 302]
    assert len(index) == 303
    assert index.nbytes > 303 * len(others[0])

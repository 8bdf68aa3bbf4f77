import cv2
import numpy as np
import pytest

from paraph.invented import InventedWriter
from tests.support.signature_files import likeness, padded, reading_of, refusal, saved, scan


def photographed(pixels, softness=80, grain=3):
    y, x = np.indices(pixels.shape)
    light = 0.88 - 0.35 / (1 + np.exp((0.55 * pixels.shape[1] - x - y / 2) / softness))
    return np.clip(pixels * light + np.random.default_rng(0).normal(0, grain, pixels.shape), 0, 255).astype(np.uint8)


def on_a_table(pixels):
    sheet = photographed(padded(pixels, 120))
    wood = cv2.GaussianBlur(np.random.default_rng(0).normal(0, 170, np.add(sheet.shape, 240)), (0, 0), 8, sigmaY=1.5)
    table = np.clip(70 + wood, 0, 255).astype(np.uint8)
    table[120:-120, 120:-120] = sheet
    return table


def printed(pixels, draw):
    pixels = padded(pixels)
    form = np.full_like(pixels, 255)
    draw(form, *pixels.shape)
    return np.minimum(pixels, form)


def line(form, height, width, rise=0):
    cv2.line(form, (20, height * 3 // 5), (width - 20, height * 3 // 5 - rise), 30, 2, cv2.LINE_AA)


def dotted(form, height, width):
    form[height // 2 : height // 2 + 3, np.arange(width) % 9 < 3] = 0


def ruled(form, height, width):
    form[25::60] = form[26::60] = 170


def captioned(form, height, width):
    form[height - 80 : height - 78, 20:-20] = 0
    cv2.putText(form, "Signature of applicant", (40, height - 55), 0, 0.5, 0, 1, cv2.LINE_AA)


def speckled(pixels):
    chance = np.random.default_rng(0).random(np.add(pixels.shape, 120))
    return np.where(chance < 0.002, 0, np.where(chance > 0.998, 255, padded(pixels))).astype(np.uint8)


CAPTURES = {
    "grey paper": lambda p: (p * 0.7).astype(np.uint8),
    "soft shadow": photographed,
    "hard shadow": lambda p: photographed(padded(p), softness=3),
    "grain": lambda p: photographed(padded(p), grain=7),
    "chalk on a board": lambda p: 255 - photographed(padded(p)),
    "sheet on a table": on_a_table,
    "speckle": speckled,
    "line": lambda p: printed(p, line),
    "skewed line in a photo": lambda p: photographed(printed(p, lambda *form: line(*form, rise=25))),
    "dotted line": lambda p: printed(p, dotted),
    "ruled paper": lambda p: printed(p, ruled),
    "box": lambda p: printed(p, lambda form, h, w: cv2.rectangle(form, (30, 30), (w - 30, h - 30), 0, 2)),
    "box too small": lambda p: printed(p, lambda form, h, w: cv2.rectangle(form, (95, 85), (w - 95, h - 85), 0, 2)),
    "caption": lambda p: printed(p, captioned),
}


@pytest.mark.parametrize("writer", [1, 2])
@pytest.mark.parametrize("capture", CAPTURES)
def test_only_the_signature_is_left(capture, writer):
    assert likeness(reading_of(saved(CAPTURES[capture](scan(writer)), "BMP")), scan(writer)) > 0.85


@pytest.mark.parametrize("writer", range(20))
def test_clean_ink_is_unchanged(writer):
    pixels = InventedWriter(writer).sign_image(1).pixels
    left, top, width, height = cv2.boundingRect(255 - pixels)
    found = reading_of(saved(pixels)).signature.pixels
    np.testing.assert_array_equal(found[16:-16, 16:-16], pixels[top : top + height, left : left + width])


def test_strokes_that_cross_a_line_stay_whole():
    pixels = np.full((200, 500), 255, np.uint8)
    x = np.arange(60, 440)
    cv2.polylines(pixels, [np.int32(np.c_[x, 100 + 70 * np.sin(x / 17)])], False, 0, 2, cv2.LINE_AA)
    pixels[110:113] = 0
    found = reading_of(saved(pixels)).signature.pixels
    assert cv2.connectedComponents(np.uint8(found < 128))[0] - 1 == 1
    assert (found < 128).sum(axis=1).max() < 150


def test_a_writers_underline_dot_and_faint_stroke_stay():
    pixels = padded(scan())
    x = np.arange(70, pixels.shape[1] - 70)
    underline = np.c_[x, pixels.shape[0] - 62 + 1.5 * np.sin(x / 90)]
    cv2.polylines(pixels, [np.int32(underline * 16)], False, 20, 2, cv2.LINE_AA, shift=4)
    cv2.circle(pixels, (pixels.shape[1] - 45, pixels.shape[0] // 2), 2, 20, -1)
    cv2.ellipse(pixels, (140, 70), (60, 15), 0, 180, 330, 230, 2)
    assert (255 - reading_of(saved(pixels)).signature.pixels).sum() == (255 - pixels).sum()


def test_blue_ink_on_cream_paper_stays_blue_on_white():
    cover = (255 - scan())[..., None] / 255
    reading = reading_of(saved(np.uint8((245, 235, 210) * (1 - cover) + (20, 40, 150) * cover)))
    red, _, blue = reading.signature.pixels[reading.signature.pixels[..., 1] < 100].mean(axis=0)
    assert blue > red + 80
    assert (reading.signature.pixels[:16] == 255).all()
    assert likeness(reading, scan()) > 0.85


def test_a_page_of_text_is_refused():
    page = np.full((900, 700), 255, np.uint8)
    for row in range(40, 600, 24):
        cv2.putText(
            page, "The parties agree to the terms set out in the schedule", (30, row), 0, 0.6, 0, 1, cv2.LINE_AA
        )
    assert refusal(saved(page)).code == "page_of_text"


def test_noise_is_refused():
    noise = np.random.default_rng(0).integers(0, 256, (400, 600), np.uint8)
    assert refusal(saved(noise, "BMP")).code in ("not_a_signature", "page_of_text")


EMPTY = np.full((150, 400), 255, np.uint8)


@pytest.mark.parametrize(
    "pixels",
    [
        photographed(EMPTY),
        photographed(EMPTY, grain=7),
        speckled(EMPTY),
        printed(EMPTY, ruled),
        printed(EMPTY, captioned),
        CAPTURES["box"](EMPTY),
    ],
    ids=["photo", "grainy photo", "speckle", "ruled", "caption", "box"],
)
def test_unsigned_paper_is_blank(pixels):
    assert refusal(saved(pixels, "BMP")).code == "blank"

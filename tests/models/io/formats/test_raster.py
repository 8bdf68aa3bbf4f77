import base64
import json
import struct
import zlib
from urllib.parse import quote

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from paraph import limits
from paraph.io.reading import read, view_page
from tests.support.signature_files import likeness, padded, reading_of, refusal, saved, scan


def canvas(pixels, colour=0):
    return np.dstack([np.full_like(pixels, colour)] * 3 + [255 - pixels])


def palette(pixels):
    image = Image.frombytes("P", pixels.shape[::-1], (255 - pixels).tobytes())
    image.putpalette([255 - index for index in range(256) for _ in "rgb"])
    return image


def turned(pixels, format, orientation=6, **options):
    exif = Image.Exif()
    exif[0x0112] = orientation
    stored = {3: np.rot90(pixels, 2), 5: pixels.T, 6: np.rot90(pixels), 8: np.rot90(pixels, -1)}[orientation]
    return saved(np.ascontiguousarray(stored), format, exif=exif, **options)


def pages(format, *pictures, **options):
    return saved(pictures[0], format, save_all=True, append_images=list(map(Image.fromarray, pictures[1:])), **options)


LOSSLESS = {
    "png": saved,
    "rgb": lambda p: saved(np.dstack([p] * 3)),
    "palette": lambda p: saved(palette(p)),
    "16-bit png": lambda p: saved(p.astype(np.uint16) * 257),
    "16-bit colour png": lambda p: cv2.imencode(".png", np.dstack([p.astype(np.uint16) * 257] * 3))[1].tobytes(),
    "big-endian tiff": lambda p: saved(Image.frombytes("I;16B", p.shape[::-1], np.repeat(p, 2).tobytes()), "TIFF"),
    "float tiff": lambda p: saved(p.astype(np.float32) / 255, "TIFF"),
    "cmyk tiff": lambda p: saved(Image.fromarray(p).convert("CMYK"), "TIFF"),
    "bmp": lambda p: saved(p, "BMP"),
    "gif": lambda p: saved(p, "GIF"),
    "webp": lambda p: saved(p, "WEBP", lossless=True, method=0),
    "transparent canvas": lambda p: saved(canvas(p)),
    "white ink on a transparent canvas": lambda p: saved(canvas(p, 255)),
    "grey and alpha": lambda p: saved(canvas(p)[..., 2:]),
    "light on dark": lambda p: saved(255 - p),
    "no margin": lambda p: saved(p[16:-16, 16:-16]),
    "margins wider than the working size": lambda p: saved(padded(p, 1100), compress_level=1),
    "turned png": lambda p: turned(p, "PNG"),
    "turned tiff": lambda p: turned(p, "TIFF", 8),
    "turned compressed tiff": lambda p: turned(p, "TIFF", 6, compression="tiff_lzw"),
    "blank second page": lambda p: pages("TIFF", p, np.full_like(p, 255)),
    "data url": lambda p: b"data:image/png;base64," + base64.b64encode(saved(p)) + b"\n",
    "url-encoded data url": lambda p: "data:image/png;base64," + quote(base64.b64encode(saved(p)), safe=""),
    "bare base64": lambda p: base64.encodebytes(saved(p)),
    "bare base64 of a bmp": lambda p: base64.b64encode(saved(p, "BMP")),
    "url-safe base64": lambda p: base64.urlsafe_b64encode(saved(p)).rstrip(b"="),
    "base64 as php quotes it": lambda p: json.dumps(base64.encodebytes(saved(p)).decode()).replace("/", "\\/"),
    "prefix without data": lambda p: b"image/png;base64," + base64.b64encode(saved(p)),
    "pair": lambda p: ["image/png;base64", base64.encodebytes(saved(p)).decode()],
    "pair with a plain type": lambda p: json.dumps(["image/png", base64.b64encode(saved(p)).decode()], indent=2),
}


@pytest.mark.parametrize("form", LOSSLESS)
def test_a_lossless_form_gives_the_same_pixels(form):
    np.testing.assert_array_equal(reading_of(LOSSLESS[form](scan())).signature.pixels, scan())


LOSSY = {
    "jpeg 40": lambda p: saved(p, "JPEG", quality=40),
    "jpeg in url-safe base64": lambda p: base64.urlsafe_b64encode(saved(p, "JPEG")),
    "cmyk jpeg": lambda p: saved(Image.fromarray(p).convert("CMYK"), "JPEG"),
    "1-bit fax": lambda p: saved(p >= 170, "TIFF", compression="group4"),
    "phone photo with a depth map": lambda p: pages("MPO", p, np.zeros_like(p)),
    **{f"jpeg with orientation {n}": lambda p, n=n: turned(p, "JPEG", n) for n in (3, 5, 6, 8)},
}


@pytest.mark.parametrize("form", LOSSY)
def test_a_lossy_form_gives_nearly_the_same_ink(form):
    assert likeness(reading_of(LOSSY[form](scan())), scan()) > 0.85


def test_heic(tmp_path):
    pillow_heif.from_pillow(Image.fromarray(scan()).convert("RGB")).save(tmp_path / "a.heic", quality=80)
    reading = reading_of((tmp_path / "a.heic").read_bytes())
    assert reading.format == "heic"
    assert likeness(reading, scan()) > 0.85


def test_a_fax_with_tall_pixels_gets_its_proportions_back():
    fax = cv2.resize(scan(), None, fx=1, fy=0.5, interpolation=cv2.INTER_AREA) >= 170
    assert likeness(reading_of(saved(fax, "TIFF", compression="group4", dpi=(200, 100))), scan()) > 0.65


@pytest.mark.parametrize(("format", "options"), [("JPEG", {}), ("JPEG", {"dpi": (72, 72)}), ("PNG", {}), ("WEBP", {})])
def test_the_resolution_may_be_in_exif_alone(format, options):
    exif = Image.Exif()
    exif.update({0x011A: 200, 0x011B: 100, 0x0128: 2})
    fax = cv2.resize(scan(), None, fx=1, fy=0.5, interpolation=cv2.INTER_AREA)
    assert likeness(reading_of(saved(fax, format, exif=exif, **options)), scan()) > 0.65


def test_stale_exif_does_not_stretch_a_picture_that_states_its_own_resolution():
    exif = Image.Exif()
    exif.update({0x011A: 200, 0x011B: 100})
    assert likeness(reading_of(saved(scan(), "JPEG", exif=exif, dpi=(200, 200))), scan()) > 0.85


def test_text_with_a_media_type_is_content_and_no_path():
    text = base64.b64encode(saved(scan())).decode()
    for source in (f"image/png;base64,{text}", ("image/png;base64", text)):
        np.testing.assert_array_equal(read(source).signature.pixels, scan())


@pytest.mark.parametrize("ink", [(0, 0, 128), (0, 0, 255), (25, 25, 112), (110, 0, 0)])
def test_dark_coloured_ink_survives_a_canvas_that_jpeg_made_black(ink):
    cover = (255 - scan()) / (255 - scan().min())
    reading = reading_of(saved(np.rint(cover[..., None] * ink).astype(np.uint8), "JPEG", quality=92))
    assert likeness(reading, scan()) > 0.75


def test_a_small_signature_in_a_large_turned_photo_is_read_at_full_resolution():
    photo = np.pad(scan(), ((200, 500), (2600, 1200)), constant_values=255)
    assert likeness(reading_of(turned(photo, "JPEG", quality=90)), scan()) > 0.9


def test_page_chooses_among_several():
    file = pages("TIFF", scan(1), scan(2))
    np.testing.assert_array_equal(reading_of(file, page=2).signature.pixels, scan(2))
    assert "2 pages" in refusal(file).message
    assert refusal(file, page=3).code == refusal(file, page=0).code == "invalid_page"


def test_view_page_shows_the_page_uncleaned():
    pixels, count = view_page(pages("TIFF", scan(1), padded(scan(2))), 2)
    assert count == 2
    np.testing.assert_array_equal(pixels, padded(scan(2)))


def test_crop_takes_pixels_or_fractions_and_warns_when_it_cuts_ink():
    height, width = scan().shape
    file = saved(np.hstack([scan()[::-1], scan()]))
    for crop in ((width, 0, width, height), (0.5, 0, 0.5, 1), (width, 0, 9999, 9999)):
        np.testing.assert_array_equal(reading_of(file, crop=crop).signature.pixels, scan())
    assert "cut off" in reading_of(file, crop=(0.7, 0, 0.3, 1)).warnings[0]


@pytest.mark.parametrize("crop", [(9999, 0, 5, 5), (0, 0, 0, 50), (-5, 0, 50, 50), (0, 0, float("nan"), 50)])
def test_a_crop_outside_the_page_is_refused(crop):
    assert refusal(saved(scan()), crop=crop).code == "invalid_crop"


def test_a_transparent_canvas_saved_as_jpeg_is_explained():
    assert "transparent canvas" in refusal(saved(canvas(scan())[..., :3], "JPEG")).message


@pytest.mark.parametrize("blank", [np.zeros((90, 300, 4), np.uint8), np.full((90, 300), 255, np.uint8)])
def test_a_blank_canvas_is_named(blank):
    assert "is blank" in refusal(saved(blank)).message


@pytest.mark.parametrize("format", ["PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP"])
def test_a_file_cut_short_is_refused(format):
    file = saved(scan(), format)
    assert refusal(file[: len(file) // 2]).code == "damaged"


def test_an_animation_is_refused():
    assert "animation" in refusal(pages("GIF", scan(), scan()[::-1])).message


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [9_000, 13_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    file = saved(scan())
    header = b"IHDR" + struct.pack(">II", side, side) + file[24:29]
    assert refusal(file[:12] + header + struct.pack(">I", zlib.crc32(header)) + file[33:]).code == "too_many_pixels"


def test_a_file_of_countless_empty_chunks_is_refused():
    file = saved(scan())
    chunk = b"\0\0\0\0abCd" + zlib.crc32(b"abCd").to_bytes(4)
    assert refusal(file[:33] + chunk * 200_000 + file[33:]).code == "too_complex"


def test_too_many_pages_are_refused():
    assert refusal(pages("TIFF", *[np.zeros((1, 1), np.uint8)] * (limits.MAX_PAGES + 1))).code == "too_many_pages"

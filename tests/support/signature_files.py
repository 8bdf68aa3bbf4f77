"""Invented signatures, and ways to save, read and compare them."""

import io
import struct
from functools import cache

import cv2
import numpy as np
import orjson
import pytest
from PIL import Image

from paraph.errors import SignatureError
from paraph.ink.rendering import grey
from paraph.invented import InventedWriter
from paraph.io.reading import read
from paraph.types import PenSignature


def saved(picture, format="PNG", **options):
    file = io.BytesIO()
    (picture if isinstance(picture, Image.Image) else Image.fromarray(picture)).save(file, format, **options)
    return file.getvalue()


@cache
def scan(writer=1):
    """Pixels that are already clean."""
    pixels = read(saved(InventedWriter(writer).sign_image(0).pixels)).signature.pixels
    pixels.flags.writeable = False
    return pixels


def padded(pixels, margin=60):
    return np.pad(pixels, margin, constant_values=255)


def small_pen():
    """Three strokes, the second a dot, with every channel."""
    n = np.arange(41.0)
    return PenSignature(
        x=100 + 9 * n,
        y=np.round(200 + 60 * np.sin(n / 2), 1),
        starts=np.array([0, 20, 21]),
        t=10 * n + 150 * (n >= 20) + 150 * (n >= 21),
        pressure=300 + 10 * (n % 7),
        azimuth=1200 + n,
        altitude=700 - n,
    )


def reading_of(content, **options):
    """`content` is bytes, text, or something to write as JSON."""
    if not isinstance(content, bytes):
        content = content.encode() if isinstance(content, str) else orjson.dumps(content)
    return read(content, **options)


def refusal(content, **options):
    with pytest.raises(SignatureError) as raised:
        reading_of(content, **options)
    return raised.value


def assert_same_pen(found, expected, channels=("x", "y", "t", "pressure")):
    assert found.starts.tolist() == expected.starts.tolist()
    for name in channels:
        np.testing.assert_allclose(getattr(found, name), getattr(expected, name), err_msg=name)


def likeness(reading, clean):
    """Ink in common over ink in either, at the best shift. 0 if the ink's box is not the clean one's."""
    found, wanted = (np.float32(pixels < 170) for pixels in (grey(reading.signature), clean))
    if np.abs(np.subtract(found.shape, wanted.shape)).max() > 8:
        return 0
    shared = cv2.matchTemplate(np.pad(found, 8), wanted, cv2.TM_CCORR).max()
    return shared / (found.sum() + wanted.sum() - shared)


def iso_record(pen, switch=None):
    """ISO/IEC 19794-7:2007 with X, Y, a constant DT of 200 Hz and F. `switch` is the struct code of an S channel."""
    header = b"SDI\0 10\0" + struct.pack(">HBBBHB", 0xC0E0 if switch else 0xC0C0, 0, 0, 0x84, 0xBC80, 0)
    header += (b"\0" if switch else b"") + b"\0\0" + len(pen.x).to_bytes(3)
    rows = np.column_stack([pen.x + 32768, 32768 - pen.y, pen.pressure, np.arange(len(pen.x)) != 5]).astype(int)
    return header + b"".join(struct.pack(">3H" + (switch or ""), *row[: 4 if switch else 3]) for row in rows)


def svc_text(pen):
    button = ~np.isin(range(len(pen.x)), pen.starts)
    rows = np.column_stack([pen.x, 900 - pen.y, pen.t + 31e6, button, pen.azimuth, pen.altitude, pen.pressure])
    return f"{len(rows)}\r\n" + "".join(" ".join(f"{value:.10g}" for value in row) + "\r\n" for row in rows)

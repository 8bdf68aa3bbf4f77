"""Topaz SigString: hexadecimal, unencrypted, in compression mode 0 or 1. It has no time."""

import re
import struct

import numpy as np

from paraph.errors import SignatureError
from paraph.io.cleaning.pen import Recording, stroke_numbers
from paraph.limits import MAX_POINTS, MAX_STROKES, require_at_most
from paraph.types import Ints

_HEX = re.compile(r"[0-9A-Fa-f]{12}[0-9A-Fa-f\r\n]*+")
_TWO_COUNTS = re.compile(rb"(\d{1,9})\r\n(\d{1,9})\r\n")
_LEAST_INFO = 34  # bytes: a length and a key for the time stamp, and the same for the annotation


def read(text: str) -> Recording | None:
    text = text.strip().strip('"')
    if not _HEX.fullmatch(text):
        return None
    try:
        data = bytes.fromhex(text.replace("\r", "").replace("\n", ""))
        counts = _TWO_COUNTS.match(data)
        points, lengths = _plain(data, int(counts[1]), int(counts[2])) if counts else _compressed(data)
    except SignatureError:
        raise
    except (ValueError, OverflowError, struct.error):
        raise SignatureError(
            "invalid_pen_data",
            "The Topaz SigString is encrypted or cut short. "
            "Export it with encryption mode 0 and compression mode 0 or 1.",
        ) from None
    x, y = points.T.astype(np.float64)
    return Recording("topaz", {"x": x, "y": y}, stroke_numbers(lengths))


def _plain(data: bytes, points: int, strokes: int) -> tuple[Ints, list[int]]:
    """The two counts, `x y` lines, then the index at which each stroke starts. What follows is not the pen's."""
    require_at_most(points, MAX_POINTS, "points")
    require_at_most(strokes, MAX_STROKES, "strokes")
    expected = 2 * points + strokes
    lines = data.split(b"\r\n", 2 + points + strokes)[2 : 2 + points + strokes]
    numbers = np.array([int(word) for line in lines for word in line.split(maxsplit=2)], np.int64)
    lengths = np.diff(numbers[2 * points :], append=points)
    if len(numbers) != expected or lengths.sum() != points or (lengths < 0).any() or (lengths > points).any():
        raise ValueError
    return numbers[: 2 * points].reshape(-1, 2), lengths.tolist()


def _compressed(data: bytes) -> tuple[Ints, list[int]]:
    """A stroke count, then for each stroke its length, its first point and steps of one signed byte."""
    strokes, offset = [np.zeros((0, 2), np.int64)], 2
    for _ in range(struct.unpack_from("<H", data)[0]):
        length, x, y = struct.unpack_from("<3H", data, offset)
        if not length:
            raise ValueError
        steps = np.frombuffer(data, np.int8, 2 * (length - 1), offset + 6).reshape(-1, 2)
        strokes.append(np.cumsum(np.vstack([[x, y], steps]), axis=0))
        offset += 6 + steps.size
        require_at_most(len(strokes) - 1, MAX_STROKES, "strokes")
    if 0 < len(data) - offset < _LEAST_INFO:
        raise ValueError
    return np.concatenate(strokes), [len(stroke) for stroke in strokes]

"""jSignature's native and base30 exports. Neither has time or pressure."""

import re
from itertools import accumulate

from paraph.errors import SignatureError
from paraph.io.cleaning.pen import Recording
from paraph.io.formats.native import from_strokes
from paraph.limits import MAX_POINTS, MAX_STROKES, require_at_most

_MEDIA_TYPE = "image/jsignature;base30"
_ALPHABET = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWX"
_DIGITS = {character: place % 30 for place, character in enumerate(_ALPHABET)}
_NUMBER = re.compile(r"([YZ]?)([0-9a-t][u-zA-X]{0,6})")
_LEG = re.compile(rf"(?:{_NUMBER.pattern})*+")
_BARE = re.compile(r"[0-9a-zA-Z]*+_[0-9a-zA-Z_]*+")


def read_native(document: object) -> Recording | None:
    if not isinstance(document, list) or not document:
        return None
    if len(document) == 2 and document[0] == _MEDIA_TYPE and isinstance(document[1], str):
        return _decode(document[1])
    if isinstance(document[0], dict) and isinstance(document[0].get("x"), list):
        return from_strokes("jsignature", document)
    return None


def read_base30(text: str) -> Recording | None:
    text = text.strip().removeprefix("data:")
    if text.startswith(_MEDIA_TYPE):
        return _decode(text.removeprefix(_MEDIA_TYPE).removeprefix(","))
    return _decode(text) if _BARE.fullmatch(text) else None


def _decode(text: str) -> Recording:
    require_at_most(text.count("_") // 2, MAX_STROKES, "strokes")
    require_at_most(sum(map(text.count, _ALPHABET[:30])) // 2, MAX_POINTS, "points")
    legs = "".join(text.split()).split("_") if text else []
    if len(legs) % 2 or not all(map(_LEG.fullmatch, legs)):
        raise SignatureError("invalid_pen_data", "The jSignature base30 text is damaged or cut short.")
    strokes = [{"x": _leg(x), "y": _leg(y)} for x, y in zip(legs[::2], legs[1::2], strict=True)]
    return from_strokes("jsignature_base30", strokes)


def _leg(text: str) -> list[int]:
    sign, steps = 1, []
    for turn, digits in _NUMBER.findall(text):
        sign = {"Z": -1, "Y": 1}.get(turn, sign)
        steps.append(sign * sum(_DIGITS[digit] * 30**power for power, digit in enumerate(reversed(digits))))
    return list(accumulate(steps))

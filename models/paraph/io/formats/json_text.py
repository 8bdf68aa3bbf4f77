"""Parsing JSON within the limits."""

import re

import numpy as np
import orjson

from paraph.errors import SignatureError
from paraph.limits import MAX_NESTING, MAX_POINTS, require_at_most

_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_VALUES_A_POINT = 12
_STARTS = re.compile(r"\s*(?:\{|\[\s*[\[\]{\"\d-]|//|/\*|```\s*(?:json|[\[{]))", re.IGNORECASE)


def looks_like_json(text: str) -> bool:
    """True also under a comment or a code fence, so that the error points at them."""
    return bool(_STARTS.match(text))


def parse(text: str) -> object:
    data = text.encode()
    too_long = SignatureError("too_many_points", f"The file has more than the limit of {MAX_POINTS:,} points.")
    if data.count(b",") > MAX_POINTS * _VALUES_A_POINT or data.count(b'"') > 2 * MAX_POINTS * _VALUES_A_POINT:
        raise too_long
    brackets = _STRING.sub(b"", data).translate(None, _NOT_BRACKETS)
    opening = np.isin(np.frombuffer(brackets[: 4 * MAX_POINTS], np.uint8), list(b"[{"))
    require_at_most(int(np.cumsum(np.where(opening, 1, -1)).max(initial=0)), MAX_NESTING, "levels")
    if len(brackets) > 4 * MAX_POINTS:
        raise too_long
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError as error:
        raise SignatureError(
            "invalid_json",
            f"The JSON is invalid at line {error.lineno}, column {error.colno}: {error.msg}. "
            "JSON allows no comments, code fences, trailing commas, NaN or Infinity.",
        ) from None

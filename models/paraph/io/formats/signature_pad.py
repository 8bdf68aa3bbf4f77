"""What signature_pad's toData() returns: arrays of points in version 2, groups with `points` in 3 to 5."""

from dataclasses import replace
from typing import Any

import numpy as np
import orjson

from paraph.errors import SignatureError
from paraph.io.cleaning.pen import Recording
from paraph.io.formats.json_search import are_plain
from paraph.io.formats.native import from_strokes, plain
from paraph.types import PenSignature

_STYLE = {
    "penColor": "black",
    "dotSize": 0,
    "minWidth": 0.5,
    "maxWidth": 2.5,
    "velocityFilterWeight": 0.7,
    "compositeOperation": "source-over",
}
# As signature_pad, react-sketch-canvas and react-native-sketch-canvas mark an eraser's stroke.
_ERASERS = (("compositeOperation", "destination-out"), ("drawMode", False), ("color", "#00000000"))


def read(document: object) -> Recording | None:
    if not isinstance(document, list):
        return None
    groups = [group for group in document if isinstance(group, dict) and "points" in group]
    if not (groups or all(isinstance(stroke, list) for stroke in document)) or not are_plain(document):
        return None
    require_unerased(groups)
    recording = from_strokes("signature_pad", document, synthetic=any(g.get("synthetic") is True for g in groups))
    # The pad draws every point that it keeps, whatever its pressure.
    return replace(recording, down=np.ones(len(recording.channels["x"]), bool))


def require_unerased(strokes: list[dict[str, Any]]) -> None:
    if any(stroke.get(key) == value for stroke in strokes for key, value in _ERASERS):
        raise SignatureError("invalid_pen_data", "Part of the drawing was erased. Clear the pad and sign again.")


def write(pen: PenSignature, synthetic: bool) -> bytes:
    """The pad needs a time and a pressure from 0 to 1 at each point. Constant ones read back as absent."""
    time = np.zeros(len(pen.x)) if pen.t is None else pen.t
    pressure = np.full(len(pen.x), 0.5) if pen.pressure is None else pen.pressure
    pressure = pressure / 2 ** np.ceil(np.log2(max(pressure.max(), 1)))
    rows = zip(plain(pen.x), plain(pen.y), plain(time), plain(pressure), strict=True)
    points = [{"x": x, "y": y, "time": t, "pressure": p} for x, y, t, p in rows]
    mark = {"synthetic": True} if synthetic else {}
    return orjson.dumps([{**_STYLE, **mark, "points": points[stroke]} for stroke in pen.strokes])

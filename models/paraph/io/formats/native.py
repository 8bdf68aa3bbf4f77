"""The native pen format, {"strokes": [{"x": [...], "y": [...], ...}]}, and strokes in JSON in general."""

from typing import Any

import numpy as np
import orjson

from paraph.errors import SignatureError
from paraph.io.cleaning.pen import Recording, stroke_numbers
from paraph.io.formats import names
from paraph.io.formats.json_search import MOST_KEYS, are_plain
from paraph.limits import require_at_most
from paraph.types import OPTIONAL_CHANNELS, Floats, PenSignature

CHANNELS = ("x", "y", *OPTIONAL_CHANNELS)


def read(document: object) -> Recording | None:
    if isinstance(document, dict):
        document = document.get("pen", document)  # a sample as the service returns it
    if not isinstance(document, dict) or "strokes" not in document:
        return None
    if isinstance(document["strokes"], list) and not are_plain(document["strokes"]):
        return None
    return from_strokes("native", document["strokes"], synthetic=document.get("synthetic") is True)


def from_strokes(format_name: str, strokes: object, *, synthetic: bool = False) -> Recording:
    """Each stroke is an object of arrays, an array of points, or an object with such an array as `points`."""
    if not isinstance(strokes, list):
        raise _invalid('"strokes" must be an array.')
    parsed = {number: _channels(stroke, number) for number, stroke in enumerate(strokes, 1)}
    parsed = {number: channels for number, channels in parsed.items() if channels}
    present = [name for name in CHANNELS if name in ("x", "y") or any(name in stroke for stroke in parsed.values())]
    for number, stroke in parsed.items():
        for name in present:
            if name not in stroke:
                raise _invalid(f"Stroke {number} has no {name}. Every stroke needs x, y and the same other channels.")
            if len(stroke[name]) != len(stroke["x"]):
                raise _invalid(f"Stroke {number} has {len(stroke['x'])} x values and {len(stroke[name])} for {name}.")
    numbers = stroke_numbers([len(stroke["x"]) for stroke in parsed.values()])
    channels = {name: np.concatenate([[], *(stroke[name] for stroke in parsed.values())]) for name in present}
    return Recording(format_name, channels, numbers, synthetic=synthetic)


def _channels(stroke: object, number: int) -> dict[str, Floats]:
    if isinstance(stroke, dict):
        require_at_most(len(stroke), MOST_KEYS, "keys")
        stroke = stroke.get("points", stroke)
    if isinstance(stroke, list):
        stroke = _columns(stroke, number)
    if not isinstance(stroke, dict) or (stroke and "x" not in map(names.meaning, stroke)):
        raise _invalid(f'Stroke {number} has no x. It should look like {{"x": [0, 12], "y": [40, 38], "t": [0, 10]}}.')
    channels = {}
    for key, values in stroke.items():
        name = names.meaning(key)
        if name not in CHANNELS or values is None or (name in channels and key != name):
            continue
        if not isinstance(values, list):
            raise _invalid(f"The {name} of stroke {number} must be an array of numbers.")
        if any(value is not None for value in values):
            channels[name] = _numbers(values, name, number)
    return channels


def _columns(points: list[Any], number: int) -> dict[str, list[Any]]:
    if all(isinstance(point, dict) for point in points):
        keys = dict.fromkeys(key for point in points for key in point)
        require_at_most(len(keys), MOST_KEYS, "keys")
        by_meaning = {name: key for key in keys if (name := names.meaning(key)) in CHANNELS}
        if points and "x" not in by_meaning:
            raise _invalid(f"The points of stroke {number} have no x.")
        return {key: [point.get(key) for point in points] for key in by_meaning.values()}
    if all(isinstance(point, list) and len(point) == 2 for point in points):
        return {"x": [x for x, _ in points], "y": [y for _, y in points]}
    raise _invalid(f'The points of stroke {number} need names for their values, as in {{"x": 0, "y": 40, "t": 0}}.')


def _numbers(values: list[Any], name: str, number: int) -> Floats:
    """Numbers in quotes count, as form encoders write them."""
    problem = _invalid(f"The {name} of stroke {number} holds a value that is not a number.")
    if not set(map(type, values)) <= {int, float, str}:
        raise problem
    try:
        return np.fromiter(map(float, values), np.float64, len(values))
    except ValueError:
        raise problem from None


def _invalid(message: str) -> SignatureError:
    return SignatureError("invalid_pen_data", message)


def plain(values: Floats) -> list[float]:
    """Whole numbers are written without a fraction."""
    whole = np.array_equal(values, np.rint(values)) and np.abs(values).max() < 2**53
    numbers: list[float] = (values.astype(np.int64) if whole else values).tolist()
    return numbers


def to_native(pen: PenSignature, synthetic: bool = False) -> dict[str, object]:
    channels = {name: plain(values) for name, values in pen.channels.items()}
    strokes = [{name: values[stroke] for name, values in channels.items()} for stroke in pen.strokes]
    return {"strokes": strokes, "synthetic": True} if synthetic else {"strokes": strokes}


def write(pen: PenSignature, synthetic: bool) -> bytes:
    return orjson.dumps(to_native(pen, synthetic))

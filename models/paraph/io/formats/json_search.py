"""Finding the points in a JSON document by their shape, whatever its keys are called."""

import re
from itertools import islice
from typing import Any

from paraph.errors import SignatureError
from paraph.io.formats import names

Run = list[Any] | dict[str, Any]  # an array of points, or an object with an array for each channel

MOST_KEYS = 64  # of any one object
SEGMENT_KEYS = (("mx", "my", "lx", "ly"), ("x1", "y1", "x2", "y2"))  # from, then to

_NUMBER = re.compile(r"-?[\d.]++")
_PAIR = re.compile(f"{_NUMBER.pattern}(?:, ?| ){_NUMBER.pattern}")
_CORNERS = 4  # so few points beside a drawing are its bounds


def fields(point: dict[str, Any]) -> dict[str, Any]:
    """A point's values, with those of an inner object such as Flutter's {"offset": {"dx": 0, "dy": 40}}."""
    own = dict(islice(point.items(), MOST_KEYS))
    inner = [value for value in own.values() if isinstance(value, dict)]
    return {key: value for each in inner for key, value in islice(each.items(), MOST_KEYS)} | own


def has_position(keys: dict[str, Any]) -> bool:
    return {"x", "y"} <= set(map(names.meaning, islice(keys, MOST_KEYS)))


def is_columns(value: object) -> bool:
    """{"x": [...], "y": [...]}"""
    return isinstance(value, dict) and has_position({k: v for k, v in value.items() if isinstance(v, list)})


def is_point(value: object) -> bool:
    if isinstance(value, list):
        # One number alone is a channel of a one-point stroke.
        return sum(map(_is_number, value[:3])) >= min(max(len(value), 1), 2)
    if isinstance(value, dict):
        keys = {key: each for key, each in fields(value).items() if not isinstance(each, list | dict)}
        return has_position(keys) or any(keys.keys() >= set(each) for each in (("dx", "dy"), *SEGMENT_KEYS))
    return isinstance(value, str) and bool(_PAIR.fullmatch(value))


def _is_number(value: object) -> bool:
    return type(value) in (int, float) or (isinstance(value, str) and bool(_NUMBER.fullmatch(value)))


def runs_of_points(value: object) -> list[Run]:
    """All that `value` holds, at any depth. They must be of one drawing."""
    if isinstance(value, dict) and is_columns(value):
        return [value]
    inner = islice(value.values(), MOST_KEYS) if isinstance(value, dict) else value if isinstance(value, list) else ()
    found = [runs for each in inner if isinstance(each, list | dict) and (runs := runs_of_points(each))]
    if isinstance(value, dict):
        found = [runs for runs in found if _size(runs) > _CORNERS] or sorted(found, key=_size)[-1:]
    if len(found) > 1 and (isinstance(value, dict) or any(len(runs) > 1 for runs in found)):
        raise SignatureError("ambiguous", "The JSON holds several sets of points. Send one signature's alone.")
    # Past a damaged first point, or the stroke would be passed over in silence.
    if not found and isinstance(value, list) and any(map(is_point, islice(filter(None, value), 3))):
        return [value]
    return [run for runs in found for run in runs]


def _size(runs: list[Run]) -> int:
    arrays = ([run] if isinstance(run, list) else run.values() for run in runs)
    return sum(max(len(each) for each in run if isinstance(each, list)) for run in arrays)


def are_plain(strokes: list[Any]) -> bool:
    """Whether the strokes are as the native format and signature_pad have them, or else hold no points at all."""
    first = next(filter(None, strokes), None)
    points = first.get("points", first) if isinstance(first, dict) else first
    if not isinstance(points, list):
        return is_columns(points) or not runs_of_points(strokes)
    point = next(iter(points), None)
    if isinstance(point, dict):
        return has_position(point) or not is_point(point)
    return len(point) == 2 if isinstance(point, list) else not runs_of_points(strokes)

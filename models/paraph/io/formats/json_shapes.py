"""Pen data in any other JSON: the points are found by their shape, and read as a table."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from paraph.errors import SignatureError
from paraph.io.cleaning.pen import Recording
from paraph.io.formats import names, table, unnamed
from paraph.io.formats.json_search import MOST_KEYS, SEGMENT_KEYS, Run, fields, has_position, is_point, runs_of_points
from paraph.io.formats.native import CHANNELS
from paraph.io.formats.signature_pad import require_unerased
from paraph.limits import MAX_POINTS, MAX_STROKES, require_at_most

_Stroke = list[Any]


def read(document: object) -> Recording | None:
    runs = runs_of_points(document)
    if not runs and not _is_empty_pad(document):
        return None
    require_at_most(len(runs), MAX_STROKES, "strokes")
    objects = list(_objects(document))
    require_unerased(objects)
    if _are_channel_arrays(runs):
        runs = [_rows(run) for run in runs if isinstance(run, list)]
    strokes = [stroke for run in runs for stroke in _strokes(run)]
    require_at_most(sum(map(len, strokes)), MAX_POINTS, "points")
    points = [point for stroke in strokes for point in stroke]
    if not points:
        return table.from_points(["x", "y"], [], synthetic=False)
    labels, rows = _named(points) if isinstance(points[0], dict) else _unnamed(points)
    if len(strokes) > 1:
        kept = [place for place, label in enumerate(labels) if names.meaning(label) not in ("stroke", "down", "up")]
        numbers = (str(number) for number, stroke in enumerate(strokes) for _ in stroke)
        labels = ["stroke", *(labels[place] for place in kept)]
        rows = [[number, *(row[place] for place in kept)] for number, row in zip(numbers, rows, strict=True)]
    return table.from_points(labels, rows, synthetic=any(each.get("synthetic") is True for each in objects))


def _is_empty_pad(document: object) -> bool:
    """{"lines": []}"""
    arrays = [value for value in document.values() if isinstance(value, list)] if isinstance(document, dict) else []
    return bool(arrays) and not any(arrays)


def _objects(value: object) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
    for each in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        if isinstance(each, list | dict):
            yield from _objects(each)


def _are_channel_arrays(runs: list[Run]) -> bool:
    """[[x, ...], [y, ...], [t, ...]] for each stroke, which is too wide to be a few points."""
    if not all(isinstance(run, list) and len(run) <= 4 and all(type(each) is list for each in run) for run in runs):
        return False
    return any(len(each) > unnamed.MOST_COLUMNS for run in runs for each in run)


def _rows(arrays: list[list[Any]]) -> list[list[Any]]:
    require_at_most(max(map(len, arrays)), MAX_POINTS, "points")
    if len(set(map(len, arrays))) > 1:
        raise _invalid("The arrays of x, y and the other channels differ in length.")
    return [list(row) for row in zip(*arrays, strict=True)]


def _strokes(run: Run) -> list[_Stroke]:
    if isinstance(run, dict):
        arrays = {k: v for k, v in islice(run.items(), MOST_KEYS) if isinstance(v, list) and v and names.meaning(k)}
        points = [dict(zip(arrays, row, strict=True)) for row in _rows([*arrays.values()] or [[]])]
        if points and all(isinstance(value, list) for value in points[0].values()):  # an array for each stroke
            return [stroke for each in points for stroke in _strokes(each)]
        return [points] if points else []
    first = next(filter(None, run))
    if isinstance(first, dict) and not has_position(fields(first)):
        for keys in SEGMENT_KEYS:
            if first.keys() >= set(keys):
                return _joined(run, keys)
    strokes: list[_Stroke] = [[]]
    for point in run:
        if point in (None, [], {}):  # a lift
            strokes.append([])
        else:
            strokes[-1].append(point)
    return list(filter(None, strokes))


def _joined(segments: list[Any], keys: tuple[str, ...]) -> list[_Stroke]:
    """A segment that starts where the last one ended continues its stroke."""
    strokes: list[_Stroke] = []
    for number, segment in enumerate(segments, 1):
        if not isinstance(segment, dict) or not segment.keys() >= set(keys):
            raise _invalid(f"Segment {number} lacks one of {', '.join(keys)}.")
        start, end = ({"x": segment[x], "y": segment[y]} for x, y in (keys[:2], keys[2:]))
        others = {key: value for key, value in fields(segment).items() if names.meaning(key) in CHANNELS}
        if not strokes or any(strokes[-1][-1][axis] != start[axis] for axis in "xy"):
            strokes.append([] if start == end else [others | start])
        strokes[-1].append(others | end)
    return strokes


def _named(points: list[Any]) -> tuple[list[str], list[list[str]]]:
    if odd := [number for number, point in enumerate(points, 1) if not isinstance(point, dict)]:
        raise _invalid(f"Point {odd[0]} is not an object, as the first is.")
    flat = [fields(point) for point in points]
    keys = {key: key for key in flat[0] if names.meaning(key)}
    if not has_position(keys):
        backwards = sum(_text(point.get(key)).startswith("-") for point in flat for key in ("dx", "dy"))
        if backwards > len(flat) / 4:
            raise SignatureError("ambiguous", "dx and dy look like steps, not places. Send the points as x and y.")
        keys |= {"x": "dx", "y": "dy"}
    return list(keys), [[_text(point.get(key)) for key in keys.values()] for point in flat]


def _unnamed(points: list[Any]) -> tuple[list[str], list[list[str]]]:
    rows = []
    for number, point in enumerate(points, 1):
        if not isinstance(point, list) and not (isinstance(point, str) and is_point(point)):
            raise _invalid(f"Point {number} is not a row of numbers, as the first is.")
        rows.append(re.split(", ?| ", point) if isinstance(point, str) else [*map(_text, point)])
    if not (labels := unnamed.labels_of(rows)):
        raise _invalid('The points need names for their values, as in {"x": 0, "y": 40, "t": 0}.')
    return labels, rows


def _text(value: object) -> str:
    return "" if value is None else str(value)


def _invalid(message: str) -> SignatureError:
    return SignatureError("invalid_pen_data", message)

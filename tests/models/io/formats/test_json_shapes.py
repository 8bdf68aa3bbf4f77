from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paraph.errors import SignatureError
from paraph.io.writing import to_native
from tests.support.signature_files import assert_same_pen, reading_of, refusal, small_pen

PEN = replace(small_pen(), pressure=small_pen().pressure / 1000)
STROKES = [list(zip(s["x"], s["y"], s["t"], s["pressure"], strict=True)) for s in to_native(PEN)["strokes"]]


def each(point):
    return [[point(*values) for values in stroke] for stroke in STROKES]


def tapped(point):
    """A tap at both ends of each stroke. Both taps of a dot are in one place."""
    ends = [stroke if len(stroke) > 1 else stroke * 2 for stroke in STROKES]
    return [point(x, y, "move" if 0 < n < len(s) - 1 else "tap") for s in ends for n, (x, y, *_) in enumerate(s)]


def segments(keys):
    pairs = (pair for stroke in STROKES for pair in zip([stroke[0], *stroke], stroke, strict=False))
    return [dict(zip(keys, (*start[:2], *end[:2]), strict=True)) for start, end in pairs]


SHAPES = {
    "lines": ({"lines": each(lambda x, y, *_: [x, y])}, "xy"),
    "paths": ({"bounds": [[0, 0], [9, 9]], "paths": each(lambda x, y, t, p: {"x": x, "y": y, "t": t, "p": p})}, "xytp"),
    "wrapped": ({"id": 7, "signature": {"data": to_native(PEN)}}, "xytp"),
    "lx and ly": (segments(["mx", "my", "lx", "ly"]), "xy"),
    "x1 and x2": ({"segments": segments(["x1", "y1", "x2", "y2"])}, "xy"),
    "columns": ({"rate": 100, **{name: values.tolist() for name, values in PEN.channels.items()}}, "xytp"),
    "columns by stroke": ({"x": each(lambda x, *_: x), "y": each(lambda _, y, *__: y)}, "xy"),
    "arrays by stroke": ([list(zip(*stroke, strict=True))[:3] for stroke in STROKES], "xyt"),
    "unnamed rows": ({"strokes": STROKES}, "xytp"),
    "null for a lift": ([p for s in each(lambda x, y, *_: {"dx": x, "dy": y}) for p in (*s, None)], "xy"),
    "texts": ([{"size": {"width": 9}, "path": {"data": s}} for s in each(lambda x, y, *_: f"{x},{y}")], "xy"),
    "strokes with a start": ([{"x": 1, "y": 1, "paths": s} for s in each(lambda x, y, *_: {"x": x, "y": y})], "xy"),
    "wacom stu": (
        [
            point
            for s in each(lambda x, y, t, p: {"rdy": True, "sw": 1, "pressure": p, "x": x, "y": y, "timeCount": t})
            for point in (*s, s[-1] | {"sw": 0, "pressure": 0, "x": 5})
        ],
        "xytp",
    ),
}


@pytest.mark.parametrize(("document", "channels"), SHAPES.values(), ids=SHAPES)
def test_the_points_are_found_by_their_shape(document, channels):
    assert_same_pen(reading_of(document).signature, PEN, [{"p": "pressure"}.get(name, name) for name in channels])


@pytest.mark.parametrize(
    "point",
    [
        lambda x, y, kind: {"x": x, "y": y, "type": kind},
        lambda x, y, kind: [x, y, kind],
        lambda x, y, kind: {"offset": {"dx": x, "dy": y}, "type": f"PointType.{kind}"},
    ],
    ids=["objects", "rows", "offsets"],
)
def test_a_tap_opens_a_stroke_and_the_next_closes_it(point):
    pen = reading_of(tapped(point)).signature
    assert (pen.starts.tolist(), pen.x.tolist()) == ([0, 20, 22], np.insert(PEN.x, 20, PEN.x[20]).tolist())


def test_a_wrapper_does_not_hide_the_synthetic_mark():
    assert reading_of({"data": to_native(PEN, synthetic=True)}).synthetic


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ({"lines": []}, "pad was empty"),
        ({"drawn": STROKES, "undone": STROKES}, "several sets"),
        ([to_native(PEN), to_native(PEN)], "several sets"),
        ({"x": [1, 2, 3], "y": [1, 2]}, "differ in length"),
        ({"lines": each(lambda x, y, t, p: [x, y, 900 * p])}, "need names"),
        ({"lines": [[[1, 2], [3, "four"]]]}, "y of point 2"),
        ([{"dx": 3 - n % 7, "dy": n % 5 - 2} for n in range(20)], "steps, not places"),
        ([{"drawMode": False, "paths": [{"x": 1, "y": 2}]}], "erased"),
        ([{"lx": 1, "ly": 2, "mx": 3, "my": 4}, {"lx": 1}], "Segment 2"),
    ],
)
def test_the_message_names_the_cause(document, cause):
    assert cause in refusal(document).message


KEYS = st.sampled_from(["x", "y", "t", "dx", "dy", "points", "strokes", "type", "lx", "ly", "mx", "my", "other"])
LEAVES = st.sampled_from([None, 0, 1, 2.5, "tap", "move", "1,2", [1, 2], [], {"x": 1, "y": 2}, {"x": [1], "y": [2]}])
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner), max_leaves=12)


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(VALUES)
def test_any_json_is_refused_or_gives_whole_strokes(value):
    try:
        pen = reading_of([value] if isinstance(value, str) else value).signature
    except SignatureError:
        return
    assert len(pen.x) == len(pen.y) > pen.starts[-1] >= pen.starts[0] == 0

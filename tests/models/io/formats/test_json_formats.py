import numpy as np
import pytest

from paraph.io.writing import to_native, write
from tests.support.signature_files import assert_same_pen, reading_of, refusal, small_pen

PEN = small_pen()
EPOCH = 1_700_000_000_000


def pad_points(**extra):
    rows = zip(PEN.x.tolist(), PEN.y.tolist(), PEN.t.tolist(), strict=True)
    points = [{"x": x, "y": y, "time": EPOCH + t, **extra} for x, y, t in rows]
    return [points[stroke] for stroke in PEN.strokes]


def test_a_clean_native_file_keeps_every_value():
    reading = reading_of(to_native(PEN))
    assert (reading.format, reading.warnings) == ("native", [])
    assert_same_pen(reading.signature, PEN, PEN.channels)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_as_windows_saves_it(encoding):
    assert_same_pen(reading_of(write(PEN, "json").data.decode().encode(encoding)).signature, PEN)


def test_a_sample_of_the_synthesize_reply_with_numbers_as_text_and_an_empty_stroke():
    strokes = [{name: list(map(str, v)) for name, v in stroke.items()} for stroke in to_native(PEN)["strokes"]]
    assert_same_pen(reading_of({"pen": {"strokes": [{"x": [], "y": []}, *strokes]}}).signature, PEN)


@pytest.mark.parametrize(
    "document",
    [
        pad_points(color="black"),
        [{"color": "black", "points": points} for points in pad_points()],
        [{"penColor": "black", "dotSize": 0, "points": points} for points in pad_points(pressure=0)],
        [{"compositeOperation": "source-over", "points": points} for points in pad_points(pressure=0.5)],
    ],
    ids=["v2", "v3", "v4", "v5"],
)
def test_signature_pad(document):
    reading = reading_of(document)
    assert reading.format == "signature_pad"
    assert reading.signature.pressure is None
    assert_same_pen(reading.signature, PEN, "xyt")


def test_an_array_of_points_with_stroke_numbers():
    rows = [{**point, "stroke": n} for n, points in enumerate(pad_points()) for point in points]
    assert_same_pen(reading_of(rows).signature, PEN, "xyt")


@pytest.mark.parametrize(
    "content",
    [
        [{"x": [172, 170, 201, 201], "y": [5, 6, 4, 1]}, {"x": [180], "y": [9]}],
        "data:image/jsignature;base30,5QZ2Y1v0_51Z23_6u_9",
        "5QZ2Y1v0_51Z23_6u_9\n",
        ["image/jsignature;base30", "5QZ2Y1v0_51Z23_6u_9"],
    ],
)
def test_jsignature_has_only_a_shape(content):
    reading = reading_of(content)
    pen = reading.signature
    assert (pen.x.tolist(), pen.y.tolist(), pen.starts.tolist()) == ([172, 170, 201, 201, 180], [5, 6, 4, 1, 9], [0, 4])
    assert pen.t is None
    assert "only the shape" in reading.warnings[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"strokes": []}, "no points"),
        ([], "no points"),
        ({"strokes": [{"x": [1, 2], "y": [1]}]}, "2 x values and 1 for y"),
        ({"strokes": [{"x": [1], "y": [1], "t": [0]}, {"x": [2], "y": [2]}]}, "Stroke 2 has no t"),
        ({"strokes": [{"x": [1, None], "y": [1, 2]}]}, "not a number"),
        ({"strokes": [{"x": [1, True], "y": [1, 2]}]}, "not a number"),
        ({"strokes": [{"x": [1, "NaN"], "y": [1, 2]}]}, "x of point 2"),
        ({"strokes": [{"x": [1, 1e300], "y": [1, 2]}]}, "x of point 2"),
        ({"strokes": [[[1, 2, 3]]]}, "need names"),
        ('{"strokes": [{"x": [NaN], "y": [1]}]}', "NaN"),
        ('// saved\n{"strokes": []}', "comments"),
        ({"name": "writer-1"}, "not native"),
        ([{"compositeOperation": "destination-out", "points": [{"x": 1, "y": 1}]}], "erased"),
        ("image/jsignature;base30,5QZ2_51_6u", "cut short"),
    ],
)
def test_the_message_names_the_cause(content, cause):
    assert cause in refusal(content).message


def test_a_minute_at_200_hz_passes():
    n = np.arange(12_000)
    stroke = {"x": (n / 7).tolist(), "y": (99 * np.sin(n / 30)).tolist(), "t": (5 * n).tolist()}
    assert reading_of({"strokes": [stroke]}).signature.t[-1] == 59_995

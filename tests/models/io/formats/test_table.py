import numpy as np
import pytest

from paraph.io.writing import write
from tests.support.signature_files import assert_same_pen, reading_of, refusal, small_pen

PEN = small_pen()
CSV = write(PEN, "csv").data.decode()
LINES = CSV.splitlines()
FIRST, LAST = np.isin(range(41), PEN.starts), np.isin(range(41), [19, 20, 40])


def table(**columns):
    rows = zip(*(np.asarray(values).tolist() for values in columns.values()), strict=True)
    return "\n".join(",".join(map(str, row)) for row in [columns, *rows])


SAVED_AS = {
    "windows": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "doubled line ends": CSV.replace("\n", "\r\r\n"),
    "old mac": CSV.replace("\n", "\r"),
    "excel's unicode text": CSV.replace(",", "\t").encode("utf-16"),
    "spaces": CSV.replace(",", "   "),
    "decimal commas": "sep=;\n" + CSV.replace(",", ";").replace(".", ","),
    "quoted": "\n".join('"' + line.replace(",", '", "') + '"' for line in LINES),
    "reversed capitals": "\n".join(",".join(line.upper().split(",")[::-1]) for line in LINES),
    "other names": "\n".join(["Stroke ID,Pos X [px],y_mm,Time (ms),Force,az,alt", *LINES[1:]]),
    "title and units": "\n".join(["Export of x and y data", "", LINES[0], ",px,px,ms,,deg,deg", *LINES[1:], ",,,"]),
    "blank row": "\n".join([*LINES[:5], " ", *LINES[5:]]),
    "unknown and empty columns": "\n".join(f"{line},note," for line in LINES),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_the_same_table_however_it_is_saved(form):
    assert_same_pen(reading_of(SAVED_AS[form]).signature, PEN, PEN.channels)


@pytest.mark.parametrize(
    "columns",
    [
        {},
        {"button": 1 - FIRST},
        {"pen_up": LAST.astype(int)},
        {"event": np.where(FIRST, "pointerdown", "pointermove")},
        {"stroke": np.where(FIRST, np.cumsum(FIRST).astype(str), "")},
        {"EndPts": LAST.astype(int)},
        {"action": np.where(FIRST, 0, np.where(LAST, 1, 2))},
        {"type": np.where(FIRST, "tap", "move")},
        {"stroke": np.where(np.arange(41) % 2, np.cumsum(FIRST).astype(str), (np.cumsum(FIRST) * 1.0).astype(str))},
    ],
    ids=[
        "pauses",
        "first points",
        "last points",
        "events",
        "ids on first rows",
        "ends",
        "android",
        "taps",
        "1 and 1.0",
    ],
)
def test_ways_of_marking_strokes(columns):
    t = np.arange(41) * 10 if columns else PEN.t
    assert reading_of(table(x=PEN.x, y=PEN.y, t=t, **columns)).signature.starts.tolist() == [0, 20, 21]


def test_pen_up_rows_are_hover():
    down = (np.arange(41) < 15) | (np.arange(41) >= 25)
    pen = reading_of(table(x=PEN.x, y=PEN.y, pen_down=down)).signature
    assert (pen.x.tolist(), pen.starts.tolist()) == (PEN.x[down].tolist(), [0, 15])


def test_a_unit_in_the_header_or_a_date_needs_no_guess():
    dates = np.datetime64("2024-03-01T10:00:00") + PEN.t.astype("timedelta64[ms]")
    for clock in ({"time_s": PEN.t / 1000}, {"timestamp": dates.astype(str)}):
        reading = reading_of(table(x=PEN.x, y=PEN.y, **clock))
        assert_same_pen(reading.signature, PEN, "t")
        assert reading.warnings == []


@pytest.mark.parametrize("rows", ["987;5.5\n1.234;6", "987;0.125\n1.234;6", "9.870;5.000\n1.234;6.000"])
def test_a_point_marks_decimals_where_the_file_shows_it_or_the_shape_is_the_same(rows):
    assert reading_of(f"x;y\n{rows}").signature.x[1] == 1.234


@pytest.mark.parametrize("start", [0, 1_700_000_000_000])
def test_with_no_header_a_clock_and_android_actions_tell_the_columns(start):
    text = table(t=PEN.t + start, action=np.where(FIRST, 0, np.where(LAST, 1, 2)), x=PEN.x, y=PEN.y)
    assert_same_pen(reading_of(text.partition("\n")[2]).signature, PEN, "xyt")


def test_mobisig_starts_a_stroke_after_a_pause_only_if_at_rest():
    speed = np.where(np.arange(41) == 21, 5, 5 * ~FIRST)
    reading = reading_of(table(x=PEN.x, y=PEN.y, timestamp=PEN.t, velocityx=speed, velocityy=speed))
    assert (reading.format, reading.signature.starts.tolist()) == ("mobisig", [0, 20])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("x,y\n", "no points"),
        ("x,y\n1,2\n3,n/a", "y on line 3 is not a plain number"),
        ("x,y\n1,2\n,4", "x on line 3 is empty"),
        ("x,y\n1,2\ninf,4", "x on line 3 is not a finite"),
        ("x,y\n1,5,2,5", "more values"),
        ("x;y\n1,234;5\n1,250;6", "decimals or thousands"),
        ("x;y\n1.234,5;5", "thousands separators"),
        ("x;y\n987;5\n1.234;6", "x on line 3 has a point that could mark decimals or thousands"),
        ("x\ty\n1.987\t5\n1.234\t6", "decimals or thousands"),
        *(
            (f"stroke,x,y\n1,1,1\n1,2,2\n{cell},3,3\n1,4,4", "stroke on line 4")
            for cell in ("n/a", "NaN", "#N/A", "#DIV/0!", "1?", "7")
        ),
        ("stroke,x,y\n" + "1,1,1\n" * 3 + ",3,3\n" + "2,4,4\n" * 3, "stroke on line 5 is empty"),
        ("x,y,pen_down\n" + "1,2,1\n" * 20 + "3,4,?\n5,6,0", "pen state on line 22"),
        ("x,y,time,timestamp\n1,2,3,4", "both give t"),
        ("user,x,y\n1,2,3\n2,3,4", "several signatures"),
        ("1,2,3\n4,5,6", "header naming x and y"),
    ],
)
def test_the_message_names_the_cause(content, cause):
    assert cause in refusal(content).message

import base64
import struct
from dataclasses import replace

import numpy as np
import pytest

from tests.support.signature_files import assert_same_pen, iso_record, reading_of, refusal, small_pen, svc_text

PEN = replace(small_pen(), y=np.rint(small_pen().y))


def from_top(pen):
    return replace(pen, y=pen.y - pen.y.min())


def test_svc2004_has_y_up_and_marks_first_points():
    reading = reading_of(svc_text(PEN))
    assert reading.format == "svc2004"
    assert_same_pen(from_top(reading.signature), from_top(PEN), PEN.channels)


@pytest.mark.parametrize("columns", [4, 7])
def test_an_svc_file_that_samples_in_the_air_keeps_only_the_writing(columns):
    down = ~np.isin(np.arange(41), [0, 1, *range(15, 22), 30, 39, 40])
    rows = np.column_stack([PEN.x, PEN.y, 8 * np.arange(41), down, PEN.azimuth, PEN.altitude, PEN.pressure * down])
    pen = reading_of("41\n" + "\n".join(" ".join(map(str, row[:columns])) for row in rows.astype(int))).signature
    assert (pen.x.tolist(), pen.starts.tolist()) == (PEN.x[down].tolist(), [0, 13, 21])


def test_dots_in_a_row_in_svc2004_are_not_points_in_the_air():
    dotted = replace(
        PEN, starts=np.array([0, 37, 38, 39, 40]), t=10.0 * np.arange(41) + 150 * np.arange(-36, 5).clip(0)
    )
    assert reading_of(svc_text(dotted)).signature.starts.tolist() == [0, 37, 38, 39, 40]


def susig_text(pen):
    rows = np.column_stack([pen.x, pen.y, pen.t, pen.pressure, np.isin(range(41), [19, 20, 40])]).astype(int)
    return "X, Y, TStamp, Pres., EndPts\r\nDataSize: 41\r\n" + "".join(
        " ".join(map(str, row)) + " \r\n" for row in rows
    )


def test_susig_marks_last_points():
    reading = reading_of(susig_text(PEN))
    assert reading.format == "susig"
    assert_same_pen(reading.signature, PEN)


def test_sigcomp_runs_at_200_hz_and_hovers_at_no_pressure():
    pen = reading_of("10 90 5\n11 80 7\n12 70 0\n13 60 6\n14 50 0\n99 10 0\n").signature
    assert (pen.x.tolist(), pen.y.tolist(), pen.t.tolist()) == ([10, 11, 13], [60, 70, 90], [0, 5, 15])
    assert pen.starts.tolist() == [0, 2]


def test_iso_19794_7_takes_its_clock_from_the_sampling_rate():
    expected = replace(PEN, t=np.arange(41) * 5, starts=np.array([0]))
    assert_same_pen(from_top(reading_of(iso_record(PEN)).signature), from_top(expected))


@pytest.mark.parametrize("switch", "BH")
def test_iso_19794_7_tip_switch_splits_strokes(switch):
    pen = reading_of(base64.b64encode(iso_record(PEN, switch))).signature
    assert (pen.x.tolist(), pen.starts.tolist()) == (np.delete(PEN.x, 5).tolist(), [0, 5])


@pytest.mark.parametrize(
    "record",
    [
        b"3\r\n2\r\n400 300\r\n398 305\r\n410 290\r\n0\r\n2\r\n",
        struct.pack("<4H2b3H", 2, 2, 400, 300, -2, 5, 1, 410, 290),
    ],
    ids=["mode 0", "mode 1"],
)
@pytest.mark.parametrize(
    "info",
    [b"", bytes(34), b"\x0a2024-03-01" + bytes(range(16)) + b"\x05a 1\r\n" + bytes(16)],
    ids=["none", "empty", "set"],
)
def test_topaz(record, info):
    pen = reading_of((record + info).hex().upper()).signature
    assert (pen.x.tolist(), pen.y.tolist(), pen.starts.tolist()) == ([400, 398, 410], [300, 305, 290], [0, 2])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (svc_text(PEN).rsplit("\n", 2)[0], "announces 41 points and has 40"),
        (susig_text(PEN).rsplit("\n", 2)[0], "announces 41 points and has 40"),
        (struct.pack("<4H2b", 1, 2, 400, 300, -2, 5).hex() + "00" * 9, "cut short"),
        ("1 9 0\n2 8 10\n3 7 20\n", "Add a header"),
        (iso_record(PEN)[:-3], "cut short"),
        ("9F3A77C1" * 20, "encrypted"),
        (b"FS\xf9B" + bytes(40), "Wacom FSS"),
        (base64.b64encode(b"FS\xf9B" + bytes(40)), "Wacom FSS"),
        (b"SDI\x00020\x00", "edition"),
        (b"PK\x03\x04", "ZIP"),
        (b"%!PS-Adobe-3.0 EPSF-3.0", "PostScript"),
    ],
)
def test_the_message_names_the_cause(content, cause):
    assert cause in refusal(content).message

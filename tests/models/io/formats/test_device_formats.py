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
def test_topaz(record):
    pen = reading_of(record.hex().upper()).signature
    assert (pen.x.tolist(), pen.y.tolist(), pen.starts.tolist()) == ([400, 398, 410], [300, 305, 290], [0, 2])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (svc_text(PEN).rsplit("\n", 2)[0], "announces 41 points and has 40"),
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

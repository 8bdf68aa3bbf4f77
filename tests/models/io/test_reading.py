"""The limits, and damaged files of every format."""

import os
import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paraph import limits
from paraph.errors import SignatureError
from paraph.io.quality import assess
from paraph.io.reading import read
from paraph.io.writing import write
from paraph.types import PenSignature
from paraph.verification.fingerprints import Index, fingerprint
from tests.support.signature_files import iso_record, refusal, saved, scan, small_pen, svc_text

POINTS, STROKES = limits.MAX_POINTS + 1, limits.MAX_STROKES + 1
PAST_A_LIMIT = {
    "file bytes": (lambda: b"\x89PNG" + bytes(limits.MAX_FILE_BYTES), "bytes"),
    "pen bytes": (lambda: "[" + " " * limits.MAX_PEN_BYTES + "]", "bytes"),
    "json points": (lambda: {"strokes": [{"x": [1] * POINTS, "y": [1] * POINTS}]}, "points"),
    "json arrays": (lambda: [[]] * (3 * POINTS), "points"),
    "json strokes": (lambda: {"strokes": [{"x": [1], "y": [1]}] * STROKES}, "strokes"),
    "json nesting": (lambda: "[" * 100_000, "levels"),
    "json rows": (lambda: {"lines": [[1, 2]] * POINTS}, "points"),
    "json columns": (lambda: {"x": [1] * POINTS, "y": [1] * POINTS}, "points"),
    "json paths": (lambda: {"paths": [[[1, 2]]] * STROKES}, "strokes"),
    "susig points": (lambda: "X, Y\nDataSize: 9\n" + "1 2 3 4 0\n" * POINTS, "points"),
    "csv points": (lambda: "x,y\n" + "1,2\n" * POINTS, "points"),
    "hwr points": (lambda: "1 2 3\n" * POINTS, "points"),
    "inkml points": (lambda: f"<ink><trace>{'1 2,' * POINTS}1 2</trace></ink>", "points"),
    "inkml strokes": (lambda: f"<ink>{'<trace>1 2</trace>' * STROKES}</ink>", "strokes"),
    "inkml contexts": (lambda: f"<ink>{'<context/>' * 9_000}</ink>", "contexts"),
    "xml nesting": (lambda: "<ink>" + "<traceGroup>" * 999, "levels"),
    "base30 points": (lambda: "1" * POINTS + "_" + "1" * POINTS, "points"),
    "topaz points": (lambda: b"999999999\r\n1\r\n".hex(), "points"),
    "iso points": (lambda: b"SDI\0 10\0\xc0\0\0\0\0\0\xff\xff\xff", "points"),
}


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(case):
    make, unit = PAST_A_LIMIT[case]
    assert refusal(make()).code == f"too_many_{unit}"


def test_an_empty_file_is_named():
    assert refusal(b" \n").message == "The file is empty."


THUMBNAIL = np.ascontiguousarray(scan()[::4, ::4])
SEEDS = {
    **{encoding: write(small_pen(), encoding).data for encoding in ("json", "csv", "signature_pad", "inkml")},
    "events": b'x;y;time (s);event\n1,5;2;0;down\n3;"4";0,01;move\n5;9;0,02;up\n',
    "records": b'[{"x":1,"y":2,"t":0,"pen":0},{"x":4,"y":7,"t":9,"pen":1},{"x":9,"y":1,"t":20,"pen":1}]',
    "contexts": b'<ink><definitions><context xml:id="c"><traceFormat><channel name="X"/><channel name="Y"/>'
    b'<channel name="T" units="s"/></traceFormat></context><trace xml:id="t">1 2</trace></definitions>'
    b"""<trace contextRef="#c" timeOffset="9">1 2 0,'3'4'1,"1"-2*</trace><traceView traceDataRef="#t"/></ink>""",
    "svg": b'<svg><path fill="none" d="M0 0C1 9 8 9 9 0q1 5 4 4a5 5 0 0 1 9 9z"/><polyline points="1,2 3,4"/></svg>',
    "lines": b'{"size":[9,9],"lines":[[[1,2],[3,4],null,[5,6]],[[7,8]]]}',
    "segments": b'[{"lx":1,"ly":2,"mx":1,"my":1},{"lx":4,"ly":6,"mx":1,"my":2},{"lx":9,"ly":1,"mx":8,"my":0}]',
    "columns": b'{"x":[[1,4],[9]],"y":[[2,7],[1]],"t":[[0,9],[80]]}',
    "channel arrays": b"[[[1,2,3,4,5,6],[1,5,2,6,3,7]],[[9],[9]]]",
    "offsets": b'{"data":[{"offset":{"dx":1,"dy":2},"type":"tap"},{"offset":{"dx":5,"dy":9},"type":"move"}]}',
    "texts": b'[{"path":{"data":["1.5,2","3,4"]}},{"path":{"data":["7,1"]}}]',
    "taps": repr([[n, n * n % 7, "move" if n % 4 else "tap"] for n in range(13)]).replace("'", '"').encode(),
    "no header": "".join(f"{10 * n},{2 * (n > 0)},{n},{n * n % 7}\n" for n in range(12)).encode(),
    "separators": ("x,y\n" + "".join(f"{50 + n},{50 + n * n % 7}\n" + "0,0\n" * (n == 5) for n in range(14))).encode(),
    "susig": b"X, Y, TStamp, Pres., EndPts\nDataSize: 3\n1 2 0 5 0\n4 7 10 6 1\n9 1 90 4 1\n",
    "styled svg": b'<svg><style>.a{fill:none}</style><path class="a" d="M0 0A0 0 0 0 0 9 9l4 -2"/></svg>',
    "pair": b'["application/json;base64","W1tbMSwyXSxbMyw0XV1d"]',
    "base30": b"data:image/jsignature;base30,5QZ2Y1v0_51Z23_6u_9",
    "svc": svc_text(small_pen()).encode(),
    "hwr": b"10 90 5\n11 80 7\n12 70 0\n13 60 6\n14 50 0\n",
    "iso": iso_record(small_pen(), "B"),
    "topaz 0": b"3\r\n2\r\n400 300\r\n398 305\r\n410 290\r\n0\r\n2\r\n".hex().encode(),
    "topaz 1": struct.pack("<4H2b3H", 2, 2, 400, 300, -2, 5, 1, 410, 290).hex().encode(),
    **{format: saved(THUMBNAIL, format) for format in ("PNG", "JPEG", "TIFF", "BMP", "GIF")},
}
WORDS = [*(bytes([c]) for c in b'09-.,;"\n []{}<>_\0\xff'), b"null", b"1e308", b"1e-320", b"9" * 25, b"nan", b"[]"]
EDITS = st.tuples(st.integers(0, 4000), st.integers(0, 8), st.sampled_from(WORDS) | st.binary(max_size=4))


@pytest.mark.filterwarnings(
    "error::RuntimeWarning", "ignore::UserWarning", "ignore::PIL.Image.DecompressionBombWarning"
)
@pytest.mark.parametrize("format", SEEDS)
@settings(derandomize=True, deadline=None, database=None, max_examples=int(os.environ.get("FUZZ_EXAMPLES", 40)))
@given(edits=st.lists(EDITS, min_size=1, max_size=4))
def test_a_damaged_file_is_refused_or_gives_a_sound_signature(format, edits):
    data = bytearray(SEEDS[format])
    for place, length, text in edits:
        place %= len(data) + 1
        data[place : place + length] = text
    try:
        signature = read(bytes(data)).signature
    except SignatureError:
        return
    if isinstance(signature, PenSignature):
        assert all(
            np.isfinite(values).all() and len(values) == len(signature.x) for values in signature.channels.values()
        )
        assert signature.starts[0] == 0
        assert all(stroke.start < stroke.stop for stroke in signature.strokes)
        assert signature.t is None or (np.diff(signature.t) >= 0).all()
    assert 0 <= assess(signature).complexity <= 1
    assert Index([fingerprint(signature)]).find(fingerprint(signature)) == 0

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paraph.evaluation.metrics import equal_error_rate
from paraph.evaluation.pen_capture import browser, other_units
from paraph.geometry.trajectory import has_clock
from paraph.invented import InventedWriter
from paraph.types import PenSignature
from paraph.verification.pen import MATCHER
from paraph.verification.pen.motion import motion_of

WRITER = InventedWriter(101)
REFERENCES = [WRITER.sign(seed) for seed in range(5)]
PROBE = WRITER.sign(9)


@pytest.fixture(scope="module")
def template():
    return MATCHER.enroll(REFERENCES, None)


@pytest.mark.parametrize("count", [1, 5])
def test_one_threshold_separates_invented_writers_from_their_forgers(count):
    genuine, forged = [], []
    for writer in map(InventedWriter, range(100, 106)):
        template = MATCHER.enroll([writer.sign(seed) for seed in range(count)], None)
        genuine += [template.compare(writer.sign(seed)).score for seed in range(5, 9)]
        forged += [template.compare(writer.forge(seed)).score for seed in range(4)]
    assert equal_error_rate(genuine, forged) < 0.05
    assert np.median(forged) < 0 < min(genuine)


def test_units_and_origins_do_not_matter(template):
    moved = replace(other_units(PROBE), t=PROBE.t + 1.8e12)
    assert template.compare(moved).score == pytest.approx(template.compare(PROBE).score, abs=0.01)


def test_a_browser_capture_is_still_the_writer(template):
    assert template.compare(browser(PROBE)).score > 3 > 0 > template.compare(browser(WRITER.forge(0))).score


def test_events_that_share_a_frames_stamp_are_spread_out(template):
    assert template.compare(replace(PROBE, t=PROBE.t // 20 * 20)).score > 3


def test_one_time_for_each_stroke_is_no_clock():
    assert not has_clock(PenSignature(np.arange(4.0), np.arange(4.0), np.array([0, 2]), np.array([0.0, 0, 90, 90])))


def test_a_jolt_does_not_help_a_forgery(template):
    forgery = WRITER.forge(0)
    jolted = forgery.y + np.ptp(forgery.x) / 4 * (np.arange(len(forgery.y)) == 20)
    assert template.compare(replace(forgery, y=jolted)).score < template.compare(forgery).score


def test_a_stranger_among_the_references_does_not_let_forgeries_in():
    spoilt = MATCHER.enroll([*REFERENCES[:4], InventedWriter(7).sign(0)], None)
    assert spoilt.compare(WRITER.forge(0)).score < 0 < spoilt.compare(PROBE).score


def test_pressure_is_compared_with_whichever_references_have_it():
    mixed = MATCHER.enroll([REFERENCES[0], *(replace(each, pressure=None) for each in REFERENCES[1:])], None)
    assert mixed.compare(replace(PROBE, pressure=-PROBE.pressure)).score < mixed.compare(PROBE).score


@pytest.mark.parametrize(
    ("change", "aspect", "words"),
    [
        ({"t": 2 * PROBE.t}, "speed", "times as long"),
        ({"x": 1.6 * PROBE.x}, "proportions", "wider"),
        ({"y": 1.6 * PROBE.y}, "proportions", "narrower"),
        ({"pressure": -PROBE.pressure}, "pressure", "presses"),
        ({"starts": np.union1d(PROBE.starts, range(0, len(PROBE.x), 25))}, "strokes", "strokes where"),
        ({"x": -PROBE.x}, "shape", "place or size"),
    ],
)
def test_a_change_is_named(template, change, aspect, words):
    differences = template.compare(replace(PROBE, **change)).differences
    assert any(each.aspect == aspect and words in each.text and each.size >= 1 for each in differences)


def test_the_writers_own_signature_has_nothing_to_name(template):
    assert template.compare(PROBE).differences == ()


def test_the_picture_is_red_where_the_movement_differs(template):
    def red(probe):
        pixels = template.picture(probe)[:-30].astype(int)
        return np.sum(pixels[..., 0] > pixels[..., 2] + 100)

    assert red(WRITER.forge(0)) > 10 * red(PROBE) + 200


def test_a_minute_of_signing_has_bounded_frames():
    t = np.arange(0, 60_000, 5.0)
    scribble = PenSignature(np.sin(t / 90) + t / 3000, np.cos(t / 70), np.array([0]), t)
    assert len(motion_of(scribble, timed=True).channels) == 1500
    assert MATCHER.enroll([scribble], None).compare(scribble).score > 3


@st.composite
def scrawls(draw):
    count = draw(st.integers(1, 12))
    column = st.lists(st.sampled_from([0.0, 1e-6, 1, 2, 500, 1e7]), min_size=count, max_size=count).map(np.array)
    starts = np.array(sorted({0, *draw(st.sets(st.integers(0, count - 1)))}))
    t, pressure = draw(st.none() | column.map(np.cumsum)), draw(st.none() | column)
    return PenSignature(draw(column), draw(column), starts, t, pressure)


@settings(derandomize=True, deadline=None, max_examples=120)
@given(scrawls())
def test_dots_jumps_and_stopped_clocks_get_a_poor_finite_score(template, scrawl):
    with np.errstate(all="raise", under="ignore"):
        comparison = template.compare(scrawl)
        assert -np.inf < comparison.score < 0
        assert comparison.differences
        assert template.picture(scrawl).ndim == 3
        assert np.isfinite(MATCHER.enroll([scrawl], None).compare(PROBE).score)

from dataclasses import replace

import numpy as np
import pytest

from paraph.io.writing import to_native
from tests.support.signature_files import assert_same_pen, reading_of, refusal, small_pen

PEN = small_pen()


def cleaned(options=None, **changes):
    return reading_of(to_native(replace(PEN, **changes)), **(options or {}))


def changed(values, place, value):
    values = values.copy()
    values[place] = value
    return values


@pytest.mark.parametrize(("scale", "start"), [(1e-3, 0), (1e-3, 1.7e9), (1, 1.7e12), (1e3, 1.7e15), (1e6, 9e12)])
def test_any_clock_becomes_milliseconds_from_the_start(scale, start):
    assert_same_pen(cleaned(t=PEN.t * scale + start).signature, PEN)


def test_options_override_the_clock_and_the_direction_of_y():
    pen = cleaned({"time_unit": "s", "y_up": True}).signature
    np.testing.assert_allclose(pen.t, PEN.t * 1000)
    np.testing.assert_allclose(np.diff(pen.y), -np.diff(PEN.y), atol=1e-9)


def test_repeated_and_slightly_backward_times_keep_their_points():
    t = cleaned(t=changed(PEN.t, [5, 10], [40, 75])).signature.t
    np.testing.assert_array_equal(t, changed(PEN.t, [5, 10], [40, 90]))


@pytest.mark.parametrize("wild", [0, 99_999])
def test_one_wild_timestamp_does_not_move_the_others(wild):
    assert_same_pen(cleaned(t=changed(PEN.t, 30, wild)).signature, PEN)


def test_a_clock_that_restarts_with_each_stroke_keeps_the_speeds():
    reading = cleaned(t=10.0 * np.r_[0:20, 0, 0:20])
    np.testing.assert_array_equal(reading.signature.t, 10 * np.arange(41))
    assert "restarts" in reading.warnings[0]


@pytest.mark.parametrize("t", [None, np.zeros(41), np.arange(41.0) // 25], ids=["none", "stopped", "whole seconds"])
def test_with_no_usable_clock_only_the_shape_is_left(t):
    reading = cleaned(t=t)
    assert reading.signature.t is None
    assert "only the shape" in reading.warnings[0]


def test_rows_in_reverse_order_are_refused():
    assert "backwards" in refusal(to_native(replace(PEN, t=PEN.t[::-1]))).message


def test_hover_splits_a_stroke_but_a_weightless_landing_does_not():
    pen = cleaned(pressure=changed(PEN.pressure, [0, 8, 9, 10, 11], 0)).signature
    assert (pen.x.tolist(), pen.starts.tolist()) == (np.delete(PEN.x, range(8, 12)).tolist(), [0, 8, 16, 17])


@pytest.mark.parametrize("pressure", [np.zeros(41), np.full(41, 0.5), changed(np.full(41, 0.5), [19, 40], 0)])
def test_a_mouse_has_no_pressure(pressure):
    pen = cleaned(pressure=pressure).signature
    assert pen.pressure is None
    assert_same_pen(pen, PEN, "xyt")


@pytest.mark.parametrize("marker", [0, -1, 65535])
@pytest.mark.parametrize("places", [[20, 21], [0, 20, 20, 21, 41]], ids=["between", "doubled and at the ends"])
def test_a_marker_in_place_of_a_point_is_a_lift(marker, places):
    stroke = {
        name: np.insert(values, places, marker * (name in "xy")).tolist() for name, values in PEN.channels.items()
    }
    assert_same_pen(reading_of({"strokes": [stroke]}).signature, PEN, PEN.channels)


@pytest.mark.parametrize("point", [0, 10, 20])
def test_a_pen_that_really_is_at_the_origin_keeps_the_point(point):
    moved = replace(PEN, x=PEN.x - PEN.x[point], y=PEN.y - PEN.y[point])
    assert_same_pen(reading_of(to_native(moved)).signature, moved)


def test_a_16_bit_clock_runs_on_through_its_overflow():
    reading = cleaned(t=(PEN.t + 65_400) % 65_536)
    assert (np.diff(reading.signature.t).tolist(), reading.warnings) == (np.diff(PEN.t).tolist(), [])


def test_a_palm_touch_goes_and_a_dot_stays():
    document = to_native(PEN)
    palm = {name: [value[-1]] * 2 for name, value in document["strokes"][-1].items()}
    reading = reading_of({"strokes": [*document["strokes"], palm | {"x": [900, 902], "y": [800, 801]}]})
    assert_same_pen(reading.signature, PEN)
    assert "Stray" in reading.warnings[0]


def test_a_point_that_leaps_out_of_a_stroke_goes():
    np.testing.assert_array_equal(cleaned(y=changed(PEN.y, 9, 2000)).signature.y, np.delete(PEN.y, 9))

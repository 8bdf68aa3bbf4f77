from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paraph.io.reading import read
from paraph.io.writing import write
from paraph.types import PenSignature
from tests.support.generators import drawn, fitted, signed, trained

REFERENCE = signed("pen", 1)[0]
kinds = pytest.mark.parametrize("kind", ["genuine", "forgery"])


def intervals(pen):
    return np.concatenate([np.diff(pen.t[stroke]) for stroke in pen.strokes])


def duration(pens):
    return np.median([pen.t[-1] - pen.t[0] for pen in pens])


@kinds
def test_samples_keep_the_devices_channels_units_and_rate(kind):
    for sample in drawn(trained("pen"), kind=kind):
        assert sample.channels.keys() == REFERENCE.channels.keys()
        assert all((values == values.round()).all() for values in sample.channels.values())
        assert set(intervals(sample)) == set(intervals(REFERENCE))
        assert 0.4 < np.ptp(sample.x) / np.ptp(REFERENCE.x) < 2.5
        assert 0 < sample.pressure.min() <= sample.pressure.max() <= 1023


@kinds
def test_a_device_with_no_clock_or_pressure_gains_neither(kind):
    bare = PenSignature(REFERENCE.x / 1e4, REFERENCE.y / 1e4, REFERENCE.starts)
    sample = drawn(fitted([bare]), 1, kind=kind)[0]
    assert list(sample.channels) == ["x", "y"]
    assert len(np.unique(sample.x)) > len(bare.x) / 2


def test_a_browsers_uneven_clock_and_unit_pressure_are_kept():
    times = np.cumsum(np.random.default_rng(0).choice([8.0, 16, 17], len(REFERENCE.x)))
    sample = drawn(fitted([replace(REFERENCE, t=times + 1.7e12, pressure=REFERENCE.pressure / 1023)]), 1)[0]
    assert set(intervals(sample)) == {8, 16, 17}
    assert sample.pressure.max() <= 1


def test_genuine_samples_take_the_writers_time_and_careful_forgers_longest():
    own, rough, careful = (
        duration(drawn(trained("pen"), 60, **request))
        for request in ({}, {"kind": "forgery", "skill": 0}, {"kind": "forgery", "skill": 1})
    )
    assert own == pytest.approx(duration(signed("pen", 3)), rel=0.1)
    assert 1.1 * own < rough < careful


def test_a_slow_forger_does_not_leap_at_the_end_of_a_stroke():
    turns = np.linspace(0, 6 * np.pi, 60)
    loops = PenSignature(300 * np.cos(turns) + 60 * turns, 300 * np.sin(turns), np.array([0]), t=10.0 * np.arange(60))
    for sample in drawn(fitted([loops], "prior"), 10, kind="forgery", skill=1):
        steps = np.hypot(np.diff(sample.x), np.diff(sample.y))
        assert steps[-1] < 2 * steps[-6:-1].max()


def test_a_hesitant_reference_gives_more_fluent_samples():
    other = signed("pen", 2)[1]
    slow = replace(other, t=1.5 * other.t * REFERENCE.t[-1] / other.t[-1])
    trained_on, alone = (drawn(fitted([slow, REFERENCE], model), 60)[::2] for model in ("paraph", "prior"))
    assert duration(alone) == pytest.approx(duration([slow]), rel=0.1)
    assert 0.85 * duration([REFERENCE]) < duration(trained_on) < 0.8 * duration([slow])


def test_strokes_join_and_part():
    assert len({len(sample.starts) for sample in drawn(trained("pen", 1), 40)}) > 1


@kinds
def test_samples_read_back_whole(kind):
    for sample in drawn(trained("pen"), kind=kind):
        assert read(write(sample, "json").data).signature.x.tolist() == sample.x.tolist()


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.sets(st.integers(1, len(REFERENCE.x) - 1), max_size=12), st.integers(1, 4), st.sampled_from([0, 200, 1e6]))
def test_one_point_strokes_repeated_stamps_and_long_pauses_give_valid_samples(cuts, burst, pause):
    starts = np.array(sorted({0, *cuts, *(cut + 1 for cut in cuts if cut % 2)} - {len(REFERENCE.x)}))
    numbers = np.arange(len(REFERENCE.x))
    times = 10.0 * burst * (numbers // burst) + pause * np.searchsorted(starts, numbers, "right")
    sampler = fitted([replace(REFERENCE, starts=starts, t=times)], "prior")
    for sample in drawn(sampler, 2) + drawn(sampler, 2, kind="forgery"):
        assert all(np.isfinite(values).all() for values in sample.channels.values())
        assert (np.diff(sample.t) >= 0).all()
        assert (np.diff(sample.starts) > 0).all()
        assert len(sample.x) < 12 * len(REFERENCE.x)

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import paraph
from paraph.geometry.trajectory import Trajectory, has_clock
from paraph.invented import InventedWriter
from paraph.types import PenSignature


@st.composite
def pens(draw):
    steps = draw(st.lists(st.sampled_from([0, 0, 1, 8, 300]), min_size=1, max_size=40))
    starts = sorted({0, *draw(st.lists(st.integers(0, len(steps) - 1), max_size=5))})
    x, y = np.random.default_rng(len(steps)).normal(size=(2, len(steps)))
    return PenSignature(x, y, np.array(starts), np.cumsum(steps, dtype=float) if draw(st.booleans()) else None)


@settings(derandomize=True, deadline=None)
@given(pens())
def test_time_rises_and_the_path_passes_through_every_point(pen):
    trajectory = Trajectory.of(pen)
    assert (trajectory.durations > 0).all()
    assert np.allclose(trajectory.at(trajectory.times, pen.x, pen.y), [pen.x, pen.y])
    assert (np.flatnonzero(~trajectory.touching(trajectory.times)) + 1).tolist() == pen.starts[1:].tolist()


def test_points_stamped_in_one_burst_share_the_interval_but_not_across_a_lift():
    pen = PenSignature(np.arange(6.0), np.arange(6.0), np.array([0, 4]), np.array([0.0, 0, 0, 30, 200, 210]))
    assert Trajectory.of(pen).times.tolist() == [0, 10, 20, 30, 200, 210]


@pytest.mark.filterwarnings("error")
def test_one_time_for_each_stroke_is_no_clock_to_the_reader_the_generator_or_the_verifier():
    pen = InventedWriter(3).sign(0)
    starts = np.arange(0, len(pen.x), 10)
    stamped = PenSignature(pen.x, pen.y, starts, pen.t[starts].repeat(10)[: len(pen.x)])
    assert not has_clock(stamped)
    assert paraph.read(paraph.Sample(stamped).to_bytes()).signature.t is None
    assert paraph.Synthesizer.fit([stamped], model="prior").sample(1)[0].signature.t is None
    assert [note.code for note in paraph.Verifier.fit([pen]).verify(stamped).notes] == ["no_clock", "no_pressure"]

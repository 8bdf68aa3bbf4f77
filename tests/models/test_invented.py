import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paraph.invented import InventedWriter
from paraph.io.quality import require_enrollable

seeds = st.integers(0, 2**32 - 1)


def outline(pen):
    """The path at 100 even steps of its length, free of position and size."""
    points = pen.x + 1j * pen.y
    along = np.append(0, np.cumsum(np.abs(np.diff(points))))
    even = np.interp(np.linspace(0, along[-1], 100), along, points)
    return (even - even.mean()) / even.std()


def distance(one, other):
    return np.abs(outline(one) - outline(other)).mean()


@settings(derandomize=True, max_examples=60, deadline=None)
@given(seeds, seeds, st.sampled_from(["sign", "forge"]))
def test_every_signature_is_what_a_100_hz_tablet_would_record(writer, seed, act):
    pen = getattr(InventedWriter(writer), act)(seed)
    require_enrollable(pen)
    for values in pen.channels.values():
        assert len(values) == len(pen.x)
        assert np.array_equal(values, np.rint(values))
    assert all((np.diff(pen.t[stroke]) == 10).all() for stroke in pen.strokes)
    assert (np.diff(pen.t)[pen.starts[1:] - 1] > 10).all()
    assert 1 <= pen.pressure.min() < pen.pressure.max() <= 1023
    assert 500 < pen.t[-1] < 20_000


def test_the_same_seeds_give_the_same_signature_and_others_do_not():
    first, again, other = (InventedWriter(3).sign_image(seed).pixels for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_forgeries_lie_between_the_writers_own_variation_and_other_writers():
    writers = [InventedWriter(seed) for seed in range(20)]
    own = np.mean([distance(w.sign(0), w.sign(1)) for w in writers])
    forged = np.mean([distance(w.sign(0), w.forge(0)) for w in writers])
    strangers = np.mean([distance(w.sign(0), InventedWriter(w.seed + 100).sign(0)) for w in writers])
    assert 0 < own < forged < strangers


@pytest.mark.parametrize("seed", range(5))
def test_forgers_are_slower(seed):
    writer = InventedWriter(seed)
    assert min(writer.forge(i).t[-1] for i in range(3)) > max(writer.sign(i).t[-1] for i in range(3))


def test_the_pen_slows_down_in_tight_curves():
    pen = InventedWriter(0).sign(0)
    stroke = max(pen.strokes, key=lambda stroke: stroke.stop - stroke.start)
    velocity = np.diff(pen.x[stroke] + 1j * pen.y[stroke])
    velocity = velocity[velocity != 0]
    speed = np.abs(velocity[1:])
    curvature = np.abs(np.angle(velocity[1:] / velocity[:-1])) / speed
    assert np.corrcoef(np.log(speed), np.log(curvature + 1e-5))[0, 1] < -0.6

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from paraph.synthesis.image.evenness import evening
from paraph.synthesis.layout import Layout, normalise

ALONG = np.linspace(0, 1, 600)


def word(heights, places=ALONG):
    return normalise(np.column_stack([6 * places, heights * np.sin(24 * np.pi * ALONG)]))[0]


def evened(points):
    return points + evening(points, Layout.of(points).letter)


def test_a_dwindling_hand_dwindles_less():
    def dwindling(points):
        return points[:200, 1].std() / points[-200:, 1].std()

    points = word(1 - 0.8 * ALONG)
    assert 1 < dwindling(evened(points)) < 0.75 * dwindling(points)


def test_small_letters_grow_against_a_tall_one():
    def contrast(points):
        return np.ptp(points[275:325, 1]) / np.ptp(points[100:200, 1])

    points = word(np.where(abs(ALONG - 0.5) < 1 / 24, 1.5, 0.3))
    assert 1 < contrast(evened(points)) < 0.75 * contrast(points)


def test_crowded_letters_are_opened_out():
    points = word(0.5, np.interp(ALONG, [0, 0.3, 0.7, 1], [0, 0.47, 0.53, 1]))
    assert np.ptp(evened(points)[180:420, 0]) > 1.2 * np.ptp(points[180:420, 0])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=5))
def test_no_point_of_any_line_moves_further_than_a_letter(corners):
    places = np.linspace(0, len(corners) - 1, 50)
    points = normalise(
        np.column_stack([np.interp(places, range(len(corners)), axis) for axis in np.transpose(corners)])
    )[0]
    assert np.abs(evening(points, 0.5)).max() < 0.5


def test_the_band_of_an_underline_is_not_torn_open():
    underline = np.column_stack([6 * ALONG, -1 + 0.02 * np.cos(2 * np.pi * ALONG)])
    points = normalise(np.vstack([np.column_stack([6 * ALONG, 0.5 * np.cos(24 * np.pi * ALONG)]), underline]))[0]
    assert np.ptp(evened(points)[600:, 1]) < 0.15 * np.ptp(points[:600, 1])

from dataclasses import astuple

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from paraph.errors import SignatureError
from paraph.geometry.paths import smooth
from paraph.geometry.stroke_graph import StrokeGraph
from paraph.verification.image.tracing import trace


def wave(tremor=0.0, widths=(4, 4)):
    x = np.linspace(20, 580, 600)
    points = (
        np.round(16 * np.column_stack([x, 120 + 80 * np.sin(x / 60) + tremor * np.sin(x / 5)])).astype(int).tolist()
    )
    paper = np.full((240, 600), 255, np.uint8)
    for start, end, width in zip(points, points[1:], np.linspace(*widths, len(x)), strict=False):
        cv2.line(paper, start, end, 0, round(width), cv2.LINE_AA, 4)
    return paper


def test_a_cross_thins_to_four_paths_from_its_centre():
    mask = np.zeros((61, 61), np.uint8)
    mask[28:33, 5:56] = mask[5:56, 28:33] = 1
    pixels, bounds, branches = astuple(StrokeGraph.of(mask, 5))
    assert len(bounds) - 1 == 4
    assert (branches == 1).sum() == 4
    assert np.abs(pixels[:, branches > 2] - 30).max() <= 1


def test_a_ring_is_one_closed_path():
    pixels, bounds, _ = astuple(StrokeGraph.of(cv2.circle(np.zeros((61, 61), np.uint8), (30, 30), 20, 1, 5), 5))
    assert len(bounds) == 2
    assert np.array_equal(pixels[:, 0], pixels[:, -1])
    assert np.hypot(*(pixels - 30)) == pytest.approx(20, abs=1.5)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(arrays(np.bool_, (14, 14), fill=st.nothing()))
def test_centre_lines_stay_on_the_ink_and_keep_every_mark(inside):
    mask = np.pad(inside, 1).astype(np.uint8)
    pixels, _, _ = astuple(StrokeGraph.of(mask, 5))
    count, labels = cv2.connectedComponents(mask)
    x, y = pixels.astype(int)
    assert set(labels[y, x]) == set(range(1, count))


def test_smoothing_keeps_straight_paths_and_does_not_mix_them():
    values = np.concatenate([np.arange(30.0), [7.0], 100 - 2 * np.arange(4.0)])[None]
    assert smooth(values, np.array([0, 30, 31, 35]), 3.0) == pytest.approx(values)


@pytest.mark.parametrize("factor", [0.5, 3])
def test_resolution_does_not_change_the_trace(factor):
    usual, resized = trace(wave()), trace(cv2.resize(wave(), None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA))
    assert np.linalg.norm(usual.points[:, None] - resized.points, axis=2).min(axis=1).max() < 0.05
    assert resized.traits.length == pytest.approx(usual.traits.length, abs=0.02)


def test_ink_follows_the_width_of_the_line():
    traced = trace(wave(widths=(2, 8)))
    assert np.corrcoef(traced.points[:, 0], traced.ink)[0, 1] > 0.9


def test_tremor_shows_as_wobble():
    assert trace(wave(tremor=2)).traits.wobble > trace(wave()).traits.wobble + 0.3


def test_noise_gives_a_bounded_number_of_pieces():
    noise = np.where(np.random.default_rng(0).random((400, 400)) < 0.05, 0, 255).astype(np.uint8)
    assert len(trace(noise).points) <= 700


def test_blank_paper_is_refused():
    with pytest.raises(SignatureError, match="no ink"):
        trace(np.full((50, 80), 255, np.uint8))

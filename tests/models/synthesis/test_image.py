from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paraph.geometry.strokes import trace
from paraph.ink.framing import MARGIN, framed
from paraph.synthesis.image.analysis import analyse_image
from paraph.synthesis.image.fluency import fluent
from paraph.synthesis.image.rendering import render
from paraph.synthesis.image.smoothing import smooth_noise
from paraph.types import ImageSignature
from tests.support.generators import drawn, fitted, signed, trained

corners = st.tuples(st.integers(10, 190), st.integers(10, 90))
drawings = st.lists(st.lists(corners, min_size=1, max_size=5), min_size=1, max_size=4)


def picture(lines, thickness=3):
    pixels = np.full((100, 200), 255, np.uint8)
    for line in lines:
        cv2.polylines(pixels, [np.array([line[0], *line])], False, 0, thickness, cv2.LINE_AA)
    return ImageSignature(pixels)


def ink(image):
    return 255 - np.atleast_3d(image.pixels).min(axis=2).astype(float)


def line_width(image):
    mask = (ink(image) > ink(image).max() / 2).astype(np.uint8)
    outlines = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    return 2 * mask.sum() / sum(cv2.arcLength(outline, True) for outline in outlines)


def laid_again(image, scale=1):
    # A lone dot has so few tones that rounding to them would pass for a loss of ink.
    strokes = replace(analyse_image(image), tones=np.arange(256, dtype=np.uint8))
    ones = np.ones(len(strokes.nodes))
    return render(strokes, strokes.nodes * scale, strokes.continues, ones, ones)


def test_crossing_strokes_are_followed_through():
    strokes = trace(ink(picture([[(10, 10), (190, 90)], [(100, 10), (80, 90)]])) > 128, 4)
    assert [stroke.free for stroke in strokes] == [(True, True)] * 2


@settings(derandomize=True, max_examples=40, deadline=None)
@given(drawings, st.integers(2, 6))
def test_lifting_and_laying_keeps_the_ink(lines, thickness):
    image = picture(lines, thickness)
    assert ink(laid_again(image)).sum() == pytest.approx(ink(image).sum(), rel=0.1)


@settings(derandomize=True, max_examples=20, deadline=None)
@given(drawings, st.integers(1, 12))
def test_any_drawing_gives_samples(lines, thickness):
    sampler = fitted([picture([*lines, [(90, 40), (96, 52), (104, 44)]], thickness)], "prior")
    assert all(ink(sample).max() > 100 for sample in drawn(sampler, 2, kind="forgery"))


def test_strokes_that_cross_move_together_and_others_by_themselves():
    strokes = analyse_image(picture([[(10, 10), (110, 90)], [(110, 10), (10, 90)], [(130, 10), (130, 90)]]))
    noise = smooth_noise(strokes, 30, 200, np.random.default_rng(0))
    first, second, apart = (
        noise[np.linalg.norm(strokes.nodes - place, axis=1).argmin()] for place in ((50, 42), (70, 42), (130, 42))
    )
    assert first @ second > 0.8 > 0.3 > first @ apart


def test_stretched_strokes_keep_their_width():
    image = signed("image", 1)[0]
    assert line_width(laid_again(image, 2)) == pytest.approx(line_width(image), rel=0.08)


def test_a_straight_line_stays_straight():
    line = np.column_stack([np.linspace(-1, 1, 100), np.zeros(100)])
    ripple = np.column_stack([np.zeros(100), np.cos(12 * line[:, 0])])
    shifts = fluent(ripple, line, np.arange(100) < 99, np.empty((0, 2), int), letter=0.5)
    assert np.abs(np.diff(shifts[:, 1], 2)).max() < 0.05 * np.abs(np.diff(ripple[:, 1], 2)).max()


@pytest.mark.parametrize(("kind", "least", "most"), [("genuine", 0.9, 1.1), ("forgery", 1.05, 1.45)])
def test_samples_keep_the_pen_are_not_clipped_and_only_forgers_write_larger(kind, least, most):
    references, made = [framed(each.pixels) for each in signed("image", 3)], drawn(trained("image"), 60, kind=kind)

    def ratio(measure):
        return np.median([*map(measure, made)]) / np.median([*map(measure, references)])

    assert ratio(line_width) == pytest.approx(1, abs=0.1)
    assert least < ratio(lambda image: image.pixels.shape[1]) < most
    assert all(ink(sample)[[0, -1]].max() == ink(sample)[:, [0, -1]].max() == 0 for sample in made)


def test_forgeries_keep_the_outlines_proportions():
    reference = signed("image", 1)[0]
    aspects = [np.divide(*sample.pixels.shape[:2]) for sample in drawn(trained("image", 1), 30, kind="forgery")]
    assert np.abs(np.log(aspects / np.divide(*reference.pixels.shape[:2]))).max() < 0.45


def test_two_level_ink_stays_two_level():
    reference = ImageSignature(np.where(ink(signed("image", 1)[0]) > 90, 20, 255).astype(np.uint8))
    for sample in drawn(fitted([reference]), 3, kind="forgery"):
        assert np.unique(sample.pixels).tolist() == [20, 255]


def test_blue_ink_stays_blue():
    reference = ImageSignature((255 - ink(signed("image", 1)[0])[..., None] * [1, 0.8, 0.3]).astype(np.uint8))
    laid = 255.0 - drawn(fitted([reference]), 1)[0].pixels
    assert laid.sum(axis=(0, 1)) / laid[..., 0].sum() == pytest.approx([1, 0.8, 0.3], abs=0.04)


def test_each_sample_has_its_own_references_resolution():
    small, other = signed("image", 2)
    large = ImageSignature(cv2.resize(other.pixels, None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC))
    widths = np.reshape([sample.pixels.shape[1] - 2 * MARGIN for sample in drawn(fitted([small, large]), 12)], (6, 2))
    assert widths[:, 1].mean() / widths[:, 0].mean() == pytest.approx(3, rel=0.15)

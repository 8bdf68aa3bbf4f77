from dataclasses import replace

import cv2
import pytest

from paraph.ink.rendering import ink
from paraph.invented import InventedWriter
from paraph.io.reading import read
from paraph.verification.enrolment import SampleReview, review_enrolment

WRITER, STRANGER = InventedWriter(1), InventedWriter(2)
PENS = [WRITER.sign(seed) for seed in range(4)]


def test_one_signature_has_no_consistency():
    review = review_enrolment([], PENS[:1])
    assert (review.samples, review.consistency) == ((SampleReview(None, False),), {})


@pytest.mark.parametrize("sign", [InventedWriter.sign, InventedWriter.sign_image], ids=["pen", "image"])
def test_only_the_stranger_is_an_outlier(sign):
    review = review_enrolment([], [sign(WRITER, 0), sign(STRANGER, 0), sign(WRITER, 1), sign(WRITER, 2)])
    assert [sample.outlier for sample in review.samples] == [False, True, False, False]


def test_two_that_disagree_are_inconsistent_but_neither_is_blamed():
    review = review_enrolment([], [PENS[0], STRANGER.sign(0)])
    assert not any(sample.outlier for sample in review.samples)
    assert review.consistency["pen"] < 0.1 < 0.9 < review_enrolment([], PENS[:2]).consistency["pen"]


def test_new_signatures_are_checked_against_the_existing_ones():
    review = review_enrolment(PENS[:3], [PENS[3], STRANGER.sign(0)])
    assert [sample.outlier for sample in review.samples] == [False, True]


def test_a_copy_is_named_and_does_not_count_as_agreement():
    review = review_enrolment(PENS[:1], [replace(PENS[0], x=PENS[0].x / 10, y=PENS[0].y / 10)])
    assert (review.samples[0].duplicate_of, review.consistency) == (0, {})


def test_a_jpeg_of_a_reference_is_a_duplicate():
    image = WRITER.sign_image(0)
    jpeg = read(cv2.imencode(".jpg", image.pixels, [cv2.IMWRITE_JPEG_QUALITY, 60])[1].tobytes()).signature
    review = review_enrolment([], [WRITER.sign_image(1), image, jpeg])
    assert [sample.duplicate_of for sample in review.samples] == [None, None, 1]


def test_the_scan_of_a_pen_recording_is_no_duplicate():
    assert review_enrolment(PENS[:1], [ink(PENS[0])]).samples[0].duplicate_of is None

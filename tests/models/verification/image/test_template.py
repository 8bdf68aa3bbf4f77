import math
from functools import cache

import cv2
import numpy as np
import pytest

from paraph.evaluation.image_capture import CHANGES, captured
from paraph.ink.rendering import ink
from paraph.invented import InventedWriter
from paraph.types import ImageSignature
from paraph.verification.decisions import default_thresholds, to_score
from paraph.verification.image import MATCHER, SHAPE_MATCHER

RED, ORANGE = (225, 45, 30), (250, 190, 90)


@cache
def genuine(seed, writer=1):
    return InventedWriter(writer).sign_image(seed)


@cache
def enrolled(count, verifier=MATCHER):
    return verifier.enroll([genuine(seed) for seed in range(count)], None)


def aspects(probe, verifier=MATCHER):
    return {difference.aspect: difference for difference in enrolled(5, verifier).compare(probe).differences}


def share_of(colour, picture):
    above_legend = picture[:-30]
    return np.all(above_legend == colour, axis=2).sum() / np.any(above_legend != 255, axis=2).sum()


@pytest.mark.parametrize("count", [1, 2, 5, 40])
def test_genuine_signatures_outscore_forgeries_and_no_stranger_is_accepted(count):
    template = enrolled(count)
    own = [template.compare(genuine(seed)).score for seed in range(50, 54)]
    forged = [template.compare(InventedWriter(1).forge_image(seed)).score for seed in range(4)]
    strangers = [template.compare(genuine(0, writer)).score for writer in range(2, 6)]
    assert min(own) > max(0, *forged)
    assert np.median(strangers) < -2
    assert to_score(max(strangers)) < default_thresholds("image", count).accept


@pytest.mark.parametrize("count", [5, 40])
def test_nearest_is_a_position_among_all_references(count):
    assert enrolled(count).compare(genuine(count - 2)).nearest == count - 2


@pytest.mark.parametrize("change", CHANGES)
def test_a_genuine_signature_survives_another_capture(change):
    assert enrolled(5).compare(captured(genuine(50), change)).score > 3


def test_references_scanned_at_different_angles_and_sizes_still_serve():
    changes = ["Turned 10° left", "Turned 10° right", "Double resolution"]
    template = MATCHER.enroll([captured(genuine(seed), name) for seed, name in enumerate(changes)], None)
    assert template.compare(genuine(50)).score > 3
    assert template.compare(genuine(0, writer=2)).score < -2


def test_two_scans_of_one_signature_do_not_shut_the_writer_out():
    template = MATCHER.enroll([genuine(0), captured(genuine(0), "JPEG at quality 40")], None)
    assert template.compare(genuine(50)).score > 0


def test_colour_scores_as_grey_does():
    coloured = ImageSignature(cv2.cvtColor(genuine(50).pixels, cv2.COLOR_GRAY2RGB))
    assert enrolled(5).compare(coloured) == enrolled(5).compare(genuine(50))


def test_a_stretched_signature_is_called_wider():
    assert "wider" in aspects(ImageSignature(cv2.resize(genuine(50).pixels, None, fx=1.7, fy=1)))["proportions"].text


def test_half_a_signature_is_not_accepted_and_its_reasons_come_in_order_of_size():
    pixels = genuine(50).pixels
    comparison = enrolled(5).compare(ImageSignature(pixels[:, : pixels.shape[1] // 2]))
    sizes = [difference.size for difference in comparison.differences]
    assert to_score(comparison.score) < default_thresholds("image", 5).accept
    assert sizes[0] > 1
    assert sizes == sorted(sizes, reverse=True)


def test_a_reference_has_no_differences():
    assert enrolled(5).compare(genuine(0)).differences == ()


def test_shape_only_accepts_another_pen_and_says_nothing_of_ink():
    drawn = ink(InventedWriter(1).sign(50), height=300, pen_width=2)
    assert enrolled(5, SHAPE_MATCHER).compare(drawn).score > 0
    assert {"shape"} <= aspects(genuine(0, writer=2), SHAPE_MATCHER).keys() <= {"shape", "strokes", "proportions"}


def test_the_picture_marks_a_stranger_and_not_a_reference():
    own, stranger = enrolled(5).picture(genuine(0)), enrolled(5).picture(genuine(0, writer=2))
    assert share_of(RED, own) + share_of(ORANGE, own) < 0.01
    assert min(share_of(RED, stranger), share_of(ORANGE, stranger)) > 0.03


def _specks():
    paper = np.full((900, 3000), 255, np.uint8)
    paper[400:440, 20:60] = paper[0, -1] = 0
    return paper


@pytest.mark.parametrize(
    "pixels",
    [np.zeros((1, 1)), np.zeros((1, 5000)), np.zeros((3000, 2)), np.zeros((300, 300)), np.full((9, 9), 254), _specks()],
    ids=["pixel", "row", "column", "black", "faint", "specks"],
)
def test_what_is_no_signature_is_rejected_as_probe_and_matches_nobody_as_reference(pixels):
    odd = ImageSignature(pixels.astype(np.uint8))
    for template, probe in ((enrolled(5), odd), (MATCHER.enroll([odd], None), genuine(0))):
        assert -math.inf < template.compare(probe).score < -2
        assert template.picture(probe).shape == (380, 760, 3)

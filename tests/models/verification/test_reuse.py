"""Signatures that score well and still must not be accepted: warped copies, parts, and Paraph's own samples."""

import io
import json
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest
from PIL import Image

import paraph
from paraph.evaluation.disguises import WARPS, shortened, warped
from paraph.ink import watermark
from paraph.ink.rendering import ink
from paraph.invented import InventedWriter
from paraph.types import ImageSignature
from paraph.verification.pen.copies import by_point
from tests.support.generators import fitted, signed, trained

MEDIA = ("scan", "pen")


@cache
def signature(medium, writer, number):
    """A scan has the grain of paper and ink, which a drawn image lacks."""
    pen = InventedWriter(writer).sign(number)
    if medium == "pen":
        return pen
    darkness = 255.0 - InventedWriter(writer).sign_image(number).pixels
    if medium == "scan":
        noise = np.random.default_rng([writer, number]).normal(size=darkness.shape)
        darkness *= 0.8 + 0.6 * cv2.GaussianBlur(noise, (0, 0), 1.2)
    return paraph.read((255 - darkness).clip(0, 255).astype(np.uint8)).signature


@cache
def verifier(medium, writer, references):
    return paraph.Verifier.fit([signature(medium, writer, number) for number in range(references)])


def sent(given):
    return paraph.Sample(given).to_bytes()


@pytest.mark.parametrize("references", [1, 3])
@pytest.mark.parametrize(
    ("medium", "warp"), [*((m, w) for m in MEDIA for w in WARPS), *(("drawn", w) for w in [*WARPS][:2])]
)
def test_a_warped_reference_is_a_replay(medium, warp, references):
    for writer in (6, 7):
        copy = warped(signature(medium, writer, references - 1), warp, np.random.default_rng(writer))
        verdict = verifier(medium, writer, references).verify(sent(copy), "lenient")
        assert (bool(verdict), verdict.flags) == (False, ("replay",))


@pytest.mark.parametrize("lacks", [{"pressure": None}, {"starts": np.array([0])}], ids=["lifts", "pressure"])
def test_a_copy_whose_jitter_is_drowned_is_known_by_what_was_not_moved(lacks):
    reference = replace(signature("pen", 7, 0), **lacks)
    noise = np.random.default_rng(0).normal(0, np.ptp(reference.x) / 300, (2, len(reference.x)))
    copy = replace(reference, x=reference.x + noise[0], y=reference.y + noise[1])
    assert by_point(copy, reference) < 0.5
    assert "replay" in paraph.Verifier.fit([reference]).verify(sent(copy)).flags


@pytest.mark.parametrize("medium", [*MEDIA, "drawn"])
def test_signing_again_raises_no_flag_and_no_note(medium):
    verdicts = [verifier(medium, w, 3).verify(sent(signature(medium, w, n))) for w in (6, 7) for n in range(10, 16)]
    assert {(verdict.decision, verdict.flags, verdict.notes) for verdict in verdicts} == {("accept", (), ())}


@pytest.mark.parametrize("medium", [*MEDIA, "drawn"])
@pytest.mark.parametrize("shares", [(0, 0.75), (0.25, 1)], ids=["end", "start"])
def test_a_signature_without_a_quarter_is_not_accepted_and_the_note_says_why(medium, shares):
    parts = [(w, sent(shortened(signature(medium, w, n), *shares))) for w in range(6, 11) for n in (10, 11)]
    verdicts = [verifier(medium, writer, 1).verify(part, "lenient") for writer, part in parts]
    assert not any(verdicts)
    assert {note.code for verdict in verdicts for note in verdict.notes} == {"incomplete"}


def saved_again(sample, kind="PNG", scale=1.0, **options):
    picture = Image.fromarray(np.asarray(sample.to_pil()))
    picture.resize((round(scale * picture.width), round(scale * picture.height))).save(
        file := io.BytesIO(), kind, **options
    )
    return file.getvalue()


def in_other_units(sample):
    pen = sample.signature
    return sent(replace(pen, x=np.rint(pen.x / 9 + 40), y=np.rint(pen.y / 9), t=pen.t + 1.7e12, pressure=None))


@pytest.mark.parametrize("model", ["paraph", "classic"])
@pytest.mark.parametrize(
    ("modality", "again"),
    [
        ("image", saved_again),
        ("image", lambda sample: saved_again(sample, "JPEG", quality=75)),
        ("image", lambda sample: saved_again(sample, scale=1.5)),
        ("pen", lambda sample: {"strokes": json.loads(sample.to_bytes())["strokes"]}),
        ("pen", in_other_units),
        ("pen", lambda sample: sent(warped(sample.signature, [*WARPS][1], np.random.default_rng(0)))),
        ("pen", saved_again),
    ],
    ids=["png", "jpeg", "larger", "json", "other units", "affine", "inked"],
)
def test_a_sample_is_recognised_without_its_file(modality, again, model):
    samples = [
        *trained(modality, model=model).sample(4, seed=0),
        *trained(modality, model=model).sample(2, "forgery", seed=0),
    ]
    assert [paraph.read(again(sample)).synthetic for sample in samples] == [True] * 6


@pytest.mark.parametrize(
    "ink_of", [lambda d: 235 * (d > 90), lambda d: d // 16 * 16, lambda d: d[..., None] * [1, 0.8, 0.3]]
)
def test_the_mark_keeps_the_inks_tones_and_is_slight(ink_of):
    plain = ImageSignature((255 - ink_of(255 - ink(signed("pen", 1)[0]).pixels)).astype(np.uint8))
    marked = watermark.marked(plain)
    assert (watermark.is_marked(plain), watermark.is_marked(marked)) == (False, True)
    assert plain.pixels.ndim == 3 or set(np.unique(marked.pixels)) <= set(np.unique(plain.pixels))
    assert np.abs(marked.pixels.astype(int) - plain.pixels).sum() < 0.07 * np.sum(255 - plain.pixels)


def test_real_signatures_carry_no_mark():
    assert not any(watermark.is_marked(InventedWriter(writer).sign(n)) for writer in range(30) for n in range(10))


@pytest.mark.parametrize("modality", ["image", "pen"])
def test_the_service_knows_a_bare_sample_that_it_never_issued(api, modality):
    api.enroll([sent(each) for each in signed(modality, 3)])
    bare = sent(fitted(signed(modality, 3), "prior").sample(1, seed=5, variation=0.5)[0].signature)
    assert b"synthetic" not in bare
    result = api.verify(bare)
    assert (result["decision"], "synthetic" in result["flags"]) == ("review", True)
    assert api.try_enroll([bare], "another").json()["code"] == "synthetic_sample"

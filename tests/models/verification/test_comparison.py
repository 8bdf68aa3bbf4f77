from dataclasses import replace

import numpy as np
import pytest

from paraph.errors import ModelError
from paraph.ink.rendering import ink
from paraph.invented import InventedWriter
from paraph.verification.comparison import prepare
from paraph.verification.decisions import Thresholds, default_thresholds

WRITER, STRANGER = InventedWriter(1), InventedWriter(2)
REFERENCES = [WRITER.sign(seed) for seed in range(5)]
PROBE = WRITER.sign(9)


@pytest.fixture(scope="module")
def prepared():
    return prepare(REFERENCES, "pen")


def codes(verdict):
    return [note.code for note in verdict.notes]


def test_the_writer_is_accepted_and_others_are_not(prepared):
    verdicts = [prepared.verify(probe) for probe in (PROBE, WRITER.forge(0), STRANGER.sign(0))]
    assert [verdict.decision for verdict in verdicts] == ["accept", "reject", "reject"]
    assert 1 > verdicts[0].score > verdicts[1].score > 0
    assert verdicts[0].notes == ()


def test_copies_in_other_units_neither_count_nor_change_the_score():
    copies = [replace(each, x=3 * each.x + 7, y=3 * each.y) for each in REFERENCES[:2]]
    plain, padded = prepare(REFERENCES[:2], "pen"), prepare([*REFERENCES[:2], *copies, REFERENCES[0]], "pen")
    assert padded.count == 2
    assert padded.verify(PROBE) == plain.verify(PROBE)


def test_nearest_is_a_position_among_all_the_references_given():
    mixed = [ink(REFERENCES[0]), REFERENCES[0], REFERENCES[0], REFERENCES[1]]
    assert prepare(mixed, "pen").verify(REFERENCES[1]).nearest == 3


def test_calibrated_thresholds_decide_and_operating_points_move_from_them(prepared):
    forgery = WRITER.forge(0)
    calibrated = Thresholds(prepared.verify(forgery).score, 0)
    assert prepared.verify(forgery, calibrated=calibrated).decision == "accept"
    assert prepared.verify(forgery, "strict", calibrated).decision == "review"


@pytest.mark.parametrize("t", [None, np.zeros(len(PROBE.x))], ids=["absent", "constant"])
def test_a_probe_without_its_clock_is_never_accepted(prepared, t):
    verdict = prepared.verify(replace(PROBE, t=t), "lenient")
    assert (verdict.decision, codes(verdict)) == ("review", ["no_clock"])
    assert verdict.score > prepared.verify(replace(STRANGER.sign(0), t=None)).score


def test_references_without_a_clock_accept_by_shape_and_say_so():
    verdict = prepare([replace(each, t=None) for each in REFERENCES], "pen").verify(PROBE)
    assert (verdict.decision, codes(verdict)) == ("accept", ["no_clock"])


def test_one_reference_without_a_clock_does_not_switch_off_timing():
    prepared = prepare([replace(REFERENCES[0], t=None), *REFERENCES[1:]], "pen")
    assert prepared.positions == (1, 2, 3, 4)
    assert prepared.verify(PROBE).notes == ()


def test_one_timed_newcomer_does_not_displace_references_without_a_clock():
    prepared = prepare([*(replace(each, t=None) for each in REFERENCES), WRITER.forge(0)], "pen")
    assert prepared.count == 6
    for probe in (PROBE, replace(PROBE, t=None)):
        assert (prepared.verify(probe).decision, codes(prepared.verify(probe))) == ("accept", ["no_clock"])


@pytest.mark.parametrize("withheld", [None, np.full(len(PROBE.x), 0.5)], ids=["absent", "constant"])
def test_withholding_pressure_never_does_better_than_the_worst_pressure(prepared, withheld):
    def lead(pressure):
        verdict = prepared.verify(replace(PROBE, pressure=pressure))
        return np.log(verdict.score / (1 - verdict.score) * (1 / verdict.thresholds.accept - 1))

    assert lead(withheld) <= lead(PROBE.pressure.max() - PROBE.pressure) + 1e-6
    assert codes(prepared.verify(replace(PROBE, pressure=withheld))) == ["no_pressure"]


def test_an_image_is_compared_with_pen_references_but_never_accepted():
    prepared = prepare(REFERENCES[:3], "image")
    own, other = prepared.verify(ink(PROBE)), prepared.verify(ink(STRANGER.sign(0)))
    assert (own.decision, other.decision, codes(own)) == ("review", "reject", ["cross_modal"])
    assert own.thresholds.reject < default_thresholds("image", 3).reject


def test_a_pen_probe_is_compared_with_image_references_by_shape():
    prepared = prepare([WRITER.sign_image(seed) for seed in range(3)], "pen")
    own, other = prepared.verify(PROBE), prepared.verify(STRANGER.sign(0))
    assert (prepared.modality, codes(own), other.decision) == ("image", ["cross_modal"], "reject")
    assert own.decision == prepared.verify(PROBE, "lenient").decision == "review"
    assert prepared.picture(PROBE).shape[2] == 3


@pytest.mark.parametrize(
    ("references", "verifier", "code"),
    [
        ([], "paraph", "no_references"),
        (REFERENCES, "nonesuch", "unknown_verifier"),
        (REFERENCES, "dwscnn", "not_trained"),
        ([ink(PROBE)], "dwscnn", "no_references"),
    ],
)
def test_refusals(references, verifier, code):
    with pytest.raises(ModelError) as refusal:
        prepare(references, "pen", verifier)
    assert refusal.value.code == code

import numpy as np
import pytest

from paraph import Verifier
from paraph.ink.watermark.pen import marked
from paraph.invented import InventedWriter
from paraph.verification.turns import turned

WRITER = InventedWriter(3)
REFERENCES = [WRITER.sign(number) for number in range(3)]

pytestmark = pytest.mark.parametrize("quarters", [1, 2, 3])


@pytest.fixture(scope="module")
def verifier():
    return Verifier.fit(REFERENCES)


@pytest.mark.parametrize(("probe", "decision"), [(WRITER.sign(9), "accept"), (WRITER.forge(0), "reject")])
def test_a_turned_signature_gets_the_upright_result_and_a_note(verifier, probe, decision, quarters):
    upright, sideways = verifier.verify(probe), verifier.verify(turned(probe, quarters))
    assert (upright.decision, upright.notes) == (decision, ())
    assert (sideways.decision, sideways.score, sideways.flags) == (decision, upright.score, ())
    assert [note.code for note in sideways.notes] == ["turned"]


def test_a_turned_copy_of_a_reference_is_a_replay(verifier, quarters):
    verdict = verifier.verify(turned(REFERENCES[1], quarters))
    assert (verdict.decision, verdict.flags) == ("review", ("replay",))


def test_a_turn_does_not_hide_the_watermark(verifier, quarters):
    assert verifier.verify(turned(marked(WRITER.sign(9)), quarters)).flags == ("synthetic",)


def test_the_picture_shows_it_upright(verifier, quarters):
    probe = WRITER.sign(9)
    np.testing.assert_array_equal(verifier.picture(turned(probe, quarters)), verifier.picture(probe))

import pytest

from paraph import Verifier
from paraph.invented import InventedWriter
from paraph.verification.rates import thinned

WRITER = InventedWriter(3)


@pytest.mark.parametrize(("probe", "decision"), [(WRITER.sign(9), "review"), (InventedWriter(4).sign(0), "reject")])
def test_a_probe_at_20_hz_meets_references_at_that_rate_and_is_never_accepted(probe, decision):
    verdict = Verifier.fit([WRITER.sign(number) for number in range(3)]).verify(thinned(probe, 50))
    assert (verdict.decision, [note.code for note in verdict.notes]) == (decision, ["low_rate"])


def test_references_at_the_same_rate_need_no_second_look():
    verifier = Verifier.fit([thinned(WRITER.sign(number), 50) for number in range(3)])
    verdicts = [verifier.verify(thinned(probe, 50)) for probe in (WRITER.sign(9), InventedWriter(4).sign(0))]
    assert [(verdict.decision, verdict.notes) for verdict in verdicts] == [("accept", ()), ("reject", ())]

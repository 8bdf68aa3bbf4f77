import pickle

import pytest

import paraph
from tests.support.cli import example

pytestmark = pytest.mark.parametrize("modality", ["image", "pen"])


def references(modality):
    return [example(modality, number) for number in (1, 2, 3)]


def test_a_verifier_decides_the_same_once_saved_or_pickled(modality, tmp_path):
    fresh = paraph.Verifier.fit(references(modality))
    fresh.save(tmp_path / "saved")
    verdict = fresh.verify(example(modality, 8))
    assert verdict
    for copy in (paraph.Verifier.load(tmp_path / "saved"), pickle.loads(pickle.dumps(fresh))):
        assert copy.verify(example(modality, 8)) == verdict
    with pytest.raises(paraph.ModelError, match="holds no synthesizer"):
        paraph.Synthesizer.load(tmp_path / "saved")


def test_the_service_gives_the_librarys_score(modality, api):
    api.enroll([path.read_bytes() for path in references(modality)])
    probe = example(modality, 1, "forgery")
    assert api.verify(probe.read_bytes())["score"] == paraph.Verifier.fit(references(modality)).verify(probe).score


def test_neither_a_reference_nor_a_synthetic_sample_is_accepted(modality):
    verifier = paraph.Verifier.fit(references(modality))
    [made] = paraph.Synthesizer.fit(references(modality)).sample(1, seed=0, variation=0.5)
    for probe, flag in ((references(modality)[1], "replay"), (made, "synthetic")):
        verdict = verifier.verify(probe, "lenient")
        assert (verdict.decision, flag in verdict.flags) == ("review", True)


def test_a_mere_line_is_an_error_and_no_rejection(modality):
    line = {"strokes": [{"x": list(range(0, 400, 10)), "y": [0] * 40, "t": list(range(0, 400, 10))}]}
    with pytest.raises(paraph.SignatureError, match="straight line"):
        paraph.Verifier.fit(references(modality)).verify(line)

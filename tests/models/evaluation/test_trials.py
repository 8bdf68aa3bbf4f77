import pytest

from paraph import Sample
from paraph.errors import ModelError
from paraph.evaluation.trials import draw_trials
from paraph.io.corpus import Writer


def writer(name, genuine=20, forgeries=12):
    own, forged = [f"{name}{i}" for i in range(genuine)], [f"forged {name}{i}" for i in range(forgeries)]
    return Writer(name, [*map(Sample, own)], [*map(Sample, forged)])


WRITERS = [writer(name) for name in "abc"]


def test_probes_are_never_references_and_are_the_same_for_one_reference_or_five():
    for one, five in zip(draw_trials(WRITERS, 1), draw_trials(WRITERS, 5), strict=True):
        assert not set(five.references) & set(five.genuine)
        assert (one.genuine, one.skilled, one.random) == (five.genuine, five.skilled, five.random)
        assert {probe[0] for probe in one.random} == set("abc") - {one.name}


def test_first_enrols_the_earliest_and_probes_with_the_latest():
    trial = draw_trials(WRITERS, 2, first=True, probes=3)[0]
    assert (trial.references, trial.genuine) == (["a0", "a1"], ["a17", "a18", "a19"])


def test_a_writer_with_nothing_left_to_probe_with_is_left_out():
    assert [trial.name for trial in draw_trials([writer("short", 5), *WRITERS], 5)] == ["a", "b", "c"]


def test_one_writer_is_no_corpus():
    with pytest.raises(ModelError, match="needs 2 writers"):
        draw_trials(WRITERS[:1], 1)

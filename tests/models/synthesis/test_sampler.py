import numpy as np
import pytest

from paraph import catalog
from paraph.errors import ModelError
from paraph.io.stored import dump
from paraph.protocols import SampleRequest
from paraph.synthesis.sampler import WriterSampler
from paraph.synthesis.sketch import distances, sketches
from tests.support.generators import drawn, fitted, signed, trained

pytestmark = pytest.mark.parametrize("modality", ["image", "pen"])


def distance_to_references(modality, count=1, **request):
    made = sketches(drawn(trained(modality, count), 40, **request))
    return distances(made, sketches(signed(modality, count))).min(axis=1)


@pytest.mark.parametrize("model", ["paraph", "prior", "classic"])
@pytest.mark.parametrize("kind", ["genuine", "forgery"])
def test_a_seed_repeats_and_another_differs(modality, model, kind):
    first, again, other = (
        [dump(one) for one in drawn(trained(modality, 3, model), 4, kind=kind, seed=seed)] for seed in (1, 1, 2)
    )
    assert first == again
    assert len({*first, *other}) == 8


def test_two_writers_do_not_vary_alike_under_one_seed(modality):
    def sizes(writer):
        made = drawn(fitted(signed(modality, 1, writer), "prior"), 40)
        return [np.ptp(one.x) if modality == "pen" else one.pixels.shape[1] for one in made]

    assert abs(np.corrcoef(sizes(3), sizes(4))[0, 1]) < 0.5


def test_one_reference_gives_no_copies(modality):
    assert distance_to_references(modality).min() > 0.02


def test_samples_are_nearer_their_writer_than_others(modality):
    verifier = catalog.verifier("paraph", modality).load()
    templates = [verifier.enroll(signed(modality, 3, writer), None) for writer in (3, 4, 5)]
    for sample in drawn(trained(modality), 20):
        assert np.argmax([template.compare(sample).score for template in templates]) == 0


def test_variation_sets_the_distance_from_the_references(modality):
    slight, natural, wild = (distance_to_references(modality, variation=v).mean() for v in (0.1, 1, 3))
    assert 3 * slight < natural < wild


def test_a_tracing_is_nearer_than_a_rough_imitation(modality):
    tracing, rough = (distance_to_references(modality, kind="forgery", skill=skill).mean() for skill in (1, 0))
    assert 1.3 * tracing < rough


@pytest.mark.parametrize("variation", [0.1, 3])
@pytest.mark.parametrize("skill", [0, 1])
def test_the_extremes_of_every_option_give_samples(modality, variation, skill):
    made = drawn(trained(modality), 12, kind="forgery", variation=variation, skill=skill)
    assert np.isfinite(sketches(made)).all()


def test_samples_recombine_every_reference_and_the_prior_does_not(modality):
    def sources(model):
        return [trained(modality, 3, model).draw(SampleRequest(), index).sources for index in range(3)]

    assert [sorted(used) for used in sources("paraph")] == [[0, 1, 2]] * 3
    assert sources("prior") == [(0,), (1,), (2,)]


def test_a_generator_that_only_breaks_strokes_is_refused_not_served(modality):
    sampler = trained(modality).sampler
    collapsed = type(sampler.codes)(sampler.codes.weights | {"gain": sampler.codes.weights["gain"] * 500}, 3)
    with pytest.raises(ModelError, match="No candidate"):
        WriterSampler(sampler.sources, collapsed).sample(SampleRequest(), 0)

from functools import cache

import pytest
import torch
from torch.utils.data import DataLoader

import paraph
from paraph.datasets import PairDataset, SignatureDataset, TripletDataset
from tests.support.generators import invented_corpus


def corpus(modality):
    return invented_corpus(modality, 2, genuine=2, forgeries=1)


@cache
def synthetic(modality, seed=1):
    return SignatureDataset(corpus(modality), n=3, real=False, seed=seed, model="prior")


def two_epochs(dataset, **options):
    dataset.set_epoch(0)
    loader = DataLoader(dataset, batch_size=4, **options)
    return torch.stack([torch.cat([batch[0] for batch in loader]) for _ in range(2)])


@pytest.mark.parametrize("modality", ["image", "pen"])
def test_every_sample_of_every_epoch_is_new_and_a_seed_repeats_them(modality):
    seen = two_epochs(synthetic(modality))
    assert seen.shape[2:] == ((1, 96, 256) if modality == "image" else (5, 256))
    assert len(seen.flatten(0, 1).unique(dim=0)) == 24
    assert seen.equal(two_epochs(synthetic.__wrapped__(modality)))
    assert not seen.equal(two_epochs(synthetic(modality, seed=2)))


@pytest.mark.parametrize(
    "options",
    [
        {"num_workers": 2, "multiprocessing_context": "fork"},
        {"num_workers": 1, "multiprocessing_context": "spawn", "persistent_workers": True},
    ],
    ids=["fork", "spawn"],
)
def test_workers_give_the_same_epochs(options):
    assert two_epochs(synthetic("image"), timeout=120, **options).equal(two_epochs(synthetic("image")))


def test_a_forgery_never_has_its_writers_class():
    dataset = SignatureDataset(corpus("pen"), n=0)
    assert dataset.classes == ["writer-200", "writer-201", "writer-200/forgery", "writer-201/forgery"]
    assert [label for _, label in dataset] == dataset.targets == [0, 0, 2, 1, 1, 3]
    assert SignatureDataset(corpus("pen"), n=0, target="kind").targets == [1, 1, 0, 1, 1, 0]


def test_pen_data_is_inked_on_a_canvas_and_transformed():
    picture, _ = SignatureDataset(corpus("pen"), 0, canvas=(32, 80), colour=True, transform=lambda x: 1 - x)[0]
    assert (picture.shape, picture[:, 0, 0].tolist()) == ((3, 32, 80), [0, 0, 0])
    with pytest.raises(paraph.ModelError, match="pen data alone"):
        SignatureDataset(corpus("image"), 0, length=100)


def classes_in(dataset, real):
    """Real samples never change, so each tensor tells its own class."""
    labels = {tensor.numpy().tobytes(): label for tensor, label in real}
    items = [item for _ in range(10) for item in dataset]
    return [[labels[part.numpy().tobytes()] if torch.is_tensor(part) else part for part in item] for item in items]


@pytest.mark.parametrize(("skilled", "negatives"), [(1, {(0, 2), (1, 3)}), (0, {(0, 1), (1, 0)})])
def test_triplets_hold_two_of_a_writer_and_the_negative_asked_for(skilled, negatives):
    real = SignatureDataset(corpus("pen"), n=0)
    triplets = classes_in(TripletDataset(real, skilled), real)
    assert all(anchor == positive for anchor, positive, _ in triplets)
    assert {(anchor, negative) for anchor, _, negative in triplets} == negatives
    assert not any(anchor.equal(positive) for anchor, positive, _ in TripletDataset(real, skilled))


def test_half_the_pairs_match_and_are_labelled_so():
    real = SignatureDataset(corpus("pen"), n=0)
    pairs = classes_in(PairDataset(real), real)
    assert all((first == second) == label for first, second, label in pairs)
    assert sum(label for *_, label in pairs) == len(pairs) / 2

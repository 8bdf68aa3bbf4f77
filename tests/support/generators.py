"""Trained generators, shared between tests."""

from functools import cache

from models.checkpoint import Checkpoint
from models.protocols import Monitor, SampleRequest, TrainingSet
from models.synthesis import load_sampler, samples
from models.training import train
from signatures.invented import InventedWriter


def signed(modality, count, writer=3):
    invented = InventedWriter(writer)
    return [(invented.sign if modality == "pen" else invented.sign_image)(seed) for seed in range(count)]


def sampler_of(references, model="paraph", epochs=2):
    stored = train(model, TrainingSet(references), {"epochs": epochs}, Monitor()).to_bytes()
    return load_sampler(Checkpoint.from_bytes(stored))


@cache
def trained(modality, count=3, model="paraph"):
    return sampler_of(signed(modality, count), model)


def drawn(sampler, n=10, **request):
    return [sample.signature for sample in samples(sampler, SampleRequest(**request), n)]

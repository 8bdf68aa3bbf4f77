"""Trained generators, shared between tests."""

from functools import cache

from paraph import Sample, Writer
from paraph.invented import InventedWriter
from paraph.synthesizer import Synthesizer
from paraph.training.checkpoint import Checkpoint


def signed(modality, count, writer=3):
    invented = InventedWriter(writer)
    return [(invented.sign if modality == "pen" else invented.sign_image)(seed) for seed in range(count)]


def fitted(references, model="paraph"):
    """As the service has it: trained with the default options, stored and opened again."""
    return Synthesizer(Checkpoint.from_bytes(Synthesizer.fit(references, model=model).checkpoint.to_bytes()))


@cache
def trained(modality, count=3, model="paraph"):
    return fitted(signed(modality, count), model)


def drawn(synthesizer, n=10, seed=0, **request):
    return [sample.signature for sample in synthesizer.sample(n, seed=seed, **request)]


@cache
def invented_corpus(modality, writers, genuine=10, forgeries=5):
    def writer(number):
        invented = InventedWriter(number)
        sign, forge = (
            (invented.sign, invented.forge) if modality == "pen" else (invented.sign_image, invented.forge_image)
        )
        own, forged = [Sample(sign(i)) for i in range(genuine)], [Sample(forge(i)) for i in range(forgeries)]
        return Writer(f"writer-{number}", own, forged)

    return [writer(200 + number) for number in range(writers)]


def save_corpus(home, modality):
    for writer in invented_corpus(modality, 2, genuine=7, forgeries=2):
        for kind, samples in (("genuine", writer.genuine), ("forgery", writer.forgeries)):
            (folder := home / writer.name / kind).mkdir(parents=True)
            for number, sample in enumerate(samples):
                (folder / str(number)).write_bytes(sample.to_bytes())

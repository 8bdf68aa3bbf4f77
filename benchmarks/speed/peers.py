"""The default models beside what a user would run instead, in one process on the same inputs."""

import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np

from benchmarks.speed import inputs
from benchmarks.speed.harness import Rows, duration, median, service
from paraph import Sample, Synthesizer
from paraph.io import png
from paraph.io.reading import read
from paraph.protocols import SampleRequest
from paraph.types import Pixels

_SAMPLES, _REFERENCES, _REPEATS = 50, 5, 15
_PAPER_STEPS, _TIMED_STEPS = 200 * _REFERENCES, 20


def measure() -> Rows:
    files = inputs.files("scan", _REFERENCES)
    data = [read(file) for file in files]
    synthesizer = Synthesizer.fit(data)
    pictures = [reference.to_numpy() for reference in data]

    ours = _fifty(lambda index: synthesizer.draw(SampleRequest(), index).signature.pixels)
    yield "50 images as PNG: ours", duration(ours)
    for name, distort in (("torchvision", _torchvision()), ("albumentations", _albumentations())):
        theirs = _fifty(lambda index, distort=distort: distort(pictures[index % _REFERENCES]))
        yield f"50 images as PNG: {name}", f"{duration(theirs)} ({theirs / ours:.1f}x ours)"

    with service() as api:

        def end_to_end(writer: str) -> None:
            api.enrol(writer, files, train=True)
            api.download(f"/writers/{writer}/synthesize", n=_SAMPLES)

        ours = median(end_to_end, "abcde")
    theirs = _cdcgan(data)
    yield "Enrol 5 images and get 50 samples over HTTP", duration(ours)
    yield f"Training `cdcgan` at 256x256, from {_TIMED_STEPS} steps", f"{duration(theirs)} ({theirs / ours:.0f}x ours)"


def _fifty(draw: Callable[[int], Pixels]) -> float:
    """Each gets the same PNG encoder, and one thread or every core, whichever suits it."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return min(
            median(lambda run: list(run(lambda index: png.encode(draw(index)), range(_SAMPLES))), [mapper] * _REPEATS)
            for mapper in (map, pool.map)
        )


def _torchvision() -> Callable[[Pixels], Pixels]:
    from PIL import Image
    from torchvision.transforms import v2

    affine = v2.RandomAffine(4, scale=(0.9, 1.1), shear=5, interpolation=v2.InterpolationMode.BILINEAR, fill=255)
    distort = v2.Compose([affine, v2.ElasticTransform(fill=255)])
    return lambda pixels: np.asarray(distort(Image.fromarray(pixels)))


def _albumentations() -> Callable[[Pixels], Pixels]:
    os.environ["NO_ALBUMENTATIONS_UPDATE"] = "1"  # or importing it calls the network
    from albumentations import Affine, Compose, ElasticTransform

    affine = Affine((0.9, 1.1), rotate=(-4, 4), shear=(-5, 5), fill=255, p=1)
    distort = Compose([affine, ElasticTransform(alpha=50, sigma=5, fill=255, p=1)])
    return lambda pixels: distort(image=pixels)["image"]


def _cdcgan(data: list[Sample]) -> float:
    marks: list[tuple[float, float]] = []

    def progress(done: float) -> None:
        if done > 0:
            marks.append((done, time.perf_counter()))
            if done - marks[0][0] >= 0.95 * _TIMED_STEPS / _PAPER_STEPS:
                raise InterruptedError

    with suppress(InterruptedError):
        Synthesizer.fit(data, model="cdcgan", preset="paper", device="cpu", progress=progress)
    done, taken = np.subtract(marks[-1], marks[0])
    return float(taken / done)

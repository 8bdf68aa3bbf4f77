"""Barros's PSNR and SSIM tables on a corpus of images, for the thesis's models and ours."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from pathlib import Path
from typing import cast
from urllib.parse import parse_qsl

import click
import cv2
import numpy as np
from paraph.synthesizer2 import load_sampler, samples

from benchmarks.results.image_metrics import difference_map, psnr, ssim
from paraph.evaluation.trials import load_corpus
from paraph.ink.rendering import grey
from paraph.io import png
from paraph.io.corpus import Writer
from paraph.io.pictures import contact_sheet
from paraph.papers.barros.sampler import BarrosSampler
from paraph.protocols import Monitor, SampleRequest, TrainingSet
from paraph.synthesizer import best_device, train
from paraph.types import ImageSignature, Pixels, Signature

SIDE = 256
REFERENCES = 5
SAMPLES = 10
PUBLISHED = (
    ("Published: real", "7.35 ± 1.27 / 0.52", "", "7.02 ± 1.15 / 0.50"),
    ("Published: CDCGAN", "10.53 ± 3.04 / 0.56", "", "8.96 ± 0.40 / 0.46"),
)
COLUMNS = ("Against the references", "Against other genuine", "Against forgeries")


def framed(signatures: Sequence[Signature]) -> list[Pixels]:
    images = cast(Sequence[ImageSignature], signatures)
    return [np.asarray(cv2.resize(grey(image), (SIDE, SIDE), interpolation=cv2.INTER_AREA)) for image in images]


def generated(run: str, writer: Writer) -> Iterator[tuple[str, list[Signature]]]:
    """Samples as the service returns them and, for the thesis's models, as the network draws them."""
    model, _, query = run.partition("?")
    began = time.process_time()
    data = TrainingSet(writer.genuine[:REFERENCES])
    sampler = load_sampler(train(model, data, dict(parse_qsl(query)), Monitor(device=best_device())))
    click.echo(f"{writer.name}: {run} trained in {time.process_time() - began:.0f} CPU seconds", err=True)
    yield run, [sample.signature for sample in samples(sampler, SampleRequest(), SAMPLES)]
    if isinstance(sampler, BarrosSampler):
        frames = (sampler.frame(SampleRequest(), index).squeeze() for index in range(SAMPLES))
        yield f"{run}, raw", [ImageSignature(frame) for frame in frames]


def save_pictures(folder: Path, writer: Writer, made: dict[str, list[Signature]]) -> None:
    """A contact sheet, and for each model two of its samples beside their HSV difference map."""
    folder.mkdir(parents=True, exist_ok=True)
    sheet = contact_sheet({"references": writer.genuine[:REFERENCES]} | {run: some[::2] for run, some in made.items()})
    (folder / f"{writer.name}-samples.png").write_bytes(sheet)
    pairs = [framed([some[0], some[-1]]) for some in made.values()]
    maps = [np.hstack([*(np.dstack([frame] * 3) for frame in pair), difference_map(*pair)]) for pair in pairs]
    (folder / f"{writer.name}-differences.png").write_bytes(png.encode(np.vstack(maps), synthetic=True))


def cell(figures: list[tuple[float, float]]) -> str:
    peaks, structures = np.transpose(figures)
    return f"{peaks.mean():.2f} ± {peaks.std():.2f} / {structures.mean():.2f}"


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--writers", type=click.IntRange(1), default=5, show_default=True)
@click.option(
    "--model",
    "runs",
    multiple=True,
    default=("dcgan?preset=paper", "dcgan", "cdcgan", "paraph"),
    show_default=True,
    help="A model and its options, as in 'cdcgan?size=128&width=32'. 'cdcgan?preset=paper' is the 256x256 network.",
)
@click.option("--pictures", type=click.Path(file_okay=False, path_type=Path), help="A folder for samples and maps.")
def main(corpus: Path, writers: int, runs: tuple[str, ...], pictures: Path | None) -> None:
    figures: dict[str, dict[str, list[tuple[float, float]]]] = defaultdict(lambda: defaultdict(list))
    for writer in load_corpus(corpus, writers):
        genuine = framed(writer.genuine[: 2 * REFERENCES])
        references = genuine[:REFERENCES]
        targets = references, genuine[REFERENCES:], framed(writer.forgeries[:REFERENCES])
        made = {name: some for run in runs for name, some in generated(run, writer)}
        if pictures:
            save_pictures(pictures, writer, made)
        rows = {"real": references, "blank page": [np.full((SIDE, SIDE), 255, np.uint8)]}
        for name, frames in (rows | {name: framed(some) for name, some in made.items()}).items():
            for column, others in zip(COLUMNS, targets, strict=True):
                pairs = combinations(frames, 2) if frames is others else product(frames, others)
                figures[name][column] += [(psnr(*pair), ssim(*pair)) for pair in pairs]

    measured = [(name, *map(cell, columns.values())) for name, columns in figures.items()]
    for row in [("PSNR (dB) / SSIM", *COLUMNS), ["---"] * 4, *PUBLISHED, *measured]:
        click.echo(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()

"""Barros's PSNR and SSIM tables on a corpus of images, for the thesis's models and ours."""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations, product
from pathlib import Path
from typing import cast
from urllib.parse import parse_qsl

import cv2
import numpy as np

from benchmarks.results.image_metrics import difference_map, psnr, ssim
from benchmarks.results.study import Corpus, Study
from benchmarks.results.tables import Tables
from paraph import Synthesizer
from paraph.ink.rendering import grey
from paraph.io import png
from paraph.papers.barros.sampler import BarrosSampler
from paraph.protocols import SampleRequest
from paraph.types import ImageSignature, Pixels, Signature

SIDE = 256
REFERENCES = 5
SAMPLES = 10
RUNS = {
    "dcgan?preset=paper": "`dcgan`, paper",
    "dcgan": "`dcgan`, narrow",
    "cdcgan": "`cdcgan`, narrow",
    "paraph": "`paraph`",
}
PUBLISHED = (
    ("Published: real", "7.35 ± 1.27 / 0.52", "", "7.02 ± 1.15 / 0.50"),
    ("Published: CDCGAN", "10.53 ± 3.04 / 0.56", "", "8.96 ± 0.40 / 0.46"),
)
COLUMNS = ("Against the references", "Against other genuine", "Against forgeries")


def framed(signatures: Sequence[Signature]) -> list[Pixels]:
    images = cast(Sequence[ImageSignature], signatures)
    return [np.asarray(cv2.resize(grey(image), (SIDE, SIDE), interpolation=cv2.INTER_AREA)) for image in images]


def generated(run: str, references: list[Signature]) -> dict[str, list[Pixels]]:
    """Samples as the service returns them and, for the thesis's models, as the network draws them."""
    model, _, query = run.partition("?")
    synthesizer, name = Synthesizer.fit(references, model=model, **dict(parse_qsl(query))), RUNS[run]
    made = {name: framed([sample.signature for sample in synthesizer.sample(SAMPLES, seed=0)])}
    if isinstance(sampler := synthesizer.sampler, BarrosSampler):
        made[f"{name}, raw"] = framed(
            [ImageSignature(sampler.frame(SampleRequest(), i).squeeze()) for i in range(SAMPLES)]
        )
    return made


def measure(corpus: Corpus, run: str | None, pictures: Path | None) -> list[list[str]]:
    """On the first writer. With no `run`, the rows that need no model."""
    writer = corpus.writers()[0]
    genuine, forged = ([sample.signature for sample in side] for side in (writer.genuine, writer.forgeries))
    targets = [
        framed(group) for group in (genuine[:REFERENCES], genuine[REFERENCES : 2 * REFERENCES], forged[:REFERENCES])
    ]
    plain = {"Real": targets[0], "A blank page": [np.full((SIDE, SIDE), 255, np.uint8)]}
    made = generated(run, genuine[:REFERENCES]) if run else plain
    if run and pictures:
        save_pictures(pictures, made)
    return [
        [name, *(cell(combinations(frames, 2) if frames is others else product(frames, others)) for others in targets)]
        for name, frames in made.items()
    ]


def save_pictures(folder: Path, made: dict[str, list[Pixels]]) -> None:
    """Two samples beside their HSV difference map."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, (first, *_, last) in made.items():
        strip = np.hstack([np.dstack([first] * 3), np.dstack([last] * 3), difference_map(first, last)])
        (folder / f"{'-'.join(re.findall('[a-z]+', name))}.png").write_bytes(png.encode(strip, synthetic=True))


def tables(study: Study) -> Tables:
    if found := study.map(measure, study.main("image")[:1], [None, *RUNS], [study.pictures]):
        yield "barros", [["PSNR / SSIM", *COLUMNS], *PUBLISHED, *(row for rows in found.values() for row in rows)]


def cell(pairs: Iterable[tuple[Pixels, Pixels]]) -> str:
    peaks, structures = np.transpose([(psnr(*pair), ssim(*pair)) for pair in pairs])
    return f"{peaks.mean():.2f} ± {peaks.std():.2f} / {structures.mean():.2f}"

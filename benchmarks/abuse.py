"""How many repeated and issued signatures are recognised, and how many fresh genuine ones are flagged.

python benchmarks/abuse.py CORPUS... [--writers 10] [--issued 2000]
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from paraph import synthesizer as training
from paraph import synthesizer2 as synthesis
from paraph.ink.rendering import grey, ink
from paraph.io.reading import read
from paraph.io.writing import write
from paraph.protocols import Monitor, SampleRequest, TrainingSet
from paraph.types import Floats, ImageSignature, Kind, PenSignature, Pixels, Signature
from paraph.verification.fingerprints import Index, fingerprint

REFERENCES = 5
REPEATED, RETURNED = 2, 12  # real and issued signatures of each writer that come back in every disguise
Rng = np.random.Generator
Results = dict[str, list[float]]


def png(pixels: Pixels) -> bytes:
    return write(ImageSignature(np.ascontiguousarray(pixels)), "png").data


def lossy(pixels: Pixels, extension: str, quality: int) -> bytes:
    setting = cv2.IMWRITE_JPEG_QUALITY if extension == ".jpg" else cv2.IMWRITE_WEBP_QUALITY
    return cv2.imencode(extension, pixels, [setting, quality])[1].tobytes()


def resized(pixels: Pixels, across: float, down: float) -> Pixels:
    method = cv2.INTER_AREA if across < 1 else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(pixels, None, fx=across, fy=down, interpolation=method), np.uint8)


def turned(pixels: Pixels, degrees: float) -> Pixels:
    padded = np.pad(pixels, max(pixels.shape) // 10, constant_values=255)
    matrix = cv2.getRotationMatrix2D((padded.shape[1] / 2, padded.shape[0] / 2), degrees, 1)
    return np.asarray(cv2.warpAffine(padded, matrix, padded.shape[::-1], borderValue=(255,)), np.uint8)


def cut(pixels: Pixels, shares: Floats) -> Pixels:
    """Shares of the ink's own box, from the left, top, right and bottom."""
    x, y, width, height = cv2.boundingRect(255 - pixels)
    left, top, right, bottom = (shares * (width, height, width, height)).astype(int)
    return pixels[y + top : y + height - bottom, x + left : x + width - right]


def part(pen: PenSignature, kept: Floats) -> PenSignature:
    strokes = np.searchsorted(pen.starts, kept, "right")
    channels = {name: values[kept.astype(int)] for name, values in pen.channels.items()}
    return PenSignature(starts=np.flatnonzero(np.diff(strokes, prepend=0)), **channels)


def native(pen: PenSignature) -> bytes:
    return write(pen, "json").data


def on_a_canvas(pen: PenSignature) -> bytes:
    scale = 500 / max(np.ptp(pen.x), np.ptp(pen.y))
    return write(replace(pen, x=np.rint(pen.x * scale), y=np.rint(pen.y * scale)), "signature_pad").data


def trimmed(pen: PenSignature, rng: Rng) -> bytes:
    count, lost = len(pen.x), int(len(pen.x) * rng.uniform(0.02, 0.1))
    return native(part(pen, np.arange(lost, count) if rng.random() < 0.5 else np.arange(count - lost)))


def turned_pen(pen: PenSignature, degrees: float) -> bytes:
    points = (pen.x + 1j * pen.y) * np.exp(1j * np.radians(degrees))
    return native(replace(pen, x=points.real, y=points.imag))


def every_other_point(pen: PenSignature) -> bytes:
    ends = [stroke.stop - 1 for stroke in pen.strokes]
    return native(part(pen, np.unique(np.concatenate([np.arange(0, len(pen.x), 2), pen.starts, ends]))))


IMAGE_DISGUISES: dict[str, Callable[[Pixels, Rng], bytes]] = {
    "PNG, unmarked": lambda pixels, _: png(pixels),
    "JPEG 40": lambda pixels, _: lossy(pixels, ".jpg", 40),
    "WebP 50": lambda pixels, _: lossy(pixels, ".webp", 50),
    "two-level": lambda pixels, _: png(np.where(pixels < 160, 0, 255).astype(np.uint8)),
    "half size, JPEG 75": lambda pixels, _: lossy(resized(pixels, 0.5, 0.5), ".jpg", 75),
    "1.7 times the size": lambda pixels, _: png(resized(pixels, 1.7, 1.7)),
    "10% wider": lambda pixels, _: png(resized(pixels, 1.1, 1)),
    "turned by up to 5 degrees": lambda pixels, rng: png(turned(pixels, rng.uniform(-5, 5))),
    "up to 15% of the ink cut off one side": lambda pixels, rng: png(
        cut(pixels, np.eye(4)[rng.integers(4)] * rng.uniform(0.02, 0.15))
    ),
    "up to 5% of the ink cut off every side": lambda pixels, rng: png(cut(pixels, rng.uniform(0, 0.05, 4))),
}
PEN_DISGUISES: dict[str, Callable[[PenSignature, Rng], bytes]] = {
    "CSV, unmarked": lambda pen, _: write(pen, "csv").data,
    "other units, new clock, no pressure": lambda pen, _: native(
        replace(pen, x=pen.x * 0.37 + 900, y=pen.y * 0.37, t=None if pen.t is None else pen.t * 1.2, pressure=None)
    ),
    "whole pixels of a canvas": lambda pen, _: on_a_canvas(pen),
    "every other point": lambda pen, _: every_other_point(pen),
    "inked, JPEG 75": lambda pen, _: lossy(ink(pen).pixels, ".jpg", 75),
    "turned by up to 5 degrees": lambda pen, rng: turned_pen(pen, rng.uniform(-5, 5)),
    "up to 10% of the points cut off one end": trimmed,
}


def disguised(signature: Signature, rng: Rng) -> dict[str, bytes]:
    if isinstance(signature, PenSignature):
        return {f"pen: {name}": change(signature, rng) for name, change in PEN_DISGUISES.items()}
    return {f"image: {name}": change(grey(signature), rng) for name, change in IMAGE_DISGUISES.items()}


def is_rescan(first: Signature, second: Signature) -> bool:
    """Some corpora hold two scans of one sheet. They correlate pixel for pixel, which no two signings do."""
    if not isinstance(first, ImageSignature) or not isinstance(second, ImageSignature):
        return False
    one, other = (cv2.GaussianBlur(grey(image), (0, 0), 1.5) for image in (first, second))
    one = np.pad(one, max(0, *np.subtract(other.shape, one.shape)), constant_values=255)
    skews = np.arange(-2, 2.1, 0.5)
    return any(cv2.matchTemplate(turned(one, skew), other, cv2.TM_CCOEFF_NORMED).max() > 0.75 for skew in skews)


def issue(
    references: list[Signature], model: str, count: int, results: Results, rng: Rng
) -> tuple[list[bytes], list[Signature]]:
    """The fingerprints of `count` samples, and a few of the samples."""
    sampler = synthesis.load_sampler(training.train(model, TrainingSet(references), {}, Monitor()))
    kinds: tuple[Kind, ...] = ("genuine", "forgery")
    returning = set(rng.choice(count, min(RETURNED, count), replace=False).tolist())
    prints, returned = [], []
    for number in range(count):
        sample = sampler.sample(SampleRequest(kinds[number % 2]), number // 2).signature
        start = time.process_time()
        prints.append(fingerprint(sample))
        results[f"ms to fingerprint: {sample.modality}"].append(1000 * (time.process_time() - start))
        returned += [sample] if number in returning else []
    return prints, returned


def measure_writer(genuine: list[Signature], model: str, issued: int, results: Results, rng: Rng) -> None:
    """Each genuine signature after the references is a probe, checked against all that came before it."""
    references = genuine[:REFERENCES]
    prints, returned = issue(references, model, issued, results, rng) if issued else ([], [])
    made, seen, few = Index(prints), Index([fingerprint(reference) for reference in references]), Index(prints[:10])
    for probe in genuine[REFERENCES:]:
        mark = fingerprint(probe)
        repeated = seen.find(mark)
        rescan = repeated is not None and is_rescan(probe, genuine[repeated])
        results[f"% of later genuine files that are rescans: {probe.modality}"].append(100 * rescan)
        if not rescan:
            for flag, found in (("replay", repeated), ("synthetic", made.find(mark))):
                results[f"% of fresh probes flagged {flag}: {probe.modality}"].append(100 * (found is not None))
        seen.add([mark])
        for index in (few, made):
            start = time.process_time()
            index.find(mark)
            results[f"ms to search {len(index):,}"].append(1000 * (time.process_time() - start))

    repeats = [genuine[i] for i in rng.choice(len(genuine), REPEATED, replace=False)]
    for flag, index, signatures in (("replay", seen, repeats), ("synthetic", made, returned)):
        for signature in signatures:
            for name, data in disguised(signature, rng).items():
                caught = index.find(fingerprint(read(data).signature)) is not None
                results[f"% caught as {flag}: {name}"].append(100 * caught)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path, help="folders of <writer>/genuine/*")
    parser.add_argument("--writers", type=int, default=10, help="the most to take from each corpus")
    parser.add_argument(
        "--issued", type=int, default=2000, help="samples issued for each writer; 0 measures only replay"
    )
    parser.add_argument("--model", default="paraph")
    arguments = parser.parse_args()
    results: Results = defaultdict(list)
    rng = np.random.default_rng(0)
    for corpus in arguments.corpora:
        folders = [sorted(folder.iterdir()) for folder in sorted(corpus.glob("*/genuine"))]
        for files in [files for files in folders if len(files) > REFERENCES][: arguments.writers]:
            genuine = [read(file.read_bytes()).signature for file in files]
            measure_writer(genuine, arguments.model, arguments.issued, results, rng)
    for name, values in sorted(results.items()):
        figure = np.median(values) if name.startswith("ms") else np.mean(values)
        print(f"{name:80} {figure:7.2f}  of {len(values):,}")


if __name__ == "__main__":
    main()

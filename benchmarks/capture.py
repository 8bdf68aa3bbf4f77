"""How much does the way a probe was captured change the image verifier's results?

python -m benchmarks.capture CORPUS...

References stay as they are. Probes are changed, saved as files and read as the service reads them.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from models.evaluation.corpus import Trial, draw_trials, load_corpus
from models.metrics import equal_error_rate
from models.verification import prepare
from signatures import png, render
from signatures.reading import read
from signatures.types import ImageSignature, Pixels, Signature

_MARGIN = 24


def resized(grey: Pixels, factor: float) -> Pixels:
    return cv2.resize(grey, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC)


def rotated(grey: Pixels, degrees: float) -> Pixels:
    padded = np.pad(grey, max(grey.shape) // 8, constant_values=255)
    height, width = padded.shape
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    return cv2.warpAffine(padded, matrix, (width, height), flags=cv2.INTER_CUBIC, borderValue=255)


def compressed(grey: Pixels) -> Pixels:
    return cv2.imdecode(cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, 40])[1], cv2.IMREAD_GRAYSCALE)


def thicker(grey: Pixels) -> Pixels:
    """Two pixels wider."""
    return cv2.erode(grey, np.ones((3, 3), np.uint8))


def thinner(grey: Pixels) -> Pixels:
    """One pixel narrower."""
    return cv2.dilate(grey, np.ones((2, 2), np.uint8))


def shaded(grey: Pixels) -> Pixels:
    """Grainy grey paper, with the soft edge of a shadow across it."""
    padded = np.pad(grey, _MARGIN, constant_values=255)
    y, x = np.indices(padded.shape)
    light = 0.68 + 0.12 * np.tanh(8 * (0.8 * x / padded.shape[1] + 0.2 * y / padded.shape[0] - 0.5))
    grain = np.random.default_rng(0).normal(0, 2, padded.shape)
    return np.clip(padded * light + grain, 0, 255).astype(np.uint8)


def ruled(grey: Pixels) -> Pixels:
    """A line through the lower part of the signature."""
    padded = np.pad(grey, _MARGIN, constant_values=255)
    row = _MARGIN + round(0.75 * len(grey))
    padded[row : row + 2] = np.minimum(padded[row : row + 2], 40)
    return padded


def boxed(grey: Pixels) -> Pixels:
    padded = np.pad(grey, _MARGIN, constant_values=255)
    height, width = padded.shape
    return cv2.rectangle(padded, (10, 10), (width - 11, height - 11), 40, 2)


CHANGES: dict[str, Callable[[Pixels], Pixels]] = {
    "half resolution": partial(resized, factor=0.5),
    "double resolution": partial(resized, factor=2),
    "10 degrees left": partial(rotated, degrees=10),
    "10 degrees right": partial(rotated, degrees=-10),
    "JPEG quality 40": compressed,
    "thicker pen": thicker,
    "thinner pen": thinner,
    "grey paper, shadow": shaded,
    "printed line": ruled,
    "printed box": boxed,
}


def captured(signature: ImageSignature, change: Callable[[Pixels], Pixels]) -> Signature:
    return read(png.encode(change(render.grey(signature)))).signature


def rates(trials: Sequence[Trial], probes: int) -> dict[str, tuple[float, ...]]:
    """For each change, the skilled EER and the shares of genuine and skilled probes accepted."""
    verdicts = defaultdict(list)
    for trial in trials:
        prepared = prepare(trial.references, "image")
        for kind, group in (("genuine", trial.genuine), ("skilled", trial.skilled)):
            for name, change in ({"unchanged": np.copy} | CHANGES).items():
                verdicts[name, kind] += [prepared.verify(captured(probe, change)) for probe in group[:probes]]
    found = {}
    for name in ("unchanged", *CHANGES):
        groups = verdicts[name, "genuine"], verdicts[name, "skilled"]
        error = equal_error_rate(*(np.array([verdict.score for verdict in group]) for group in groups))
        found[name] = (error, *(np.mean([verdict.decision == "accept" for verdict in group]) for group in groups))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--references", type=int, default=5)
    parser.add_argument("--probes", type=int, default=10, help="genuine and skilled probes a writer")
    options = parser.parse_args()
    corpora = [rates(draw_trials(load_corpus(path), options.references), options.probes) for path in options.corpora]
    means = {name: 100 * np.mean([corpus[name] for corpus in corpora], axis=0) for name in corpora[0]}
    print("| Probes | Skilled EER | Rise | Genuine accepted | Skilled accepted |\n|---|---|---|---|---|")
    for name, (error, genuine, skilled) in means.items():
        print(f"| {name} | {error:.1f} | {error - means['unchanged'][0]:+.1f} | {genuine:.0f} | {skilled:.1f} |")


if __name__ == "__main__":
    main()

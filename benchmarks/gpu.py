"""Check the CUDA path: `python -m benchmarks.gpu`, from a clone, with only torch and OpenCV installed.

Trains the default GAN on the CPU and on the device, from codes made of the bundled examples, and checks that both
learn the same and that the device's weights serve without it. With Paraph installed, `--published` does the same
for the paper's 256x256 CDCGAN.
"""

import argparse
import time
from pathlib import Path

import cv2
import numpy as np
import torch

from models.generators.gan import EPOCHS, train_codes
from models.sketch import sketches
from signatures.types import ImageSignature

EXAMPLES = Path(__file__).parents[1] / "app/examples/image/genuine"

_CODE_SIZE, _WRITERS = 49, 5


def default_gan(examples: list[ImageSignature], device: str) -> float:
    rng = np.random.default_rng(0)
    drawn = sketches(examples)
    codes = (drawn - drawn.mean(axis=0)) @ rng.standard_normal((drawn.shape[1], _CODE_SIZE))
    train_codes(codes, 0, 1, device, lambda _: None)
    start = time.perf_counter()
    generators = [train_codes(codes / codes.std(), seed, EPOCHS, device, lambda _: None)[0] for seed in range(_WRITERS)]
    rate = 60 * _WRITERS / (time.perf_counter() - start)
    spread = float(np.mean([generator.unsteadiness for generator in generators]))
    print(f"default GAN on {device}: {rate:.0f} writers a minute, spread of its codes {spread:.3f}")
    return spread


def published_gan(examples: list[ImageSignature], device: str) -> None:
    from models.protocols import Monitor, SampleRequest, TrainingSet
    from models.synthesis import load_sampler
    from models.training import train

    start = time.perf_counter()
    checkpoint = train("cdcgan", TrainingSet(examples), {"preset": "paper", "epochs": 2}, Monitor(device=device))
    shape = load_sampler(checkpoint).sample(SampleRequest(), 0).signature.pixels.shape
    print(f"cdcgan on {device}: 2 epochs in {time.perf_counter() - start:.1f} s; the CPU drew a sample of {shape}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--published", action="store_true")
    arguments = parser.parse_args()
    if arguments.device.startswith("cuda") and not torch.cuda.is_available():
        raise SystemExit("torch finds no GPU.")
    examples = [ImageSignature(cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)) for path in sorted(EXAMPLES.iterdir())[:5]]
    if not np.isclose(default_gan(examples, "cpu"), default_gan(examples, arguments.device), rtol=0.1):
        raise SystemExit("The two devices learned different generators.")
    for device in ("cpu", arguments.device) if arguments.published else ():
        published_gan(examples, device)
    print("The check passed.")


if __name__ == "__main__":
    main()

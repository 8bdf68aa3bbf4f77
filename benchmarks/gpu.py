"""Training on a GPU, with CUDA graphs and with the plain loop: `python -m benchmarks.gpu`. Prints a Markdown table."""

import math
import statistics
import time
from unittest.mock import patch

import torch

from benchmarks.speed import inputs
from paraph import Synthesizer
from paraph.io.reading import read
from paraph.training import steps
from paraph.types import Signature

# The model, its input and options, and whether a CPU trains it in seconds.
_CASES = (
    ("paraph", "scan", {}, True),
    ("paraph", "tablet", {}, True),
    ("osvgan", "tablet", {}, True),
    ("cdcgan", "scan", {}, False),
    ("dcgan", "scan", {"preset": "paper"}, False),
    ("cdcgan", "scan", {"preset": "paper"}, False),
)


def seconds(model: str, data: list[Signature], options: dict[str, object], device: str, runs: int) -> float:
    """For a whole training, from the references to the report, in a warm process."""
    Synthesizer.fit(data, model=model, device=device, **options | {"epochs": 1})
    taken = []
    for _ in range(runs):
        start = time.perf_counter()
        Synthesizer.fit(data, model=model, device=device, **options)
        taken.append(time.perf_counter() - start)
    return statistics.median(taken)


def main() -> None:
    torch.set_num_threads(1)
    print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}\n")
    print("| Model | Input | One core | Plain loop | Graphs | Gain | GPU memory |\n|---|---|---|---|---|---|---|")
    for model, size, options, quick in _CASES:
        data = [read(file).signature for file in inputs.files(size, 5)]
        runs = 3 if quick else 1
        on_cpu = f"{seconds(model, data, options, 'cpu', runs):.2f} s" if quick else ""
        with patch.object(steps, "EAGER_STEPS", math.inf):
            plain = seconds(model, data, options, "cuda", runs)
        torch.cuda.reset_peak_memory_stats()
        graphed = seconds(model, data, options, "cuda", runs)
        memory = torch.cuda.max_memory_reserved() / 1e6
        cells = f"{on_cpu} | {plain:.2f} s | {graphed:.2f} s | {plain / graphed:.1f}x | {memory:.0f} MB"
        print(f"| {model} {options or ''} | {size} | {cells} |", flush=True)


if __name__ == "__main__":
    main()

"""How the pen verifier's error changes when probes are captured differently from the references.

python -m benchmarks.pen_capture CORPUS...
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from models.evaluation.corpus import Trial, draw_trials, load_corpus
from models.metrics import equal_error_rate
from models.verification import prepare
from signatures.reading import read
from signatures.types import PenSignature
from signatures.writing import write

COUNTS = (1, 5)
FRAME_MS = 1000 / 60


def other_units(pen: PenSignature) -> PenSignature:
    pressure = None if pen.pressure is None else pen.pressure / 1024
    return replace(pen, x=0.037 * pen.x - 80, y=0.037 * pen.y + 15, pressure=pressure)


def browser(pen: PenSignature, width: int = 450) -> PenSignature:
    """Whole pixels at uneven frames, 4% of them dropped, with stamps that are a millisecond out."""
    assert pen.t is not None
    rng = np.random.default_rng(len(pen.x))
    scale = width / max(np.ptp(pen.x), 2.5 * np.ptp(pen.y))
    strokes = []
    for stroke in pen.strokes:
        t = pen.t[stroke]
        count = int((t[-1] - t[0]) / 8) + 1
        gaps = rng.normal(FRAME_MS, 3, count).clip(8) * (1 + (rng.random(count) < 0.04))
        times = t[0] + np.append(0, np.cumsum(gaps))
        times = np.append(times[times < t[-1] - 2], t[-1])
        strokes.append({name: np.interp(times, t, values[stroke]) for name, values in pen.channels.items()})
    joined = {name: np.concatenate([stroke[name] for stroke in strokes]) for name in pen.channels}
    stamps = np.maximum.accumulate(joined["t"] + rng.normal(0, 1, len(joined["t"])))
    joined |= {"x": np.round(scale * joined["x"]), "y": np.round(scale * joined["y"]), "t": np.round(stamps)}
    return PenSignature(starts=np.cumsum([0, *(len(stroke["x"]) for stroke in strokes[:-1])]), **joined)


def rotated(pen: PenSignature) -> PenSignature:
    points = (pen.x + 1j * pen.y) * np.exp(1j * np.radians(10 if len(pen.x) % 2 else -10))
    return replace(pen, x=points.real, y=points.imag)


CHANGES: dict[str, Callable[[PenSignature], PenSignature]] = {
    "unchanged": lambda pen: pen,
    "other units": other_units,
    "no pressure": lambda pen: replace(pen, pressure=None),
    "browser": browser,
    "small browser canvas, no pressure": lambda pen: replace(browser(pen, 250), pressure=None),
    "rotated 10°": rotated,
    "no clock": lambda pen: replace(pen, t=None),
}


@cache
def captured(pen: PenSignature, change: str) -> PenSignature:
    signature = read(write(CHANGES[change](pen), "json").data).signature
    assert isinstance(signature, PenSignature)
    return signature


def measure(trials: list[Trial]) -> list[list[float]]:
    """For each change: the skilled EER, and the shares of genuine and of skilled probes accepted."""
    writers = [(prepare(trial.references, "pen"), trial) for trial in trials]
    rows = []
    for change in CHANGES:
        sides = [
            [prepared.verify(captured(probe, change)) for prepared, trial in writers for probe in getattr(trial, kind)]
            for kind in ("genuine", "skilled")
        ]
        eer = equal_error_rate(*([verdict.score for verdict in side] for side in sides))
        rows.append([eer, *(float(np.mean([verdict.decision == "accept" for verdict in side])) for side in sides)])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--draws", type=int, default=3)
    arguments = parser.parse_args()
    corpora = [load_corpus(folder) for folder in arguments.corpora]
    for count in COUNTS:
        rounds = [measure(draw_trials(writers, count, seed)) for writers in corpora for seed in range(arguments.draws)]
        print(f"{count} references: skilled EER, genuine accepted, skilled accepted")
        for change, figures in zip(CHANGES, np.mean(rounds, axis=0), strict=True):
            print(f"  {change:36}", *(f"{figure:7.1%}" for figure in figures))


if __name__ == "__main__":
    main()

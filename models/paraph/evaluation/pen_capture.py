"""The same movement as another device would have recorded it."""

from collections.abc import Callable
from dataclasses import replace
from typing import cast

import numpy as np

from paraph.geometry.trajectory import Trajectory
from paraph.io.reading import read
from paraph.io.writing import write
from paraph.types import PenSignature, Signature

FRAME_MS = 1000 / 60


def other_units(pen: PenSignature) -> PenSignature:
    pressure = None if pen.pressure is None else pen.pressure / 1024
    return replace(pen, x=0.037 * pen.x - 80, y=0.037 * pen.y + 15, pressure=pressure)


def browser(pen: PenSignature, width: int = 450) -> PenSignature:
    """Whole pixels at uneven frames, 4% of them dropped, with stamps that are a millisecond out."""
    trajectory = Trajectory.of(pen)
    rng = np.random.default_rng(len(pen.x))
    scale = width / max(np.ptp(pen.x), 2.5 * np.ptp(pen.y))
    strokes = []
    for stroke in pen.strokes:
        t = trajectory.times[stroke]
        count = int((t[-1] - t[0]) / 8) + 1
        gaps = rng.normal(FRAME_MS, 3, count).clip(8) * (1 + (rng.random(count) < 0.04))
        times = t[0] + np.append(0, np.cumsum(gaps))
        times = np.append(times[times < t[-1] - 2], t[-1])
        strokes.append(
            dict(zip(pen.channels, trajectory.at(times, *pen.channels.values()), strict=True)) | {"t": times}
        )
    joined = {name: np.concatenate([stroke[name] for stroke in strokes]) for name in strokes[0]}
    stamps = np.maximum.accumulate(joined["t"] + rng.normal(0, 1, len(joined["t"])))
    joined |= {"x": np.round(scale * joined["x"]), "y": np.round(scale * joined["y"]), "t": np.round(stamps)}
    return PenSignature(starts=np.cumsum([0, *(len(stroke["x"]) for stroke in strokes[:-1])]), **joined)


def rotated(pen: PenSignature) -> PenSignature:
    points = (pen.x + 1j * pen.y) * np.exp(1j * np.radians(10 if len(pen.x) % 2 else -10))
    return replace(pen, x=points.real, y=points.imag)


CHANGES: dict[str, Callable[[PenSignature], PenSignature]] = {
    "Unchanged": lambda pen: pen,
    "Other units and origin": other_units,
    "No pressure": lambda pen: replace(pen, pressure=None),
    "Browser: uneven 60 Hz, whole pixels, 450 wide": browser,
    "The same, 250 wide, with no pressure": lambda pen: replace(browser(pen, 250), pressure=None),
    "Turned 10°": rotated,
    "No clock": lambda pen: replace(pen, t=None),
}


def captured(signature: Signature, change: str) -> Signature:
    return read(write(CHANGES[change](cast(PenSignature, signature)), "json").data).signature

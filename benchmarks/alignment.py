"""Aligning a pen probe with 5 references: our DTW against dtaidistance's C DTW, on the same features.

python -m benchmarks.alignment
"""

import time
import timeit
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from dtaidistance import dtw_ndim

from paraph.geometry.dtw import BAND, align
from paraph.invented import InventedWriter
from paraph.types import PenSignature
from paraph.verification.pen import MATCHER
from paraph.verification.pen.motion import motion_of


def lasting(pen: PenSignature, seconds: float) -> PenSignature:
    """The signature written over and over, at its own pace, sampled at 200 Hz."""
    assert pen.t is not None
    t = np.arange(0, 1000 * seconds, 5.0)
    channels = {name: np.interp(t % np.ptp(pen.t), pen.t - pen.t[0], values) for name, values in pen.channels.items()}
    return replace(pen, starts=np.array([0]), **(channels | {"t": t}))


def milliseconds(work: Callable[[], object]) -> float:
    work()
    return 1000 * min(timeit.repeat(work, timer=time.process_time, number=2, repeat=7)) / 2


def measure(seconds: float) -> None:
    writer = InventedWriter(0)
    pens = [lasting(writer.sign(seed), seconds) for seed in range(6)]
    probe, *references = (motion_of(pen, timed=True).features for pen in pens)
    their_probe, *theirs = (np.ascontiguousarray(features.T, np.float64) for features in (probe, *references))

    def peer(window: int | None) -> list[float]:
        return [dtw_ndim.distance_fast(their_probe, reference, window=window) for reference in theirs]

    ours = milliseconds(lambda: [align(probe, reference) for reference in references])
    default, banded = (milliseconds(partial(peer, window)) for window in (None, int(BAND * len(their_probe))))
    whole = milliseconds(partial(MATCHER.enroll(pens[1:], None).compare, pens[0]))
    print(
        f"{seconds:3} s, {len(their_probe):4} frames: ours {ours:.2f} ms, with paths; dtaidistance, distances only, "
        f"{default:.2f} ms ({default / ours:.1f}x), or {banded:.2f} ms in the same band ({banded / ours:.1f}x); "
        f"whole comparison {whole:.1f} ms"
    )


if __name__ == "__main__":
    for duration in (2, 4, 60):
        measure(duration)

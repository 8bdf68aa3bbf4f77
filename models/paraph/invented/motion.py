"""Move a pen along a route, and record it as a tablet would."""

import numpy as np
from numpy.random import Generator

from paraph.invented.forms import LIFT, STOP
from paraph.invented.hand import Hand, smooth_noise
from paraph.types import Floats, PenSignature

SAMPLE_MS = 10
MAX_PRESSURE = 1023
_STEPS = np.linspace(0, 1, 12, endpoint=False)[:, None, None]


def write(route: Floats, hand: Hand, rng: Generator) -> PenSignature:
    lifts = np.flatnonzero(rng.random(len(route) - 1) < route[1:, LIFT]) + 1
    paths = [_timed(_curve(part), hand, rng) for part in np.split(route, lifts) if len(part) > 1]
    clock, times = 0, []
    for path, following in zip(paths, [*paths[1:], paths[-1]], strict=True):
        times.append(clock + np.arange(len(path)))
        flight_ms = hand.pause_ms * rng.lognormal(0, 0.15) + 700 * np.hypot(*(following[0] - path[-1])) / hand.pace
        clock += len(path) + int(flight_ms / SAMPLE_MS)

    points = np.concatenate(paths)
    count = len(points)
    points += hand.tremor * np.column_stack([smooth_noise(rng, count, 1.5) for _ in range(2)])
    x, y = points[:, 0] - points[:, 0].min(), points[:, 1].max() - points[:, 1]
    pressure = np.concatenate([_pressure(path, hand) for path in paths]) * (1 + 0.04 * smooth_noise(rng, count, 12))
    return PenSignature(
        x=np.rint(x * hand.size),
        y=np.rint(y * hand.size),
        starts=np.cumsum([0, *map(len, paths[:-1])]),
        t=np.concatenate(times) * float(SAMPLE_MS),
        pressure=np.rint(pressure).clip(1, MAX_PRESSURE),
        azimuth=np.rint(hand.azimuth + 0.6 * x - 1.5 * y + 1.5 * smooth_noise(rng, count, 20)),
        altitude=np.rint(hand.altitude - 0.25 * x + 1.2 * y + 0.8 * smooth_noise(rng, count, 20)),
    )


def _curve(stroke: Floats) -> Floats:
    """A centripetal cubic spline through the stroke's points, which comes to rest at each stop."""
    points, count = stroke[:, :2], len(stroke)
    chords = np.diff(points, axis=0)
    spans = np.sqrt(np.hypot(*chords.T)).clip(0.05)[:, None]
    weights = 1 / spans[:, 0]
    system = np.diag(weights, 1) + np.diag(weights, -1)
    system += np.diag(2 * system.sum(axis=1))
    pull = np.zeros((count, 2))
    pull[1:] += 3 * chords / spans**2
    pull[:-1] += 3 * chords / spans**2
    stops = stroke[:, STOP] > 0
    system[stops], pull[stops] = np.eye(count)[stops], 0
    tangents = np.linalg.solve(system, pull)
    s = _STEPS
    dense = points[:-1] + s * s * (3 - 2 * s) * chords
    dense += spans * s * (1 - s) * ((1 - s) * tangents[:-1] - s * tangents[1:])
    return np.concatenate([dense.swapaxes(0, 1).reshape(-1, 2), points[-1:]])


def _timed(curve: Floats, hand: Hand, rng: Generator) -> Floats:
    """Sample the curve at the tablet's rate. Speed follows the cube root of the radius, as in real handwriting."""
    steps = np.diff(curve, axis=0)
    lengths = np.hypot(*steps.T) + 1e-9
    curvature = np.abs(np.gradient(np.unwrap(np.arctan2(steps[:, 1], steps[:, 0])))) / lengths
    run_up = (np.cumsum(lengths) / 0.6).clip(0.03, 1) ** 0.5
    speed = hand.pace * run_up * (curvature + 0.15) ** (-1 / 3) * np.exp(0.07 * smooth_noise(rng, len(steps), 25))
    elapsed = np.append(0, np.cumsum(1000 * lengths / speed))
    # The hand has mass: averaging over some 30 ms rounds off what the power law makes abrupt.
    fine = np.arange(-6, max(elapsed[-1] / SAMPLE_MS, 2) * 4 + 11) * SAMPLE_MS / 4
    window = np.hanning(13) / np.hanning(13).sum()
    return np.column_stack([np.convolve(np.interp(fine, elapsed, axis), window, "valid")[::4] for axis in curve.T])


def _pressure(path: Floats, hand: Hand) -> Floats:
    """Pressure builds after landing, peaks towards the foot of each downstroke and falls away before the lift."""
    index = np.arange(len(path))
    descent = np.tanh(-np.gradient(path[:, 1]) * 1000 / SAMPLE_MS / hand.pace * 2)
    lagged = np.convolve(descent, [0.1, 0.2, 0.25, 0.2, 0.15, 0.1])[: len(path)]
    envelope = (1 - 0.55 * np.exp(-index / 3)) * (1 - 0.7 * np.exp(-index[::-1] / 2))
    return np.asarray(hand.pressure * envelope * (1 + hand.downstroke_pressure * lagged))

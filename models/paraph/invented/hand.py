"""A hand's habits, and how it bends a design each time it writes."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from paraph.invented.forms import LIFT, STOP, X, Y
from paraph.types import Floats


@dataclass(frozen=True)
class Hand:
    """`size` is a small letter's height in device units, and `pace` such heights a second round a unit circle."""

    size: float
    width: float
    slant: float
    rise: float
    pace: float
    pause_ms: float
    looseness: float
    tremor: float
    pressure: float
    downstroke_pressure: float
    azimuth: float
    altitude: float
    pen_width: float

    @classmethod
    def draw(cls, rng: Generator) -> "Hand":
        return cls(
            size=rng.uniform(260, 480),
            width=rng.uniform(0.9, 1.35),
            slant=rng.triangular(-0.15, 0.4, 0.7),
            rise=rng.triangular(-0.03, 0.04, 0.2),
            pace=rng.uniform(22, 36),
            pause_ms=rng.uniform(50, 130),
            looseness=rng.uniform(0.75, 1.25),
            tremor=rng.uniform(0.001, 0.003),
            pressure=rng.uniform(420, 720),
            downstroke_pressure=rng.uniform(0.12, 0.3),
            azimuth=rng.uniform(100, 160),
            altitude=rng.uniform(45, 68),
            pen_width=rng.uniform(0.1, 0.15),
        )

    def today(self, rng: Generator) -> "Hand":
        """The same hand on one occasion."""
        size, width, slant, rise, pace, pressure, azimuth, altitude = rng.normal(0, self.looseness, 8)
        return replace(
            self,
            size=self.size * np.exp(0.05 * size),
            width=self.width * np.exp(0.04 * width),
            slant=self.slant + 0.035 * slant,
            rise=self.rise + 0.018 * rise,
            pace=self.pace * np.exp(0.05 * pace),
            pressure=self.pressure * np.exp(0.05 * pressure),
            azimuth=self.azimuth + 3 * azimuth,
            altitude=self.altitude + 1.5 * altitude,
        )

    def imitating(self, writer: "Hand", rng: Generator) -> "Hand":
        """This hand copying another: the look mostly carries over, and the movement does not."""
        own = rng.uniform(0.3, 0.6)
        return replace(
            self,
            size=writer.size + own * (self.size - writer.size),
            width=writer.width + own * (self.width - writer.width),
            slant=writer.slant + own * (self.slant - writer.slant),
            rise=writer.rise + own * (self.rise - writer.rise),
            pace=writer.pace / rng.uniform(1.4, 2.4),
            pause_ms=self.pause_ms * rng.uniform(1.5, 3),
            tremor=rng.uniform(0.01, 0.02),
            downstroke_pressure=self.downstroke_pressure * 0.4,
        )


def smooth_noise(rng: Generator, count: int, span: float) -> Floats:
    """Noise of unit variance that changes over about `span` samples."""
    reach = int(3 * span) + 1
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / span) ** 2)
    return np.convolve(rng.normal(size=count + 2 * reach), kernel / np.linalg.norm(kernel), "valid")


def vary(route: Floats, amount: float, rng: Generator) -> Floats:
    """Miss each target a little. An `amount` of 1 is the usual difference between two of a writer's signatures."""
    varied = route.copy()
    points = route[:, :2]
    # Neighbouring letters drift together, so that a dot stays over its stem.
    waves = rng.normal(0, [[0.6], [0.35]], (2, 6))
    drift = np.sin(points @ waves + rng.uniform(0, 2 * np.pi, 6)) @ rng.normal(0, [0.06, 0.04], (6, 2))
    # Long movements are less exact than short ones.
    steps = np.hypot(*np.diff(points, axis=0).T).clip(0.3, 2)
    aim = np.sqrt(np.append(steps, steps[-1]) * np.append(steps[0], steps))[:, None]
    miss = np.column_stack([smooth_noise(rng, len(points), 1.1) for _ in range(2)])
    varied[:, :2] += amount * (drift + aim * miss * [0.07, 0.085])
    return varied


def misread(route: Floats, rng: Generator) -> Floats:
    """The design as a forger sees it: other proportions, corners lost or added, and breaks to look at the model."""
    seen = vary(route, rng.uniform(1.9, 2.5), rng)
    changed = rng.random(len(seen)) < 0.08
    seen[changed, STOP] = 1 - seen[changed, STOP]
    on_baseline = np.flatnonzero(np.abs(route[:-2, Y]) < 0.15)
    seen[rng.permutation(on_baseline)[: rng.integers(1, 3)] + 1, LIFT] = 1
    return seen


def place(route: Floats, hand: Hand) -> Floats:
    """Slant, stretch and tilt the route as this hand does."""
    placed = route.copy()
    x, y = route[:, X] * hand.width + route[:, Y] * hand.slant, route[:, Y]
    placed[:, X] = x * np.cos(hand.rise) - y * np.sin(hand.rise)
    placed[:, Y] = x * np.sin(hand.rise) + y * np.cos(hand.rise)
    return placed

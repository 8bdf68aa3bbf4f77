"""The grain of a line: the small swellings and swerves that paper and pen leave once, and no hand repeats."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from paraph.geometry.paths import slope, smooth
from paraph.types import Floats, Ints
from paraph.verification.image.lines import Lines

# Smoothing along the line, in pixels.
_NOISE_BLUR, _HEADING_BLUR, _SWERVE_BLUR, _SWELL_BLUR, _LEVEL_BLUR = 1.0, 2.0, 2.5, 3.5, 5.0
_QUIETEST = 0.2  # Of the median power. Quieter stretches are amplified no further.


@dataclass(frozen=True, eq=False)
class Texture:
    """Columns lie a pixel apart along the paths. `grain` has rows for swelling and for swerving to the left.

    Each piece of the trace has a row in `spans`: the first column of its path, its own, and the last.
    `roughness` is the usual swelling, as a share of the ink.
    """

    position: Floats
    grain: Floats
    spans: Ints
    roughness: float

    @classmethod
    def of(cls, lines: Lines, middles: Ints) -> Self:
        bounds = lines.bounds
        position = smooth(lines.position, bounds, _NOISE_BLUR)
        heading = slope(smooth(position, bounds, _HEADING_BLUR), bounds) + 1e-9
        aside = _detail(_detail(position, bounds, _SWERVE_BLUR), bounds, _SWERVE_BLUR)
        swerve = (aside[0] * heading[1] - aside[1] * heading[0]) / np.hypot(*heading)
        grain = np.vstack([_detail(smooth(lines.ink[None], bounds, _NOISE_BLUR), bounds, _SWELL_BLUR), swerve])
        # Corners are far louder than the grain, and a writer does repeat those.
        power = np.abs(smooth(grain**2, bounds, _LEVEL_BLUR)) + _QUIETEST * np.median(grain**2, axis=1, keepdims=True)
        arc = np.cumsum(np.hypot(*slope(position, bounds)) + 1e-6)
        even = np.arange(int(arc[-1]) + 2)
        rows = np.array([np.interp(even, arc, row) for row in (*position, *grain / np.sqrt(power + 1e-12))], np.float32)
        path = np.searchsorted(bounds, middles, "right")
        spans = np.rint(arc[[bounds[path - 1], middles, bounds[path] - 1]].T).astype(np.int64)
        return cls(rows[:2], rows[2:], spans, float(np.median(np.abs(grain[0]))))


def _detail(values: Floats, bounds: Ints, blur: float) -> Floats:
    return np.asarray(values - smooth(values, bounds, blur))

"""Whether a pen signature stops early or starts late. Alignment stretches what is there, so the score may miss it."""

import numpy as np

from paraph.geometry.dtw import align
from paraph.types import Floats, PenSignature
from paraph.verification.pen.motion import Motion, motion_of

_PARTS = ((0, 0.82), (0, 0.68), (0.25, 1))  # From and to, as shares of the points.
_CLEARLY_BETTER = 0.9  # The cost of aligning with a part, over that with the whole.


def parts_of(reference: PenSignature, *, timed: bool) -> list[Floats]:
    return [motion_of(part_of(reference, *shares), timed=timed).features for shares in _PARTS]


def is_incomplete(probe: Motion, reference: Motion, parts: list[Floats]) -> bool:
    whole = align(probe.features, reference.features)[0]
    return any(align(probe.features, part)[0] < _CLEARLY_BETTER * whole for part in parts)


def part_of(pen: PenSignature, start: float, stop: float) -> PenSignature:
    first, last = int(start * len(pen.x)), max(int(stop * len(pen.x)), min(2, len(pen.x)))
    starts = np.unique(np.maximum(pen.starts[pen.starts < last] - first, 0))
    return PenSignature(starts=starts, **{name: values[first:last] for name, values in pen.channels.items()})

"""The native pen format: {"strokes": [{"x": [...], "y": [...], ...}]}."""

import numpy as np

from signatures.types import Floats, PenSignature


def plain(values: Floats) -> list[float]:
    """Whole numbers are written without a fraction."""
    whole = np.array_equal(values, np.rint(values)) and np.abs(values).max() < 2**53
    numbers: list[float] = (values.astype(np.int64) if whole else values).tolist()
    return numbers


def to_native(pen: PenSignature, synthetic: bool = False) -> dict[str, object]:
    channels = {name: plain(values) for name, values in pen.channels.items()}
    strokes = [{name: values[stroke] for name, values in channels.items()} for stroke in pen.strokes]
    return {"strokes": strokes, "synthetic": True} if synthetic else {"strokes": strokes}

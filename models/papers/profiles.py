"""OSVGAN's view of a pen signature: each channel as 200 standardised values."""

from collections.abc import Sequence

import numpy as np

from signatures.types import Floats, PenSignature

LENGTH = 200
CHANNELS = ("x", "y", "pressure")


def shared_channels(pens: Sequence[PenSignature]) -> list[str]:
    return [name for name in CHANNELS if all(name in pen.channels for pen in pens)]


def profile(values: Floats, window: float = 1.0) -> Floats:
    """The profile spans `window` times the signature's length, so it is cut short or ends in zeros."""
    standard = (values - values.mean()) / (values.std() or 1)
    return np.asarray(np.interp(_places(len(values)) * window, np.arange(len(values)), standard, right=0))


def to_profiles(pens: Sequence[PenSignature], channels: Sequence[str]) -> Floats:
    """Signatures x channels x 200, evenly spaced over the pen-down points."""
    return np.array([[profile(pen.channels[name]) for name in channels] for pen in pens], np.float32)


def from_profiles(profiles: Floats, channels: Sequence[str], model: PenSignature) -> PenSignature:
    """Profiles hold no clock, pen lifts or units, so these are taken from `model`."""
    places = _places(len(model.x))
    restored = {}
    for name, standard in zip(channels, profiles, strict=True):
        original = model.channels[name]
        values = original.mean() + original.std() * standard
        restored[name] = np.concatenate([_along(stroke, places, values) for stroke in model.strokes])
    pressure = None
    if model.pressure is not None and "pressure" in restored:
        pressure = restored["pressure"].clip(model.pressure.min(), model.pressure.max())
    return PenSignature(restored["x"], restored["y"], model.starts, t=model.t, pressure=pressure)


def _places(points: int) -> Floats:
    """Where a profile's values lie among the signature's points."""
    return np.linspace(0, points - 1, LENGTH)


def _along(stroke: slice, places: Floats, values: Floats) -> Floats:
    """Values between two strokes lie in the air, and would put a hook on each."""
    inside = (places >= stroke.start) & (places <= stroke.stop - 1)
    if not inside.any():
        inside[np.abs(places - stroke.start).argmin()] = True
    return np.asarray(np.interp(np.arange(stroke.start, stroke.stop), places[inside], values[inside]))

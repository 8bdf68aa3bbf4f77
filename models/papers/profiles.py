"""OSVGAN's view of a pen signature: each channel as 200 standardised values."""

from collections.abc import Sequence

import numpy as np

from signatures.types import Floats, PenSignature

LENGTH = 200
CHANNELS = ("x", "y", "pressure")


def shared_channels(pens: Sequence[PenSignature]) -> list[str]:
    return [name for name in CHANNELS if all(name in pen.channels for pen in pens)]


def to_profiles(pens: Sequence[PenSignature], channels: Sequence[str]) -> Floats:
    """Signatures x channels x 200, evenly spaced over the pen-down points."""
    return np.array([[_profile(pen.channels[name]) for name in channels] for pen in pens], np.float32)


def from_profiles(profiles: Floats, channels: Sequence[str], model: PenSignature) -> PenSignature:
    """Profiles hold no clock, pen lifts or units, so these are taken from `model`."""
    places = _places(len(model.x))
    restored = {}
    for name, profile in zip(channels, profiles, strict=True):
        original = model.channels[name]
        resampled = np.interp(places, np.arange(len(original)), original)
        values = resampled.mean() + resampled.std() * profile
        restored[name] = np.concatenate([_along(stroke, places, values) for stroke in model.strokes])
    pressure = None
    if model.pressure is not None and "pressure" in restored:
        pressure = restored["pressure"].clip(model.pressure.min(), model.pressure.max())
    return PenSignature(restored["x"], restored["y"], model.starts, t=model.t, pressure=pressure)


def _places(points: int) -> Floats:
    """Where a profile's values lie among the signature's points."""
    return np.linspace(0, points - 1, LENGTH)


def _profile(values: Floats) -> Floats:
    resampled = np.interp(_places(len(values)), np.arange(len(values)), values)
    return np.asarray((resampled - resampled.mean()) / (resampled.std() or 1))


def _along(stroke: slice, places: Floats, values: Floats) -> Floats:
    """Values between two strokes lie in the air, and would put a hook on each."""
    inside = (places >= stroke.start) & (places <= stroke.stop - 1)
    if not inside.any():
        inside[np.abs(places - stroke.start).argmin()] = True
    return np.interp(np.arange(stroke.start, stroke.stop), places[inside], values[inside])

"""OSVGAN's view of a pen signature: each channel as 200 standardised values."""

from collections.abc import Sequence

import numpy as np

from paraph.geometry.trajectory import Trajectory
from paraph.types import Floats, PenSignature

LENGTH = 200
CHANNELS = ("x", "y", "pressure")


def shared_channels(pens: Sequence[PenSignature]) -> list[str]:
    return [name for name in CHANNELS if all(name in pen.channels for pen in pens)]


def profile(pen: PenSignature, channel: str, window: float = 1.0) -> Floats:
    """The profile spans `window` times the signature's length, so it is cut short or ends in zeros."""
    values, trajectory = pen.channels[channel], Trajectory.by_point(pen)
    places = trajectory.even_times(LENGTH) * window
    [standard] = trajectory.at(places, (values - values.mean()) / (values.std() or 1))
    return np.where(places <= trajectory.times[-1], standard, 0)


def to_profiles(pens: Sequence[PenSignature], channels: Sequence[str]) -> Floats:
    """Signatures x channels x 200, evenly spaced over the pen-down points."""
    return np.array([[profile(pen, name) for name in channels] for pen in pens], np.float32)


def from_profiles(profiles: Floats, channels: Sequence[str], model: PenSignature) -> PenSignature:
    """Profiles hold no clock, pen lifts or units, so these are taken from `model`."""
    places = Trajectory.by_point(model).even_times(LENGTH)
    restored = {}
    for name, standard in zip(channels, profiles, strict=True):
        original = model.channels[name]
        values = original.mean() + original.std() * standard
        restored[name] = np.concatenate([_along(stroke, places, values) for stroke in model.strokes])
    pressure = None
    if model.pressure is not None and "pressure" in restored:
        pressure = restored["pressure"].clip(model.pressure.min(), model.pressure.max())
    return PenSignature(restored["x"], restored["y"], model.starts, t=model.t, pressure=pressure)


def _along(stroke: slice, places: Floats, values: Floats) -> Floats:
    """Values between two strokes lie in the air, and would put a hook on each."""
    inside = (places >= stroke.start) & (places <= stroke.stop - 1)
    if not inside.any():
        inside[np.abs(places - stroke.start).argmin()] = True
    return np.asarray(np.interp(np.arange(stroke.start, stroke.stop), places[inside], values[inside]))

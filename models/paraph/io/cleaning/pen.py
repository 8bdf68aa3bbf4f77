"""From a device's recording to the points that were written."""

from dataclasses import dataclass, replace

import numpy as np

from paraph.errors import SignatureError
from paraph.geometry import clock
from paraph.io.cleaning.outlying import Flags, outlying
from paraph.io.cleaning.separators import separators
from paraph.io.cleaning.time_units import milliseconds
from paraph.io.options import ReadOptions, TimeUnit
from paraph.limits import MAX_POINTS, MAX_STROKES, require_at_most
from paraph.types import Floats, Ints, PenSignature

_LARGEST_TIME, _LARGEST_VALUE = 1e19, 1e12
_FEW_POINTS = 20  # too few to tell the writing from the rest
_HOVER_RUN = 3  # fewer points with no pressure are the landing or lift of a marked stroke
_LIFT_STEPS, _LIFT_MS = 3.5, 50  # a pause this long is a lift, where nothing else marks strokes


@dataclass(frozen=True)
class Recording:
    """What a pen reader found. `channels` are named as in PenSignature.

    `stroke` changes wherever a stroke starts, and is None if the file does not mark strokes. `down` is False for
    hover points, and is None if only pressure can tell.
    """

    format: str
    channels: dict[str, Floats]
    stroke: Ints | None = None
    down: Flags | None = None
    y_up: bool = False
    time_unit: TimeUnit | None = None
    synthetic: bool = False


def stroke_numbers(lengths: list[int]) -> Ints:
    require_at_most(sum(lengths), MAX_POINTS, "points")
    return np.repeat(np.arange(len(lengths)), lengths)


def clean_pen(recording: Recording, options: ReadOptions) -> tuple[PenSignature, list[str]]:
    recording = _split_at_separators(replace(recording, channels=_checked(recording.channels)))
    channels, warnings = recording.channels, list[str]()
    if "t" in channels:
        t = milliseconds(channels.pop("t"), options.time_unit or recording.time_unit, warnings)
        channels |= {} if t is None else {"t": t}
    down = _touching(channels, recording.stroke) if recording.down is None else recording.down
    if not down.any():
        raise SignatureError("blank", "The pen never touches the surface: every point is a hover point.")
    stroke = recording.stroke if recording.stroke is not None else _split_at_pauses(channels, down)
    begins = np.append(True, (np.diff(stroke) != 0) | ~down[:-1])
    kept = np.flatnonzero(down)
    stroke = np.cumsum(begins[kept])
    require_at_most(int(stroke[-1]), MAX_STROKES, "strokes")

    stray = _stray(channels["x"][kept], channels["y"][kept], stroke)
    if stray.any():
        warnings.append("Stray touches far from the signature were left out.")
        kept, stroke = kept[~stray], stroke[~stray]
    channels = {name: values[kept] for name, values in channels.items()}
    starts = _starts(stroke)

    if recording.y_up if options.y_up is None else options.y_up:
        channels["y"] = channels["y"].min() + channels["y"].max() - channels["y"]
    if "pressure" in channels and len(np.unique(channels["pressure"][channels["pressure"] > 0])) < 2:
        del channels["pressure"]
        warnings.append("The pressure is constant, as from a mouse or finger, so it is not used.")
    if "t" in channels:
        channels["t"], restarted = clock.never_decreasing(channels["t"], starts)
        if restarted:
            warnings.append("The clock restarts within the signature, so the pauses there are unknown.")
    if not clock.ticks(channels.get("t"), starts):
        channels.pop("t", None)
        warnings.append("The file has no usable timestamps, so only the shape can be compared.")
    return PenSignature(starts=starts, **channels), warnings


def _checked(channels: dict[str, Floats]) -> dict[str, Floats]:
    if not len(channels["x"]):
        raise SignatureError("blank", "The file has no points. The pad was empty when it was saved.")
    require_at_most(len(channels["x"]), MAX_POINTS, "points")
    for name, values in channels.items():
        usable = np.abs(values) < (_LARGEST_TIME if name == "t" else _LARGEST_VALUE)
        if not usable.all():
            message = f"The {name} of point {usable.argmin() + 1} is missing, infinite or absurdly large."
            raise SignatureError("invalid_pen_data", message)
    return {name: values.astype(np.float64) for name, values in channels.items()}


def _split_at_separators(recording: Recording) -> Recording:
    marks = separators(recording.channels["x"], recording.channels["y"])
    if not marks.any():
        return recording
    stroke = (np.cumsum(marks) + (0 if recording.stroke is None else recording.stroke))[~marks]
    return replace(
        recording,
        channels={name: values[~marks] for name, values in recording.channels.items()},
        stroke=None if recording.stroke is None and stroke[0] == stroke[-1] else stroke,
        down=None if recording.down is None else recording.down[~marks],
    )


def _starts(stroke: Ints) -> Ints:
    return np.flatnonzero(np.append(True, np.diff(stroke) != 0))


def _touching(channels: dict[str, Floats], stroke: Ints | None) -> Flags:
    pressed = channels.get("pressure", np.ones(len(channels["x"]))) > 0
    if pressed.all() or not pressed.any():
        return np.ones_like(pressed)
    if stroke is None:
        return pressed
    run = np.cumsum(np.append(False, (pressed[1:] != pressed[:-1]) | (np.diff(stroke) != 0)))
    return np.asarray(pressed | (np.bincount(run)[run] < _HOVER_RUN))


def _split_at_pauses(channels: dict[str, Floats], down: Flags) -> Ints:
    if "t" not in channels or len(down) < 2:
        return np.zeros(len(down), np.int64)
    steps = np.diff(channels["t"])
    usual = np.median(steps[steps > 0]) if (steps > 0).any() else 0
    return np.cumsum(np.append(False, steps > max(_LIFT_STEPS * usual, _LIFT_MS)))


def _stray(x: Floats, y: Floats, stroke: Ints) -> Flags:
    """A palm shows as a speck of a stroke, or as one point that leaps out of a stroke, far from the writing."""
    leaps = np.zeros(len(x), bool)
    if len(x) < _FEW_POINTS:
        return leaps
    points = np.column_stack([x, y])
    low, high = np.quantile(points, [0.05, 0.95], axis=0)
    steps = np.hypot(np.diff(x), np.diff(y)) * (np.diff(stroke) == 0)
    far = max(float(np.hypot(*(high - low))) / 2, 10 * float(np.quantile(steps, 0.9)))
    leaps[1:-1] = (np.minimum(steps[:-1], steps[1:]) > far) & (np.hypot(*(points[2:] - points[:-2]).T) < far / 4)

    starts = _starts(stroke)
    lows, highs = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)
    lengths = np.add.reduceat(np.append(steps * ~(leaps[1:] | leaps[:-1]), 0), starts)
    scraps = outlying(lows, highs, lengths, np.where(lengths < lengths.sum() / 100, 0.4, 1.2))
    return np.asarray(leaps | np.repeat(scraps, np.diff(starts, append=len(x))))

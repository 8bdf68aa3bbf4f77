"""Sampling a changed movement the way that the reference's device would."""

import numpy as np

from paraph.limits import MAX_POINTS
from paraph.synthesis.pen.device import Device
from paraph.synthesis.pen.track import Track
from paraph.types import Floats, Ints, PenSignature

_SLOW_JITTER, _RESTORED_JITTER = 0.45, 1.1
_JITTER_FADE = 0.95  # the share of the replayed jitter's variance that is gone at the reference's own pace
_STEADY_SAMPLES = 2  # next to a landing or lift-off, where no jitter is replayed
_REPLAYED_SHARE = 0.6  # of a stroke, from each end, before its middle half repeats
_RAMP_MS = 35


def record(track: Track, reference: Track, device: Device, rng: np.random.Generator) -> PenSignature:
    first, last = track.strokes.T
    spans = track.times[last] - track.times[first]
    counts = np.rint(spans / device.period).astype(int) + 1
    # A slow forgery of a very long signature must still be readable.
    counts = np.maximum(1, counts * min(1, (MAX_POINTS - len(counts)) / counts.sum())).astype(int)
    starts = np.cumsum(counts) - counts
    stroke = np.repeat(np.arange(len(counts)), counts)
    number = np.arange(counts.sum()) - starts[stroke]

    ticks = np.cumsum(np.resize(np.roll(device.intervals, rng.integers(len(device.intervals))), counts.sum()))
    elapsed = ticks - ticks[starts][stroke]
    lengths = elapsed[starts + counts - 1]
    flights = np.maximum(track.times[first[1:]] - track.times[last[:-1]], device.period)
    t = elapsed + np.append(0, np.cumsum(lengths[:-1] + flights))[stroke]
    # A landing or lift-off takes one sample whatever the tempo, so a slow pen covers only a part of that step.
    edge = ((counts > 4) & (last - first > 3)).astype(int)
    ends = np.array([starts, starts + edge, starts + counts - 1 - edge, starts + counts - 1]).T.ravel()
    landed, leaving = track.times[first + edge], track.times[last - edge]
    begun = np.maximum(track.times[first], landed - device.period)
    over = np.minimum(track.times[last], leaving + device.period)
    when = np.interp(ticks, ticks[ends], np.column_stack([begun, landed, leaving, over]).ravel())
    places = np.interp(when, track.times, np.arange(len(track.times)))

    # Jitter belongs to the device's own time, so it is replayed from each end and not stretched.
    nodes, remaining = (last - first)[stroke], counts[stroke] - 1 - number
    inward = np.minimum(number, remaining)
    folded = np.where(inward < nodes * _REPLAYED_SHARE, inward, nodes // 4 + inward % (nodes // 2 + 1))
    replayed = np.where(number <= remaining, first[stroke] + folded, last[stroke] - folded)
    pace = np.minimum(1, device.period / track.durations[np.minimum(places.astype(int), last[stroke] - 1)])

    replay_gain = _SLOW_JITTER * np.sqrt(pace - _JITTER_FADE * pace**3) * (inward > _STEADY_SAMPLES)
    jitter = track.jitter[replayed] * replay_gain[:, None]
    # Interpolating between two samples averages their jitter away, so the nearer one's is put back.
    nearest = np.rint(places).astype(int)
    lost = track.jitter[nearest] - _cubic(track.jitter, places, first[stroke], last[stroke])
    jitter += _RESTORED_JITTER * lost * pace[:, None] ** 2
    x, y = (_cubic(track.points, places, first[stroke], last[stroke]) + jitter).T
    # Wherever a stroke now begins and ends, the pen lands and leaves as it did on the reference's stroke there.
    own_first, own_last = reference.strokes[np.searchsorted(reference.strokes[:, 1], nearest)].T
    ramp = np.clip(np.where(number <= remaining, own_first + inward, own_last - inward), own_first, own_last)
    on_ramp = np.exp(-((inward * device.period / _RAMP_MS) ** 2))
    touch = on_ramp * track.touch[ramp] + (1 - on_ramp) * np.interp(when, track.times, track.touch)
    pressure = np.interp(when, track.times, track.press) * touch
    azimuth, altitude = track.angles[nearest].T
    channels = {"x": x, "y": y, "t": t, "pressure": pressure, "azimuth": azimuth, "altitude": altitude}
    return device.report(channels, starts.tolist())


def _cubic(points: Floats, places: Floats, first: Ints, last: Ints) -> Floats:
    """Catmull-Rom interpolation that never looks past its own stroke."""
    below = np.clip(places.astype(int), first, last - 1)
    t = (places - below)[:, None]
    here, there = points[below], points[below + 1]
    before = np.where((below > first)[:, None], points[below - 1], 2 * here - there)
    after = np.where((below + 1 < last)[:, None], points[np.minimum(below + 2, last)], 2 * there - here)
    bend = 2 * before - 5 * here + 4 * there - after + t * (3 * (here - there) + after - before)
    return np.asarray(here + t / 2 * (there - before + t * bend))

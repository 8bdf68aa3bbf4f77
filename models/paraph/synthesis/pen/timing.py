"""When the pen moves and when it touches: the writer's range of speeds, a forger's labour, lifts and joins."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from paraph.jit import compiled
from paraph.synthesis.pen.hands import PenVariation
from paraph.synthesis.pen.track import Track, blur, log_speeds, step_lengths
from paraph.synthesis.source import Attempt
from paraph.types import Floats

# A forger's log slowness: its median and scatter for a writer of the usual speed (in sizes a second), and the power
# of the writer's speed by which it grows.
_SLOWER, _SLOWER_SCATTER, _USUAL_SPEED, _HASTE = 0.36, 0.6, 8.0, 2.0
_CARE_WITHOUT_SKILL = 0.5  # the slowness is multiplied by this plus the skill
_SLOWEST = 2.0
_FLIGHT_SLOWNESS_GAIN, _SLOWER_IN_FLIGHT = 1.2, 0.25
_HALTING, _HALT_MS, _DAWDLING = 0.15, 90, 0.3
_LONGEST_BEAT_MS = 900
_PACE_MS = 15  # of smoothing
_DAWDLING_PACE_FLOOR = 0.15  # of the mean pace
_STOPS, _STOPPED = 6, 0.14  # hesitations, and the share of time that they add, for each unit of slowness
_STOP_PACE_FLOOR, _STOP_PREFERENCE = 0.1, 3  # a stop's chance falls with this power of the pace
_TREMOR, _TREMOR_MS = 0.004, 40

# Restoring the range of speeds: the largest correction, as a log ratio, and its smoothing.
_MOST_CORRECTION, _CORRECTION_MS = 1, 6

_BRIEF_FLIGHT_MS, _LIFT_MS = 70, 30
_STROKE_OVER_TRIM = 5  # a stroke is at least this many times as long as what either end loses
_FEWEST_LIFT_NODES = 2
_LIFT_CLEARANCE = 3  # from a stroke's ends, in lifts' lengths
_LIFT_PACE_FLOOR, _LIFT_PREFERENCE = 0.2, 3  # a lift's chance falls with this power of pressure times pace

_KNOT_SPREAD = 1.445  # gives the spline unit variance


def wander(times: Floats, milliseconds: float, columns: int, rng: np.random.Generator) -> Floats:
    """Smooth noise of unit variance over time: a cubic B-spline through random knots."""
    places = times / milliseconds + rng.random()
    return _spline(places, rng.normal(0, _KNOT_SPREAD, (int(places[-1]) + 4, columns)))


def in_character(track: Track, reference: Track) -> Track:
    """Independent changes to shape and tempo spread the speeds out. This restores the reference's range."""
    down = np.flatnonzero(reference.down)
    new = log_speeds(track, reference)
    order, excess = np.argsort(new), np.zeros(len(track.down))
    excess[down[order]] = new[order] - reference.speed_range
    excess[down] -= np.median(excess[down])
    correction = blur(excess.clip(-_MOST_CORRECTION, _MOST_CORRECTION), reference, _CORRECTION_MS)
    corrected = (track.durations * np.exp(correction))[down]
    durations = track.durations.copy()
    durations[down] = corrected * durations[down].sum() / corrected.sum()
    return replace(track, durations=durations)


def laboured(track: Track, size: float, skill: float, rng: np.random.Generator) -> Track:
    """A forger draws rather than writes: slowly, in halting pushes, stopping at the turns. Care takes longer."""
    lengths = step_lengths(track.points)
    speed = 1000 * lengths[track.down].sum() / size / track.durations[track.down].sum()
    personal = rng.lognormal(0, _SLOWER_SCATTER)
    slower = min(_SLOWEST, (_CARE_WITHOUT_SKILL + skill) * _SLOWER * (speed / _USUAL_SPEED) ** _HASTE * personal)
    in_flight = _FLIGHT_SLOWNESS_GAIN * slower + _SLOWER_IN_FLIGHT
    durations = track.durations * np.exp(np.where(track.down, slower, in_flight))
    pace = blur(lengths, track, _PACE_MS) / (lengths[track.down].mean() + 1e-12)
    beat = np.cumsum(np.minimum(durations, _LONGEST_BEAT_MS))
    halting = np.exp(_HALTING * slower * wander(beat, _HALT_MS, 1, rng)[:, 0])
    uneven = halting * (pace + _DAWDLING_PACE_FLOOR) ** (-_DAWDLING * slower**2)
    tremor = _TREMOR * np.sqrt(slower) * size * wander(beat, _TREMOR_MS, 2, rng)
    durations *= uneven / uneven.mean()
    chances = np.cumsum(track.down / (pace + _STOP_PACE_FLOOR) ** _STOP_PREFERENCE)
    stops = np.searchsorted(chances, chances[-1] * rng.random(1 + rng.poisson(_STOPS * slower)))
    stopped = _STOPPED * slower * durations[track.down].sum()
    np.add.at(durations, stops, stopped * rng.dirichlet(np.ones(len(stops))))
    return replace(track, points=track.points + tremor, durations=durations)


def touches(track: Track, period: float, hand: PenVariation, attempt: Attempt) -> NDArray[np.bool_]:
    """Where the pen is down, after late landings, early lift-offs, joined strokes and extra lifts."""
    down, (first, last), rng = track.down.copy(), track.strokes.T, attempt.rng
    trims = np.maximum(rng.normal(0, attempt.amount * hand.tails / period, (2, len(first))), 0)
    late, early = np.minimum(trims, (last - first) // _STROKE_OVER_TRIM).round().astype(int)
    for stroke in range(len(first)):
        down[first[stroke] : first[stroke] + late[stroke]] = False
        down[last[stroke] - early[stroke] : last[stroke]] = False
    brief = track.times[first[1:]] - track.times[last[:-1]] < _BRIEF_FLIGHT_MS
    for flight in np.flatnonzero(brief & (rng.random(len(brief)) < attempt.amount * hand.join_share)):
        down[last[flight] - early[flight] : first[flight + 1] + late[flight + 1]] = True
    # The pen leaves the paper where it was already light and slow, and well inside a stroke.
    span = max(_FEWEST_LIFT_NODES, round(_LIFT_MS / period))
    clearance = _LIFT_CLEARANCE * span
    for _ in range(rng.poisson(attempt.amount * hand.lifts)):
        inside = np.convolve(np.pad(~down, clearance, constant_values=True), np.ones(2 * clearance + 1), "valid") == 0
        moved = np.hypot(*(np.roll(track.points, -span, axis=0) - track.points).T)
        firmness = track.press * (moved + _LIFT_PACE_FLOOR * moved.mean() + 1e-9)
        chances = np.cumsum(inside / firmness**_LIFT_PREFERENCE)
        if inside.any():
            node = np.searchsorted(chances, chances[-1] * rng.random())
            down[node : node + span] = False
    return down


@compiled
def _spline(places: Floats, knots: Floats) -> Floats:
    values = np.empty((len(places), knots.shape[1]))
    for i, place in enumerate(places):
        below = int(place)
        t = place - below
        for column in range(knots.shape[1]):
            a, b, c, d = knots[below : below + 4, column]
            values[i, column] = (a + 4 * b + c) / 6 + t * (
                (c - a) / 2 + t * ((a + c) / 2 - b + t * ((d - a) / 6 + (b - c) / 2))
            )
    return values

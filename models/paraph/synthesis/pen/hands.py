"""How much each kind of hand changes a pen signature. Lengths are in letters, and the rest are log ratios."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PenVariation:
    """Standard deviations, except for the last four."""

    size: float
    stroke_place: float
    drift: float
    stroke_shape: float
    loops: float  # by which curves swell, shrink and lean
    loop_habit: float  # the same, shared by the whole signature
    tails: float  # milliseconds
    tempo: float  # of the whole signature
    phrasing: float  # of its parts
    rhythm: float  # from stroke to stroke
    flights: float
    press: float
    press_level: float
    grip: float  # in units of the range of the pen's angles
    lighter: float
    own_press: float  # the share of the writer's pressure pattern that survives
    lifts: float  # expected number
    join_share: float  # of the briefest flights


WRITER = PenVariation(
    size=0.09,
    stroke_place=0.05,
    drift=0.07,
    stroke_shape=0.022,
    loops=0.24,
    loop_habit=0.05,
    tails=6,
    tempo=0.1,
    phrasing=0.1,
    rhythm=0.15,
    flights=0.1,
    press=0.07,
    press_level=0,
    grip=0.1,
    lighter=0,
    own_press=1,
    lifts=0.05,
    join_share=0.1,
)

FORGER = PenVariation(
    size=0.17,
    stroke_place=0.08,
    drift=0.06,
    stroke_shape=0.02,
    loops=0.08,
    loop_habit=0.12,
    tails=10,
    tempo=0,
    phrasing=0,
    rhythm=0.03,
    flights=0.6,
    press=0.32,
    press_level=0.28,
    grip=0.4,
    lighter=0.2,
    own_press=0,
    lifts=0.35,
    join_share=0.15,
)

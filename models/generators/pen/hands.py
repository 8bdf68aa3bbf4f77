"""How much each kind of hand changes a pen signature. Lengths are in letters, and the rest are log ratios."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Hand:
    """Standard deviations, except for the last four."""

    size: float
    stroke_place: float
    drift: float
    stroke_shape: float
    loops: float  # by which curves swell, shrink and lean
    loop_habit: float  # the same, shared by the whole signature
    tails: float  # milliseconds
    rhythm: float
    flights: float
    press: float
    press_level: float
    grip: float  # in units of the range of the pen's angles
    lighter: float
    own_press: float  # the share of the writer's pressure pattern that survives
    lifts: float  # expected number
    join_share: float  # of the briefest flights


WRITER = Hand(
    size=0.09,
    stroke_place=0.09,
    drift=0.07,
    stroke_shape=0.028,
    loops=0.2,
    loop_habit=0.05,
    tails=15,
    rhythm=0.1,
    flights=0.4,
    press=0.06,
    press_level=0,
    grip=0.1,
    lighter=0,
    own_press=1,
    lifts=0.15,
    join_share=0.25,
)

FORGER = Hand(
    size=0.17,
    stroke_place=0.08,
    drift=0.06,
    stroke_shape=0.02,
    loops=0.18,
    loop_habit=0.15,
    tails=20,
    rhythm=0.1,
    flights=0.6,
    press=0.22,
    press_level=0.28,
    grip=0.4,
    lighter=0.2,
    own_press=0.2,
    lifts=0.5,
    join_share=0.4,
)

"""How much each kind of hand changes a signature image. Lengths are in letters, and the rest are log ratios."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Hand:
    """Standard deviations, except for the last five."""

    size: float
    stroke_place: float
    stroke_shape: float
    loops: float  # by which curves swell, shrink and lean
    loop_habit: float  # the same, shared by the whole signature
    tails: float
    tremor: float
    darkness: float
    width: float  # the line's response to pressure
    larger: float
    common_boldness: float  # the share of the way that the size goes towards the usual one for this pen
    crisper: float  # darker and finer
    blunt_share: float
    lifts: float  # expected number


WRITER = Hand(
    size=0.07,
    stroke_place=0.07,
    stroke_shape=0.03,
    loops=0.15,
    loop_habit=0.02,
    tails=0.25,
    tremor=0,
    darkness=0.04,
    width=0.04,
    larger=0,
    common_boldness=0,
    crisper=0,
    blunt_share=0,
    lifts=0.5,
)

FORGER = Hand(
    size=0.06,
    stroke_place=0.02,
    stroke_shape=0.01,
    loops=0.04,
    loop_habit=0.2,
    tails=0.3,
    tremor=0.004,
    darkness=0.05,
    width=0.06,
    larger=0.19,
    common_boldness=0.4,
    crisper=0.05,
    blunt_share=0.5,
    lifts=1.5,
)

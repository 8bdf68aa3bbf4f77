"""How much each kind of hand changes a signature image's strokes. Lengths are in letters."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Hand:
    """Standard deviations, except for the last four."""

    layout: float  # in units of the writer's own
    size: float
    stroke_place: float
    stroke_shape: float
    loops: float  # share by which curves swell, shrink and lean
    loop_habit: float  # the same, shared by the whole signature
    tails: float
    tremor: float
    darkness: float
    width: float
    darker: float
    evenness: float
    blunt_share: float
    lifts: float  # expected number


WRITER = Hand(
    layout=1,
    size=0.07,
    stroke_place=0.07,
    stroke_shape=0.03,
    loops=0.15,
    loop_habit=0.05,
    tails=0.25,
    tremor=0,
    darkness=0.04,
    width=0.04,
    darker=0,
    evenness=0,
    blunt_share=0,
    lifts=0.5,
)

FORGER = Hand(
    layout=1.35,
    size=0.17,
    stroke_place=0.09,
    stroke_shape=0.04,
    loops=0.18,
    loop_habit=0.2,
    tails=0.35,
    tremor=0.006,
    darkness=0.05,
    width=0.06,
    darker=0.04,
    evenness=0.5,
    blunt_share=0.5,
    lifts=1.5,
)

"""How much each kind of hand changes a signature image. Lengths are in letters, and the rest are log ratios."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ImageVariation:
    """Standard deviations, except for the last seven."""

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
    contrast: float  # the power by which the reference's light parts get lighter, and its heavy parts heavier
    darker: float
    finer: float
    blunt_share: float
    lifts: float  # expected number


WRITER = ImageVariation(
    size=0.05,
    stroke_place=0.135,
    stroke_shape=0.03,
    loops=0.08,
    loop_habit=0.02,
    tails=0.18,
    tremor=0,
    darkness=0.04,
    width=0.04,
    larger=0,
    common_boldness=0,
    contrast=0.07,
    darker=0,
    finer=0,
    blunt_share=0,
    lifts=0.5,
)

FORGER = ImageVariation(
    size=0.08,
    stroke_place=0.02,
    stroke_shape=0.02,
    loops=0.04,
    loop_habit=0.06,
    tails=0.4,
    tremor=0.002,
    darkness=0.02,
    width=0.015,
    larger=0.06,
    common_boldness=0.4,
    contrast=0.22,
    darker=0.04,
    finer=0.07,
    blunt_share=0.5,
    lifts=1.5,
)

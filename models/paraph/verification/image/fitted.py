"""What the image verifier takes from real signatures, as `parameters/image_verifier.json` holds it."""

from functools import cache
from typing import Any, NamedTuple, Self

from paraph import parameters
from paraph.verification.image.measures import Distances
from paraph.verification.image.tracing import LineTraits

NAME = "image_verifier"


class Population(NamedTuple):
    """Statistics of genuine signatures."""

    typical: Distances  # The median, from a single reference.
    excess: Distances  # 1 in 20 lies this much further out.
    steadiest: Distances  # Only 1 writer in 100 has references that agree better.
    traits: LineTraits  # The median writer's.
    trait_spread: LineTraits  # The deviation within a writer.


class Weights(NamedTuple):
    """Of the logistic model."""

    # Against the probe, for each of its distances.
    shape: float = 0
    cover: float = 0
    edges: float = 0
    bend: float = 0
    ink: float = 0
    ink_gap: float = 0
    swell: float = 0
    lean: float = 0
    # For the probe, as it has more of a trait than the references. Forgers wobble, round off and spread out.
    more_wobble: float = 0
    more_grain: float = 0
    more_pooling: float = 0
    more_density: float = 0
    same_wobble: float = 0
    # The tolerance that the references' own traits predict: a fast, flat hand varies more than a careful one.
    grain: float = 0
    curvature: float = 0
    contrast: float = 0
    density: float = 0
    # As references are added, how far their measured spread takes over from that prediction.
    spread_trust: float = 0
    prediction_fade: float = 0
    gain: float = 0
    bias: float = 0
    bias_known: float = 0
    bias_many: float = 0


class ImageParameters(NamedTuple):
    """`shape_weights` are for pen signatures that were drawn as images, whose ink is no evidence."""

    population: Population
    weights: Weights
    shape_weights: Weights

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        kinds = Population.__annotations__
        population = Population(**{name: kinds[name](**values) for name, values in stored["population"].items()})
        return cls(population, Weights(**stored["weights"]), Weights(**stored["shape_weights"]))

    def to_json(self) -> dict[str, Any]:
        population = {name: values._asdict() for name, values in self.population._asdict().items()}
        weights = {"weights": self.weights._asdict(), "shape_weights": self.shape_weights._asdict()}
        return {"population": population} | weights


@cache
def shipped() -> ImageParameters:
    return ImageParameters.from_json(parameters.load(NAME))

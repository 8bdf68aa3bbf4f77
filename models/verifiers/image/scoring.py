"""From the evidence to the log-odds of genuine against skilled forgery."""

from typing import NamedTuple

import numpy as np

from models.verifiers.image.evidence import Evidence
from models.verifiers.image.measures import Distances
from models.verifiers.image.tracing import Traits
from signatures.types import Floats


class Weights(NamedTuple):
    """`python -m benchmarks.fit_image_verifier` prints these."""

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


WEIGHTS = Weights(
    shape=2.6,
    cover=2.01,
    edges=1.32,
    bend=0.37,
    ink=1.95,
    ink_gap=1.48,
    swell=3.06,
    lean=1.68,
    more_wobble=-1.19,
    more_grain=1.11,
    more_pooling=-0.4,
    more_density=0.39,
    same_wobble=0.94,
    grain=1.67,
    curvature=-1.91,
    contrast=1.7,
    density=1.37,
    spread_trust=0.67,
    prediction_fade=0.74,
    gain=0.79,
    bias=-7.22,
    bias_known=-1.92,
    bias_many=1.64,
)
SHAPE_WEIGHTS = Weights(
    shape=3.35,
    cover=4.27,
    bend=-0.09,
    curvature=0.32,
    density=2.87,
    spread_trust=0.82,
    prediction_fade=0.51,
    gain=1.72,
    bias=-3.83,
    bias_known=-3.31,
    bias_many=2.16,
)

_MOST_FITTED = 12
_WIDEST_PREDICTION = 2.0
# Strangers and slow tracings are seldom near the threshold in the corpora, so a fit leaves them little margin.
# Proportions or a wobble that far out count against a probe without limit.
_STRANGE_FROM, _STRANGENESS = 3.0, 0.75
_UNRELATED_FROM, _UNRELATEDNESS = -0.3, 40.0  # The same for `cover`, whatever the writer's tolerance.


def log_odds(evidence: Evidence, weights: Weights) -> Floats:
    """For one probe or for rows of them."""
    known = 1 - 1 / evidence.references
    by_distance = np.array(weights[: len(Distances._fields)])
    departure, traits = Traits(*evidence.departure.T), Traits(*evidence.traits.T)
    habits = (
        weights.more_wobble * np.tanh(departure.wobble / 2)
        + weights.more_grain * np.tanh(departure.grain / 2)
        + weights.more_pooling * np.tanh(departure.pooling / 2)
        + weights.more_density * np.tanh(departure.density / 2)
        + weights.same_wobble * np.exp(-(departure.wobble**2) / 4.5)
    )
    # Each trait counts from its typical value.
    predicted = np.clip(
        weights.grain * (traits.grain + 3.25)
        + weights.curvature * (traits.curvature + 1.8)
        + weights.contrast * (traits.contrast + 1.3)
        + weights.density * (traits.density + 0.65),
        -_WIDEST_PREDICTION,
        _WIDEST_PREDICTION,
    )
    extremes = np.array([abs(departure.aspect), abs(departure.length), departure.wobble])
    strange = np.maximum(extremes - _STRANGE_FROM, 0).sum(axis=0)
    measured = evidence.usual @ by_distance
    tolerance = (1 - weights.prediction_fade * known) * predicted + weights.spread_trust * known * measured
    many = np.log(np.minimum(evidence.references, _MOST_FITTED))
    bias = weights.bias + weights.bias_known * known + weights.bias_many * many
    unrelated = np.maximum(Distances(*evidence.distances.T).cover - _UNRELATED_FROM, 0)
    # A tracing can be closer in one respect than the writer's own signatures. That must not outweigh the rest.
    distances = np.maximum(evidence.distances, evidence.usual_range()[0])
    likeness = tolerance + habits - distances @ by_distance
    return np.asarray(
        (1 + weights.gain * known) * likeness + bias - _STRANGENESS * strange - _UNRELATEDNESS * unrelated
    )

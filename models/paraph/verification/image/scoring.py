"""From the evidence to the log-odds of genuine against skilled forgery."""

import numpy as np

from paraph.types import Floats
from paraph.verification.image.evidence import ImageEvidence
from paraph.verification.image.fitted import Population, Weights
from paraph.verification.image.measures import Distances
from paraph.verification.image.tracing import LineTraits

_MOST_FITTED = 12
_WIDEST_PREDICTION = 2.0
# In the writer's deviations: where more of a trait stops counting, and how near a wobble is the same.
_HABIT_SATURATION, _SAME_WOBBLE_REACH = 2, 1.5
# Strangers and slow tracings are seldom near the threshold in the corpora, so a fit leaves them little margin.
# Proportions or a wobble that far out count against a probe without limit.
_STRANGE_FROM, _STRANGENESS = 3.0, 0.75
_UNRELATED_FROM, _UNRELATEDNESS = -0.3, 40.0  # The same for `cover`, whatever the writer's tolerance.


def log_odds(evidence: ImageEvidence, population: Population, weights: Weights) -> Floats:
    """For one probe or for rows of them."""
    known = 1 - 1 / evidence.references
    by_distance = np.array(weights[: len(Distances._fields)])
    departure, traits = (
        LineTraits(*evidence.departure(population).T),
        LineTraits(*(evidence.traits - population.traits).T),
    )
    habits = (
        weights.more_wobble * np.tanh(departure.wobble / _HABIT_SATURATION)
        + weights.more_grain * np.tanh(departure.grain / _HABIT_SATURATION)
        + weights.more_pooling * np.tanh(departure.pooling / _HABIT_SATURATION)
        + weights.more_density * np.tanh(departure.density / _HABIT_SATURATION)
        + weights.same_wobble * np.exp(-(departure.wobble**2) / (2 * _SAME_WOBBLE_REACH**2))
    )
    predicted = np.clip(
        weights.grain * traits.grain
        + weights.curvature * traits.curvature
        + weights.contrast * traits.contrast
        + weights.density * traits.density,
        -_WIDEST_PREDICTION,
        _WIDEST_PREDICTION,
    )
    extremes = np.array([abs(departure.aspect), abs(departure.length), departure.wobble])
    strange = np.maximum(extremes - _STRANGE_FROM, 0).sum(axis=0)
    measured = evidence.usual(population) @ by_distance
    tolerance = (1 - weights.prediction_fade * known) * predicted + weights.spread_trust * known * measured
    many = np.log(np.minimum(evidence.references, _MOST_FITTED))
    bias = weights.bias + weights.bias_known * known + weights.bias_many * many
    unrelated = np.maximum(Distances(*evidence.distances.T).cover - _UNRELATED_FROM, 0)
    # A tracing can be closer in one respect than the writer's own signatures. That must not outweigh the rest.
    distances = np.maximum(evidence.distances, evidence.usual_range(population)[0])
    likeness = tolerance + habits - distances @ by_distance
    return np.asarray(
        (1 + weights.gain * known) * likeness + bias - _STRANGENESS * strange - _UNRELATEDNESS * unrelated
    )

"""The evidence in words."""

import math

import numpy as np

from paraph.protocols import Difference
from paraph.verification.image.evidence import Finding
from paraph.verification.image.fitted import Population
from paraph.verification.image.measures import Distances
from paraph.verification.image.tracing import LineTraits

_DEVIATIONS = 2.1  # About 1 genuine signature in 20 departs further.
_SPARSE_PART = 0.02  # A share of the line. It keeps a nearly empty third from being named the worst.


def differences(finding: Finding, population: Population, *, with_ink: bool) -> list[Difference]:
    """Every aspect that was compared, the largest difference first."""
    evidence, measurement = finding.evidence, finding.measurement
    change, departure = (
        LineTraits(*evidence.change.tolist()),
        LineTraits(*(evidence.departure(population) / _DEVIATIONS).tolist()),
    )
    size = Distances(*np.exp(evidence.distances - evidence.usual_range(population)[1]).tolist())
    width, line = "wider" if change.aspect > 0 else "narrower", "more" if change.length > 0 else "less"
    found = [
        Difference("shape", size.shape, f"The strokes are formed differently, most of all {_worst_part(finding)}."),
        Difference(
            "proportions", abs(departure.aspect), f"It is {abs(math.expm1(change.aspect)):.0%} {width} for its height."
        ),
        Difference(
            "strokes", abs(departure.length), f"It has {abs(math.expm1(change.length)):.0%} {line} line for its size."
        ),
    ]
    forward, backward = measurement.match.forward.cost, measurement.match.backward.cost
    if finding.nearest.trace.weights @ backward > finding.probe.trace.weights @ forward:
        found.append(Difference("strokes", size.cover, "Strokes of the references are missing or out of place."))
    if with_ink:
        wobble = "wavers more, as in slow writing" if change.wobble > 0 else "is smoother, as in faster writing"
        found += [
            Difference("shape", size.edges, "The strokes run in different directions."),
            Difference("pressure", size.ink, "The line is heavy and light in different places."),
            Difference("speed", abs(departure.wobble), f"The line {wobble}."),
        ]
    return sorted(found, key=lambda difference: -difference.size)


def _worst_part(finding: Finding) -> str:
    x, weights = finding.probe.points[:, 0], finding.probe.trace.weights
    third = np.digitize(x, np.linspace(x.min(), x.max(), 4)[1:-1])
    shares = np.bincount(third, weights, 3) + _SPARSE_PART
    costs = np.bincount(third, weights * finding.measurement.costs, 3) / shares
    return ("on the left", "in the middle", "on the right")[costs.argmax()]

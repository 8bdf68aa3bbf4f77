"""The evidence in words."""

import math

from models.protocols import Difference
from models.verifiers.pen.evidence import Evidence

# About 1 genuine signature in 20 passes each of these.
_POSITION_EDGE, _SNAP_EDGE, _PRESSURE_EDGE = 0.5, 0.25, 0.4
_DEPARTURE_EDGE = 2.5


def differences(evidence: Evidence, strokes: int, usual_strokes: int) -> list[Difference]:
    """Every aspect that was compared, the largest difference first."""
    change, departure = evidence.change, evidence.departure
    # Without a clock, snap is how the curvature changes along the line.
    detail = math.exp(evidence.snap - _SNAP_EDGE)
    width = "wider" if change.aspect > 0 else "narrower"
    found = [
        Difference("shape", math.exp(evidence.position - _POSITION_EDGE), "Its parts lie differently to each other."),
        Difference("speed", detail, "The rhythm of the movement differs.")
        if evidence.timed
        else Difference("shape", detail, "The line bends differently."),
        Difference(
            "proportions",
            abs(departure.aspect) / _DEPARTURE_EDGE,
            f"It is {abs(math.expm1(change.aspect)):.0%} {width} for its height.",
        ),
    ]
    if strokes != usual_strokes:
        text = f"It has {strokes} stroke{'s' * (strokes != 1)} where the references typically have {usual_strokes}."
        found.append(Difference("strokes", abs(departure.strokes) / _DEPARTURE_EDGE, text))
    if evidence.timed:
        pace = f"The writing took {math.exp(change.writing_time):.1f} times as long as in the references."
        found.append(Difference("speed", abs(departure.writing_time) / _DEPARTURE_EDGE, pace))
    if evidence.pressure is not None:
        size = math.exp(evidence.pressure - _PRESSURE_EDGE)
        found.append(Difference("pressure", size, "The pen presses harder and softer in different places."))
    return sorted(found, key=lambda difference: -difference.size)

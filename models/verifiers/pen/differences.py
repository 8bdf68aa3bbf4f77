"""The evidence in words."""

import math

from models.protocols import Difference
from models.verifiers.pen.evidence import Evidence

# With one reference, about 1 genuine signature in 20 passes each of these. More references narrow them.
_POSITION_EDGE, _SNAP_EDGE, _PRESSURE_EDGE = 0.66, 0.24, 0.52
_ASPECT_EDGE, _STROKES_EDGE, _TIME_EDGE = 4.3, 4.0, 3.0


def differences(evidence: Evidence, strokes: int, usual_strokes: int) -> list[Difference]:
    """Every aspect that was compared, the largest difference first."""
    change, departure = evidence.change, evidence.departure
    narrowing = (1 + 1 / evidence.references) / 2
    # Without a clock, snap is how the curvature changes along the line.
    detail = math.exp(evidence.snap - narrowing * _SNAP_EDGE)
    layout = math.exp(evidence.position - narrowing * _POSITION_EDGE)
    width = "wider" if change.aspect > 0 else "narrower"
    found = [
        Difference("shape", layout, "Its parts differ in place or size."),
        Difference("speed", detail, "The rhythm of the movement differs.")
        if evidence.timed
        else Difference("shape", detail, "The line bends differently."),
        Difference(
            "proportions",
            abs(departure.aspect) / (narrowing * _ASPECT_EDGE),
            f"It is {abs(math.expm1(change.aspect)):.0%} {width} for its height.",
        ),
    ]
    if strokes != usual_strokes:
        text = f"It has {strokes} stroke{'s' * (strokes != 1)} where the references typically have {usual_strokes}."
        found.append(Difference("strokes", abs(departure.strokes) / (narrowing * _STROKES_EDGE), text))
    if evidence.timed:
        pace = f"The writing took {math.exp(change.writing_time):.1f} times as long as in the references."
        found.append(Difference("speed", abs(departure.writing_time) / (narrowing * _TIME_EDGE), pace))
    if evidence.pressure is not None:
        size = math.exp(evidence.pressure - narrowing * _PRESSURE_EDGE)
        found.append(Difference("pressure", size, "The pen presses harder and softer in different places."))
    return sorted(found, key=lambda difference: -difference.size)

"""The evidence in words."""

import math

from paraph.protocols import Difference
from paraph.verification.pen.evidence import PenEvidence


def aspects(evidence: PenEvidence) -> dict[str, float | None]:
    """What is held against each of the fitted edges."""
    residuals = {"position": evidence.position, "snap": evidence.snap, "pressure": evidence.pressure}
    return residuals | {name: abs(getattr(evidence.departure, name)) for name in ("aspect", "strokes", "writing_time")}


def differences(evidence: PenEvidence, edges: dict[str, float], strokes: int, usual_strokes: int) -> list[Difference]:
    """Every aspect that was compared, the largest difference first."""
    change, departure = evidence.change, evidence.departure
    # More references narrow the edges to half.
    edge = {name: value * (1 + 1 / evidence.references) / 2 for name, value in edges.items()}
    # Without a clock, snap is how the curvature changes along the line.
    detail = math.exp(evidence.snap - edge["snap"])
    layout = math.exp(evidence.position - edge["position"])
    width = "wider" if change.aspect > 0 else "narrower"
    found = [
        Difference("shape", layout, "Its parts differ in place or size."),
        Difference("speed", detail, "The rhythm of the movement differs.")
        if evidence.timed
        else Difference("shape", detail, "The line bends differently."),
        Difference(
            "proportions",
            abs(departure.aspect) / edge["aspect"],
            f"It is {abs(math.expm1(change.aspect)):.0%} {width} for its height.",
        ),
    ]
    if strokes != usual_strokes:
        text = f"It has {strokes} stroke{'s' * (strokes != 1)} where the references typically have {usual_strokes}."
        found.append(Difference("strokes", abs(departure.strokes) / edge["strokes"], text))
    if evidence.timed:
        pace = f"The writing took {math.exp(change.writing_time):.1f} times as long as in the references."
        found.append(Difference("speed", abs(departure.writing_time) / edge["writing_time"], pace))
    if evidence.pressure is not None:
        size = math.exp(evidence.pressure - edge["pressure"])
        found.append(Difference("pressure", size, "The pen presses harder and softer in different places."))
    return sorted(found, key=lambda difference: -difference.size)

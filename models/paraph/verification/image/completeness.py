"""Whether a part of an image's signature is missing. Matching stretches what is left, so the score hardly shows it."""

import numpy as np

from paraph.types import Floats
from paraph.verification.image.evidence import Finding
from paraph.verification.image.matching import Match, View, match
from paraph.verification.image.posing import Pose
from paraph.verification.image.tracing import LineTraits

# On the left, top, right and bottom. Heights vary more than widths.
_MOST_UNCOVERED = np.array([0.22, 0.4, 0.22, 0.4])  # Of the references' extent.
_MOST_SIGNS = np.array([0.38, 0.52, 0.38, 0.52])  # The same, with what these further signs are worth:
_NARROWER = np.array([0.28, -0.28, 0.28, -0.28])  # Less width for its height than the references have.
_WIDER = -0.02  # More width proves little, since a lost capital takes height with it.
_CUT, _CUT_POWER, _OWN_CUT = 0.34, 0.75, 0.11  # Strokes that end in a straight cut, unless the references' do too.
_LEFT, _RIGHT = 0, 2
_SUSPECT, _LOST = 0.2, 0.25  # The signs at which the probe is also matched as lacking this share.
_COST_FADE, _MUTUAL, _STRAY, _ROUNDS = 6, 0.15, 0.1, 3  # Lengths are in radii.


def is_incomplete(finding: Finding) -> bool:
    probe, references, matches = finding.measurement.probe, finding.measurement.compared, finding.measurement.matches
    own_cuts = np.median([reference.pose.trace.cuts for reference in references], axis=0)
    narrower = -LineTraits(*finding.evidence.change).aspect
    signs = np.maximum(_NARROWER * narrower, _WIDER) + _CUT * probe.pose.trace.cuts**_CUT_POWER - _OWN_CUT * own_cuts
    side = _LEFT if signs[_LEFT] > signs[_RIGHT] else _RIGHT
    if signs[side] > _SUSPECT:
        matches = [_or_as_a_part(probe, *pair, side) for pair in zip(references, matches, strict=True)]
    pairs = zip(references, matches, strict=True)
    uncovered = np.median([_uncovered(probe.pose, reference.pose, found) for reference, found in pairs], axis=0)
    return bool(np.any((uncovered > _MOST_UNCOVERED) | (uncovered + signs > _MOST_SIGNS)))


def _or_as_a_part(probe: View, reference: View, whole: Match, side: int) -> Match:
    """Stretched over the whole reference, a part's strokes can settle on look-alikes. So try them where they belong."""
    points, weights = reference.pose.points, reference.pose.trace.weights
    along = points[:, 0] if side == _LEFT else -points[:, 0]
    weights = weights * (along >= along.min() + _LOST * np.ptp(along))
    centre = np.average(points, axis=0, weights=weights)
    extent = np.sqrt(np.average((points - centre) ** 2, axis=0, weights=weights))
    part = match(probe, reference, centre + probe.pose.points * extent / probe.pose.extent)
    return min(whole, part, key=lambda found: probe.pose.trace.weights @ found.forward.cost)


def _uncovered(probe: Pose, reference: Pose, match: Match) -> Floats:
    """On each side, once the probe is placed by the pieces that match well, whatever its own extent."""
    points, targets = probe.points, reference.points[match.forward.at]
    mutual = np.linalg.norm(points[match.backward.at[match.forward.at]] - points, axis=1) < _MUTUAL
    weights = trust = np.exp(-_COST_FADE * match.forward.cost) * mutual + 1e-6
    design = np.column_stack([points, np.ones(len(points))])
    for _ in range(_ROUNDS):
        weighted = design.T * weights
        placed = design @ np.linalg.solve(weighted @ design + 1e-9 * np.eye(3), weighted @ targets)
        weights = trust / (1 + np.sum((placed - targets) ** 2, axis=1) / _STRAY**2) ** 2
    low, high = reference.points.min(axis=0), reference.points.max(axis=0)
    return np.ravel(np.array([placed.min(axis=0) - low, high - placed.max(axis=0)]) / (high - low + 1e-9))

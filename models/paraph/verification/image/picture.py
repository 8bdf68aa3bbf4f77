"""A probe drawn over its nearest reference, with the pieces marked that have no good match."""

import numpy as np

from paraph.types import Floats, Pixels
from paraph.verification.image.evidence import Finding
from paraph.verification.image.posing import Pose
from paraph.verification.overlay import overlay

# Costs of matching: what most pieces of a genuine signature stay under, and what unrelated strokes reach.
_ALIKE_UP_TO, _DIFFERENT_FROM = 0.42, 0.62
_BLEND = 0.08  # Of the radius.


def picture(finding: Finding) -> Pixels:
    probe, reference, match = finding.probe, finding.nearest, finding.measurement.match
    # Only the affine part of the warp is drawn: all of it would bend away the differences that are to be seen.
    fitted = np.linalg.lstsq(np.column_stack([probe.points, np.ones(len(probe.points))]), match.moved)[0]
    return overlay(
        _segments(reference) / finding.frame,
        (_segments(probe) @ fitted[:2] + fitted[2]) / finding.frame,
        _marks(probe, finding.measurement.costs),
        _marks(reference, match.backward.cost),
    )


def _segments(pose: Pose) -> Floats:
    return np.stack([pose.points - pose.tangents / 2, pose.points + pose.tangents / 2], axis=1)


def _marks(pose: Pose, costs: Floats) -> Floats:
    nearness = np.exp(-np.sum((pose.points[:, None] - pose.points) ** 2, axis=2) / (2 * _BLEND**2))
    return np.asarray(np.interp(nearness @ costs / nearness.sum(axis=1), [_ALIKE_UP_TO, _DIFFERENT_FROM], [0, 1]))

"""What to tell whoever enrols signatures: copies, odd ones out, and how well they agree."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import get_args

from paraph import catalog
from paraph.types import Modality, Signature
from paraph.verification.decisions import to_score
from paraph.verification.duplicates import originals

# Each signature meets this many on either side of it, so the work grows with their number and not its square.
_NEIGHBOURS = 2
_EXISTING_COMPARED = 5
_OUTLIER_LOG_ODDS: dict[Modality, float] = {"image": -4.0, "pen": -2.0}
# Among signatures that agree well, a merely doubtful one stands out too.
_DOUBTFUL, _FAR_BELOW = 0.0, 5.0


@dataclass(frozen=True)
class SampleReview:
    """`duplicate_of` is a position in the existing signatures followed by the new ones."""

    duplicate_of: int | None
    outlier: bool


@dataclass(frozen=True)
class EnrolmentReview:
    """`consistency` is the typical score, 0 to 1, of one signature against another. It needs two distinct ones."""

    samples: tuple[SampleReview, ...]
    consistency: dict[Modality, float]


def review_enrolment(existing: Sequence[Signature], new: Sequence[Signature]) -> EnrolmentReview:
    signatures = [*existing, *new]
    first = originals(signatures)
    consistency: dict[Modality, float] = {}
    outliers: set[int] = set()
    for modality in get_args(Modality):
        distinct = [i for i, signature in enumerate(signatures) if signature.modality == modality and first[i] == i]
        added = [i for i in distinct if i >= len(existing)]
        group = [i for i in distinct if i < len(existing)][-_EXISTING_COMPARED:] + added
        if len(group) < 2 or all(signature.modality != modality for signature in new):
            continue
        agreement = _agreement([signatures[i] for i in group])
        consistency[modality] = to_score(median(agreement))
        # Of two signatures that disagree, neither is the odd one.
        if len(group) > 2:
            limit = max(_OUTLIER_LOG_ODDS[modality], min(_DOUBTFUL, median(agreement) - _FAR_BELOW))
            outliers.update(i for i, log_odds in zip(group, agreement, strict=True) if log_odds < limit)
    samples = (
        SampleReview(None if first[i] == i else first[i], first[i] in outliers)
        for i in range(len(existing), len(signatures))
    )
    return EnrolmentReview(tuple(samples), consistency)


def _agreement(group: Sequence[Signature]) -> list[float]:
    """The log-odds that the better half of its neighbours give each signature, so one stranger spoils no other's."""
    verifier = catalog.verifier(catalog.DEFAULT_VERIFIER, group[0].modality).load()
    scores: dict[int, dict[int, float]] = defaultdict(dict)
    for i, signature in enumerate(group):
        following = {(i + step) % len(group) for step in range(1, _NEIGHBOURS + 1)} - {i} - scores[i].keys()
        if following:
            template = verifier.enroll([signature], None)
            for j in following:
                scores[i][j] = scores[j][i] = template.compare(group[j]).score
    return [sorted(scores[i].values())[len(scores[i]) // 2] for i in range(len(group))]

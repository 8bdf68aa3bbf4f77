"""Noticing that the references of one writer are plainly several people's, as after a layout was misread."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import combinations
from pathlib import Path
from statistics import median
from typing import Any, get_args

from paraph import catalog
from paraph.errors import SignatureError
from paraph.io.folders import WriterFiles
from paraph.io.reading import read
from paraph.io.specimens import require_real
from paraph.types import Modality, Signature

_PLACES = 4  # in a writer's files, at each of which two neighbours are read
_FEWEST = 4
_FEWEST_APART = 2  # one odd file is a stray, which enrolment warns of
# The rest are log-odds against one reference. A chain of alike signatures is one person's.
_ALIKE, _STRANGERS = 1.0, -5.0
# Beside a person who repeats themselves closely, a milder disagreement is as plain.
_DOUBTFUL, _FAR_BELOW = -2.0, 7.0


def require_unmixed(writers: Iterable[WriterFiles], reading: Mapping[str, Any]) -> None:
    """`reading` holds the options of `read`. Files that cannot be used are left for the work itself to report."""
    for writer in writers:
        signatures = _some_signatures(writer.genuine, reading)
        for modality in get_args(Modality):
            paths = [path for path, signature in signatures.items() if signature.modality == modality]
            if pair := strangers_among([signatures[path] for path in paths]):
                raise SignatureError(
                    "mixed_writers",
                    f"The genuine signatures of {writer.id!r} are plainly several people's: compare {paths[pair[0]]} "
                    f"with {paths[pair[1]]}. Say whose each file is with --layout, such as '{{writer}}_*'. "
                    "If they are one person's, use --allow-mixed.",
                )


def _some_signatures(paths: Sequence[Path], reading: Mapping[str, Any]) -> dict[Path, Signature]:
    """Neighbours from end to end, so that people show whether their files come in blocks or take turns."""
    firsts = (round(place * (len(paths) - 2) / (_PLACES - 1)) for place in range(_PLACES))
    chosen = paths if len(paths) <= 2 * _PLACES else [path for first in firsts for path in paths[first : first + 2]]
    signatures = {}
    for path in chosen if len(chosen) >= _FEWEST else ():
        with suppress(SignatureError, OSError):
            sample = read(path, **reading)
            require_real(sample)
            signatures[path] = sample.signature
    return signatures


def strangers_among(signatures: Sequence[Signature]) -> tuple[int, int] | None:
    """The positions of two people's signatures, if the group falls apart. All are of one modality."""
    if len(signatures) < _FEWEST:
        return None
    verifier = catalog.verifier(catalog.DEFAULT_VERIFIER, signatures[0].modality).load()
    template = cache(lambda position: verifier.enroll([signatures[position]], None))
    compared = cache(lambda first, second: template(first).compare(signatures[second]).score)

    def score(pair: tuple[int, int]) -> float:
        return compared(*sorted(pair))

    groups: list[list[int]] = []
    for position in range(len(signatures)):
        joined = [group for group in groups if any(score((member, position)) >= _ALIKE for member in group)]
        groups = [group for group in groups if group not in joined]
        groups.append([*(member for group in joined for member in group), position])
    largest = max(groups, key=len)
    others = [position for position in range(len(signatures)) if position not in largest]
    if len(others) < _FEWEST_APART:
        return None
    agreement = median([*map(score, combinations(largest, 2))] or [0.0])
    limit = max(_STRANGERS, min(_DOUBTFUL, agreement - _FAR_BELOW))
    apart = [other for other in others if median(score((member, other)) for member in largest) < limit]
    if len(apart) < _FEWEST_APART:
        return None
    return min(((member, other) for member in largest for other in apart), key=score)

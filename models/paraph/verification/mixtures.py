"""Noticing that the references of one writer are plainly several people's, as after a layout was misread."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import combinations, product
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
_FEWEST_APART, _LEAST_SHARE_APART = 2, 1 / 3  # fewer are strays or a writer's variants, of which enrolment warns
# The rest are log-odds against one reference. A chain of alike signatures is one person's.
_ALIKE, _STRANGERS = -1.5, -5.0
# Where every group agrees closely within itself, a milder disagreement between them is as plain.
_CLOSE, _DOUBTFUL, _FAR_BELOW = 2.0, -2.0, 7.0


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

    largest, *rest = groups = _groups(len(signatures), score)
    fit = {other: median(score((member, other)) for member in largest) for group in rest for other in group}
    if len(fit) < _FEWEST_APART:
        return None
    agreement = min(median([*map(score, combinations(group, 2))] or [_STRANGERS]) for group in groups)
    if agreement > _CLOSE:
        limit, needed = min(_DOUBTFUL, agreement - _FAR_BELOW), float(_FEWEST_APART)
    else:
        limit, needed = _STRANGERS, max(_FEWEST_APART, _LEAST_SHARE_APART * len(signatures))
    apart = [other for other in fit if fit[other] < limit]
    return min(product(largest, apart), key=score) if len(apart) >= needed else None


def _groups(count: int, score: Callable[[tuple[int, int]], float]) -> list[list[int]]:
    """The largest first. One person's signatures join up after about one comparison each."""
    groups: list[list[int]] = []
    for position in range(count):
        joined = [group for group in groups if any(score((member, position)) >= _ALIKE for member in group)]
        groups = [group for group in groups if group not in joined]
        groups.append([*(member for group in joined for member in group), position])
    return sorted(groups, key=len, reverse=True)

"""Which of a writer's signatures are copies of one act of signing, however their files were changed."""

from collections import defaultdict
from collections.abc import Sequence

from paraph.types import Modality, Signature
from paraph.verification.fingerprints import Index, fingerprint


def originals(signatures: Sequence[Signature]) -> list[int]:
    """For each signature, the position of the first copy of it: its own, unless it is a duplicate.

    A pen recording and a scan of the same signing are not duplicates, since each serves probes of its own modality.
    """
    indexes: dict[Modality, Index] = defaultdict(Index)
    indexed: dict[Modality, list[int]] = defaultdict(list)
    first = []
    for position, signature in enumerate(signatures):
        mark = fingerprint(signature)
        found = indexes[signature.modality].find(mark)
        first.append(position if found is None else indexed[signature.modality][found])
        if found is None:
            indexes[signature.modality].add([mark])
            indexed[signature.modality].append(position)
    return first


def distinct(signatures: Sequence[Signature]) -> list[int]:
    """The positions of the signatures that repeat no earlier one."""
    return sorted(set(originals(signatures))) if len(signatures) > 1 else list(range(len(signatures)))

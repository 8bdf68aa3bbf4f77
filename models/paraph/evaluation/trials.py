"""The division of a corpus into references and probes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paraph.errors import ModelError
from paraph.io.corpus import Writer
from paraph.types import Modality, Signature

# Setting aside at least this many makes the probes the same whether 1 or 5 are enrolled.
_SET_ASIDE = 5
_STRANGERS = 10


@dataclass(frozen=True)
class Trial:
    """One writer's references and probes. `random` are genuine signatures of other writers."""

    name: str
    references: Sequence[Signature]
    genuine: Sequence[Signature]
    skilled: Sequence[Signature]
    random: Sequence[Signature]


def modality_of(writers: Sequence[Writer]) -> Modality:
    modalities = {sample.modality for writer in writers for sample in (*writer.genuine, *writer.forgeries)}
    if len(modalities) != 1:
        raise ModelError("mixed_corpus", "A corpus must hold either images or pen signatures, and not both.")
    return modalities.pop()


def draw_trials(
    writers: Sequence[Writer], references: int, seed: int = 0, *, first: bool = False, probes: int = 10
) -> list[Trial]:
    """Choose references at random or, with `first`, the earliest, probing with the latest.

    Writers with no genuine signature left to probe with are left out.
    """
    rng = np.random.default_rng(seed)
    drawn = []
    for writer in writers:
        if len(writer.genuine) <= references:
            continue
        order = np.arange(len(writer.genuine)) if first else rng.permutation(len(writer.genuine))
        genuine = [writer.genuine[i].signature for i in order]
        forgeries = [writer.forgeries[i].signature for i in rng.permutation(len(writer.forgeries))]
        aside = max(references, min(_SET_ASIDE, len(genuine) // 2))
        drawn.append((writer.name, genuine[:references], genuine[aside:][-probes:], forgeries[:probes]))
    if len(drawn) < 2:
        raise ModelError(
            "corpus_too_small",
            f"Enrolling {references} needs 2 writers with {references + 1} or more distinct genuine signatures.",
        )
    samples = [genuine[0] for _, _, genuine, _ in drawn]
    return [Trial(*own, random=(samples[i + 1 :] + samples[:i])[:_STRANGERS]) for i, own in enumerate(drawn)]

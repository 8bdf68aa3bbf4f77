"""A corpus on disk, `<writer>/genuine/*` and `<writer>/forgery/*`, and its division into references and probes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from models.protocols import ModelError
from signatures.errors import SignatureError
from signatures.reading import read
from signatures.types import Modality, Signature

# Setting aside at least this many makes the probes the same whether 1 or 5 are enrolled.
_SET_ASIDE = 5
_STRANGERS = 10


@dataclass(frozen=True)
class Writer:
    """Samples are in order of collection."""

    name: str
    genuine: Sequence[Signature]
    forgeries: Sequence[Signature]


@dataclass(frozen=True)
class Trial:
    """One writer's references and probes. `random` are genuine signatures of other writers."""

    name: str
    references: Sequence[Signature]
    genuine: Sequence[Signature]
    skilled: Sequence[Signature]
    random: Sequence[Signature]


def read_writer(name: str, genuine: Iterable[Path], forgeries: Iterable[Path]) -> Writer:
    return Writer(name, [_read(path) for path in genuine], [_read(path) for path in forgeries])


def load_corpus(folder: Path, most: int | None = None) -> list[Writer]:
    """The first `most` writers, or all, from exactly this layout, with file names that sort in order of collection."""
    homes = sorted(path.parent for path in folder.glob("*/genuine"))[:most]
    return [read_writer(home.name, sorted(home.glob("genuine/*")), sorted(home.glob("forgery/*"))) for home in homes]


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
        genuine = list(writer.genuine) if first else [writer.genuine[i] for i in rng.permutation(len(writer.genuine))]
        forgeries = [writer.forgeries[i] for i in rng.permutation(len(writer.forgeries))]
        aside = max(references, min(_SET_ASIDE, len(genuine) // 2))
        drawn.append((writer.name, genuine[:references], genuine[aside:][-probes:], forgeries[:probes]))
    if len(drawn) < 2:
        raise ModelError(
            "corpus_too_small",
            f"Enrolling {references} needs 2 writers with {references + 1} or more distinct genuine signatures.",
        )
    samples = [genuine[0] for _, _, genuine, _ in drawn]
    return [Trial(*own, random=(samples[i + 1 :] + samples[:i])[:_STRANGERS]) for i, own in enumerate(drawn)]


def _read(path: Path) -> Signature:
    try:
        return read(path.read_bytes()).signature
    except SignatureError as error:
        raise SignatureError(error.code, f"{path}: {error.message}") from None

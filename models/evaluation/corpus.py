"""A corpus on disk, `<writer>/genuine/*` and `<writer>/forgery/*`, and its division into references and probes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from signatures.errors import SignatureError
from signatures.reading import read
from signatures.types import Signature

# Setting aside at least this many makes the probes the same whether 1 or 5 are enrolled.
_SET_ASIDE = 5
_STRANGERS = 10


class CorpusError(ValueError):
    """A corpus that cannot support the measurement asked of it."""


@dataclass(frozen=True)
class Writer:
    """Samples are in the order of their file names, taken as the order of collection."""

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


def load_corpus(folder: Path, most: int | None = None) -> list[Writer]:
    """Read the first `most` writers, or all. Hidden files are passed over; any other unreadable file is an error."""
    homes = [path for path in _entries(folder) if (path / "genuine").is_dir()][:most]
    writers = [Writer(home.name, _read_all(home / "genuine"), _read_all(home / "forgery")) for home in homes]
    modalities = {sample.modality for writer in writers for sample in (*writer.genuine, *writer.forgeries)}
    if not modalities:
        raise CorpusError(f"{folder} holds no signatures. Lay it out as <writer>/genuine/* and <writer>/forgery/*.")
    if len(modalities) > 1:
        raise CorpusError(f"{folder} mixes images and pen signatures. Give each modality a corpus of its own.")
    return writers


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
        raise CorpusError(f"{references} references need at least 2 writers with {references + 1} genuine signatures.")
    samples = [genuine[0] for _, _, genuine, _ in drawn]
    return [Trial(*own, random=(samples[i + 1 :] + samples[:i])[:_STRANGERS]) for i, own in enumerate(drawn)]


def _entries(folder: Path) -> list[Path]:
    def natural(path: Path) -> list[str | int]:
        return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"(\d+)", path.name))]

    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    shown = (path for path in paths if not path.name.startswith(".") and path.name not in ("Thumbs.db", "desktop.ini"))
    return sorted(shown, key=natural)


def _read_all(folder: Path) -> list[Signature]:
    signatures = []
    for path in _entries(folder):
        try:
            signatures.append(read(path.read_bytes()).signature)
        except (SignatureError, OSError) as error:
            raise CorpusError(f"{path}: {error}") from None
    return signatures

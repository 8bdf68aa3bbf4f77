"""The corpora of one run, and the processes that measure them."""

from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import Any, TypeVar

from paraph import Writer, parameters, read
from paraph.evaluation.scores import without_duplicates
from paraph.io.corpus import read_writer
from paraph.io.folders import find_writers
from paraph.types import Modality

Result = TypeVar("Result")

COUNTS = (1, 5)
MODALITIES: dict[Modality, str] = {"image": "Images", "pen": "Pen"}


@dataclass(frozen=True)
class Corpus:
    folder: Path
    modality: Modality
    most: int | None

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def fitted(self) -> bool:
        """Whether the shipped parameters have seen it."""
        return self.name in parameters.load(f"{self.modality}_verifier")["corpora"]

    def writers(self, *, with_duplicates: bool = False) -> list[Writer]:
        return _read(self) if with_duplicates else [*map(without_duplicates, _read(self))]


@lru_cache(2)
def _read(corpus: Corpus) -> list[Writer]:
    return [*map(read_writer, find_writers(corpus.folder).writers[: corpus.most])]


def find_corpora(folder: Path, most: int | None) -> list[Corpus]:
    homes = sorted(path for path in folder.iterdir() if path.is_dir())
    return [Corpus(home, read(find_writers(home).writers[0].genuine[0]).modality, most) for home in homes]


@dataclass(frozen=True)
class Study:
    corpora: list[Corpus]
    draws: int
    pool: Executor
    pictures: Path | None

    def of(self, modality: Modality) -> list[Corpus]:
        return [corpus for corpus in self.corpora if corpus.modality == modality]

    def main(self, modality: Modality) -> list[Corpus]:
        """Those that means are taken over: the corpora of the fit or, without any of them, all."""
        return [corpus for corpus in self.of(modality) if corpus.fitted] or self.of(modality)

    def map(self, work: Callable[..., Result], *choices: Iterable[Any]) -> dict[tuple[Any, ...], Result]:
        """The result for every combination of arguments."""
        futures = {arguments: self.pool.submit(work, *arguments) for arguments in product(*choices)}
        return {arguments: future.result() for arguments, future in futures.items()}

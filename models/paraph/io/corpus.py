"""The writers of a folder, and their division into training and test writers."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from paraph.errors import naming
from paraph.io.folders import WriterFiles, held_out_names
from paraph.io.reading import read
from paraph.io.samples import Sample


@dataclass(frozen=True)
class Writer:
    """One person's real signatures.

    Parameters
    ----------
    name : str
    genuine, forgeries : sequence of Sample
        In order of collection.

    Examples
    --------
    >>> len(paraph.Writer("writer-1", [paraph.read("app/examples/pen/genuine/01.json")]).genuine)
    1
    """

    name: str
    genuine: Sequence[Sample]
    forgeries: Sequence[Sample] = ()


def read_writer(files: WriterFiles) -> Writer:
    def named(path: Path) -> Sample:
        with naming(path):
            return read(path)

    return Writer(files.id, [*map(named, files.genuine)], [*map(named, files.forgeries)])


def split_by_writer(writers: Sequence[Writer], test: float = 0.2, seed: int = 0) -> tuple[list[Writer], list[Writer]]:
    """Divide writers into those to train on and those to test on, so that nobody is in both.

    Parameters
    ----------
    writers : sequence of Writer
    test : int or float
        How many to test on: a count, or a share below 1, which is rounded up.
    seed : int
        With the names, it decides the split. `paraph augment --holdout-writers` makes the same one.

    Examples
    --------
    >>> writers = [paraph.Writer(f"writer-{number}", []) for number in range(10)]
    >>> [len(side) for side in paraph.split_by_writer(writers, test=0.2)]
    [8, 2]
    """
    held = held_out_names([writer.name for writer in writers], test, seed)
    return [one for one in writers if one.name not in held], [one for one in writers if one.name in held]

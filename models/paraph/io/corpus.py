"""The writers of a folder, and their division into training and test writers."""

import os
import sys
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from paraph.errors import naming
from paraph.io.folders import WriterFiles, find_writers, held_out_names
from paraph.io.layouts.described import Layout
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


def read_folder(
    folder: str | os.PathLike[str], *, layout: Layout = (), dry_run: bool = False, quiet: bool = False
) -> list[Writer]:
    """Read every writer in a folder. The paths say who signed and what is forged, as for `paraph augment`.

    Parameters
    ----------
    folder : path
        Such as one that holds `<writer>/genuine/*` and `<writer>/forgery/*`.
    layout : str, path or a list of them
        For any other layout: patterns such as "{writer}_*", or a CSV file with the columns path, writer and kind.
    dry_run : bool
        Print each file's writer and kind to standard error, read nothing, and return no writers.
    quiet : bool
        Leave out the summary of what was found, which otherwise goes to standard error.

    Raises
    ------
    SignatureError
        For the first file that cannot be used, which it names.

    Examples
    --------
    >>> [(writer.name, len(writer.genuine), len(writer.forgeries)) for writer in paraph.read_folder("app/examples/pen")]
    [('pen', 8, 3)]
    """
    survey = find_writers(Path(folder), layout)
    if not quiet:
        print(survey.summary(), file=sys.stderr)
    if dry_run:
        for writer, kind, path in survey.listing():
            print(writer or "-", kind, path, sep="\t", file=sys.stderr)
        return []
    if survey.ignored:
        warnings.warn(f"Ignored files that belong to no writer, such as {survey.ignored[0]}.", stacklevel=2)
    return [read_writer(files) for files in survey.writers]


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

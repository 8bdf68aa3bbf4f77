"""Reading a whole folder of writers."""

import os
import sys
import warnings
from pathlib import Path

from paraph.io.corpus import Writer, read_writer
from paraph.io.folders import find_writers
from paraph.io.layouts.described import Layout
from paraph.verification.mixtures import require_unmixed


def read_folder(
    folder: str | os.PathLike[str],
    *,
    layout: Layout = (),
    allow_mixed: bool = False,
    dry_run: bool = False,
    quiet: bool = False,
) -> list[Writer]:
    """Read every writer in a folder. The paths say who signed and what is forged, as for `paraph augment`.

    Parameters
    ----------
    folder : path
        Such as one that holds `<writer>/genuine/*` and `<writer>/forgery/*`.
    layout : str, path or a list of them
        For any other layout: patterns such as "{writer}_*", or a CSV file with the columns path, writer and kind.
    allow_mixed : bool
        Go on even if a writer's genuine signatures are plainly several people's.
    dry_run : bool
        Print each file's writer and kind to standard error, check the writers, and return no writers.
    quiet : bool
        Leave out the summary of what was found, which otherwise goes to standard error.

    Raises
    ------
    SignatureError
        For the first file that cannot be used, which it names, and for mixed writers.

    Examples
    --------
    >>> [(writer.name, len(writer.genuine), len(writer.forgeries)) for writer in paraph.read_folder("app/examples/pen")]
    [('pen', 8, 3)]
    """
    survey = find_writers(Path(folder), layout)
    if not quiet:
        print(survey.summary(), file=sys.stderr)
    if not allow_mixed:
        require_unmixed(survey.writers, {})
    if dry_run:
        for writer, kind, path in survey.listing():
            print(writer or "-", kind, path, sep="\t", file=sys.stderr)
        return []
    if survey.ignored:
        warnings.warn(f"Ignored files that belong to no writer, such as {survey.ignored[0]}.", stacklevel=2)
    return [read_writer(files) for files in survey.writers]

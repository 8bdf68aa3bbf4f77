"""Tables as Markdown, and their places in the docs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

Table = list[Sequence[object]]  # the first row is the header
Tables = Iterator[tuple[str, Table]]


def markdown(table: Table) -> str:
    header, *rows = (f"| {' | '.join(map(str, row))} |" for row in table)
    return "\n".join([header, "|---" * len(table[0]) + "|", *rows])


def mean(values: Iterable[float], digits: int = 1) -> str:
    return f"{np.mean(list(values)):.{digits}f}"


def write_into(project: Path, name: str, table: Table) -> None:
    """Replace the table that follows `<!-- results: name -->`."""
    place = re.compile(rf"(<!-- results: {re.escape(name)} -->\n\n?)(?:\|.*\n)*")
    pages = [
        page for page in (project / "README.md", *project.glob("docs/*.md")) if place.search(page.read_text("utf-8"))
    ]
    if not pages:
        raise LookupError(f"No page has a place for the table {name}.")
    for page in pages:
        page.write_text(place.sub(lambda found: f"{found[1]}{markdown(table)}\n", page.read_text("utf-8")), "utf-8")

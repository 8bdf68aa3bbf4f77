"""A layout that the user gives: patterns such as 'forgery=copies/{writer}_*', or a CSV file of labels."""

import csv
import json
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath

from paraph.errors import SignatureError
from paraph.io.layouts.inferred import Label, forgeries_among, own_name
from paraph.io.layouts.words import folder_meaning

Layout = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]

_WILDCARDS = {"{writer}": "([^/]+?)", "**/": "(?:[^/]+/)*", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_WILDCARD = re.compile(f"({'|'.join(map(re.escape, _WILDCARDS))})")
_KIND = re.compile(r"(?:(genuine|forgery)=)?(.*)", re.DOTALL)
_COLUMNS = {
    "path": ("path", "file", "filename", "image"),
    "writer": ("writer", "writerid", "signer", "user", "userid", "person", "subject"),
    "kind": ("kind", "label"),
}

# A file, its writer, and whether it is forged, which is None if the usual names are to tell.
_Entry = tuple[PurePath, str, bool | None]


def described(root: Path, files: Sequence[PurePath], layout: Layout) -> dict[PurePath, Label]:
    """Where several patterns or tables name a file, the first counts."""
    usual, labels = forgeries_among(root, files), dict[PurePath, Label]()
    for rule in map(str, [layout] if isinstance(layout, str | os.PathLike) else layout):
        entries = list(_matching(root, files, rule) if _WILDCARD.search(rule) else _listed(root, files, Path(rule)))
        if not entries:
            raise _invalid(f"{rule!r} names no file in {root}.")
        for path, writer, said in entries:
            # The id becomes the name of a folder.
            if not writer.strip(". ") or re.search(r"[/\\\0]", writer):
                raise _invalid(f"{rule!r} gives {path} the writer {writer!r}, which cannot name a folder.")
            if (forged := usual[path] if said is None else said) is not None:
                labels.setdefault(path, Label(writer, forged))
    return labels


def _matching(root: Path, files: Sequence[PurePath], rule: str) -> Iterator[_Entry]:
    _, kind, pattern, *_ = _KIND.split(rule, maxsplit=1)
    if unknown := re.search(r"\{(?!writer\})\w*\}", pattern):
        raise _invalid(f"{rule!r} has {unknown[0]}. A pattern knows {{writer}}, *, ** and ?.")
    parts = _WILDCARD.split(pattern.replace("\\", "/").removeprefix("./"))
    expression = re.compile("(?:.*/)?" + "".join(_WILDCARDS.get(part, re.escape(part)) for part in parts))
    only_writer = own_name(root)
    for path in files:
        if match := expression.fullmatch(path.as_posix()):
            yield path, "-".join(match.groups()) or only_writer, kind == "forgery" if kind else None


def _listed(root: Path, files: Sequence[PurePath], table: Path) -> Iterator[_Entry]:
    uses = Counter(path.name for path in files)
    known = {path.name: path for path in files if uses[path.name] == 1}
    known |= {name: path for path in files for name in (path.as_posix(), os.path.abspath(root / path))}  # noqa: PTH100
    seen: dict[PurePath, _Entry] = {}
    for line, row in _rows(table):
        name = row["path"].replace("\\", "/").removeprefix("./")
        path = known.get(name) or known.get(os.path.abspath(table.parent / name))  # noqa: PTH100
        if path is None:
            raise _invalid(f"Line {line} of {table} lists {row['path']!r}, which is not one file in {root}.")
        forged = folder_meaning(row["kind"]).forged if "kind" in row else None
        if forged is None and "kind" in row:
            raise _invalid(f"Line {line} of {table} has the kind {row['kind']!r}. Write genuine or forgery.")
        entry = path, row["writer"], forged
        if seen.setdefault(path, entry) != entry:
            raise _invalid(f"Line {line} of {table} lists {row['path']!r} again, with another writer or kind.")
        yield entry


def _rows(table: Path) -> Iterator[tuple[int, dict[str, str]]]:
    if not table.is_file():
        raise _invalid(f"{str(table)!r} is neither a CSV file nor a pattern with {{writer}} or *.")
    data = table.read_bytes()
    lines = data.decode(json.detect_encoding(data), "replace").splitlines()
    start, separator, places = _header(lines, table)
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            if "".join(row).strip():
                cells = row + [""] * max(places.values())
                yield start + reader.line_num, {name: cells[place].strip() for name, place in places.items()}
    except csv.Error as error:
        raise _invalid(f"Line {start + reader.line_num} of {table} is not valid CSV: {error}.") from None


def _header(lines: list[str], table: Path) -> tuple[int, str, dict[str, int]]:
    for number, line in enumerate(lines, 1):
        for separator in ",;\t|":
            labels = [re.sub(r"[\W_]", "", label).casefold() for label in line.split(separator)]
            found = {name: [labels.index(a) for a in aliases if a in labels] for name, aliases in _COLUMNS.items()}
            if found["path"] and found["writer"]:
                if not found["kind"] and (other := {"forged", "forgery", "genuine", "class", "type"} & set(labels)):
                    raise _invalid(
                        f"Call the column {min(other)!r} of {table} kind, and write genuine or forgery in it."
                    )
                return number, separator, {name: places[0] for name, places in found.items() if places}
    raise _invalid(f"{table} needs a header with the columns path and writer, and kind if some files are forged.")


def _invalid(message: str) -> SignatureError:
    return SignatureError("invalid_layout", message)

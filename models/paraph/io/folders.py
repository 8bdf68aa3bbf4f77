"""Finding whose signatures a folder holds, and which of them are forgeries, from the paths alone."""

import hashlib
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from paraph.errors import ModelError, SignatureError

# `paraph augment` leaves this file in its output, which is then never mistaken for input.
JOURNAL_NAME = ".paraph-augment.jsonl"

_NEVER_SIGNATURES = re.compile(r"\..*|thumbs\.db|desktop\.ini|__macosx|__pycache__|(readme|licen[cs]e)(\.\w+)?", re.I)
_FORGED = "forg|forged|forgery|forgeries|fake|fakes|skilled"
_GENUINE = "genuine|genuines|real|org|original|originals|reference|references"
# "forgery", CEDAR's "full_forg", and "017_forg" beside "017".
_LABEL_FOLDER = re.compile(rf"(?:full_|(?P<owner>.+?)[-_ ])??(?:(?P<forged>{_FORGED})|{_GENUINE})", re.I)
_FORGED_FILE = re.compile(rf"(?<![a-z])(?:{_FORGED})(?![a-z])", re.I)
_CORPUS_NAMES = [
    re.compile(pattern, re.I)
    for pattern in (
        r"(?:original|(?P<forged>forgeries))_(?P<writer>\d+)_\d+",  # CEDAR
        r"(?P<writer>U\d+)S(?:0?\d|1\d|20|(?P<forged>\d+))",  # SVC2004: samples 21 to 40 are forged
        r"(?P<writer>[BH]-S-\d+)-(?:G|(?P<forged>F))-\d+",  # BHSig260
        r"c(?P<forged>f)?-(?P<writer>\d+)-\d+",  # GPDS
    )
]


@dataclass(frozen=True)
class WriterFiles:
    id: str
    genuine: list[Path] = field(default_factory=list)
    forgeries: list[Path] = field(default_factory=list)


@dataclass(frozen=True)
class Survey:
    """`ignored` are loose files beside the writers, such as a table of labels."""

    writers: list[WriterFiles]
    ignored: list[Path]


class _Owner(NamedTuple):
    folders: tuple[str, ...]
    named: str | None


def find_writers(root: Path) -> Survey:
    """Each folder is a writer, unless its name is a label or its files carry a corpus's names."""
    found: dict[_Owner, list[tuple[Path, bool]]] = defaultdict(list)
    labelled = set()
    all_forged = bool(
        (label := _LABEL_FOLDER.fullmatch(root.resolve().name)) and label["forged"] and not label["owner"]
    )
    for path in files_under(root):
        owner, forged = _classify(path.relative_to(root))
        found[owner].append((path, forged or all_forged))
        if path.parent != root and _LABEL_FOLDER.fullmatch(path.parent.name):
            labelled.add(owner)
    if not found:
        raise SignatureError("no_files", f"{root} holds no files.")

    above = {owner.folders[:depth] for owner in found for depth in range(len(owner.folders) + bool(owner.named))}
    loose = [owner for owner in found if owner.named is None and owner.folders in above and owner not in labelled]
    ignored = [path for owner in loose for path, _ in found.pop(owner)]

    writers = [
        WriterFiles(
            id=name,
            genuine=[path for path, forged in found[owner] if not forged],
            forgeries=[path for path, forged in found[owner] if forged],
        )
        for name, owner in _name(list(found), root).items()
    ]
    return Survey(sorted(writers, key=lambda writer: natural_order(writer.id)), ignored)


def files_under(folder: Path, _above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Files at any depth, in natural order, less hidden ones, READMEs and the litter of operating systems."""
    above = _above | {folder.resolve()}
    for path in sorted(folder.iterdir(), key=lambda path: natural_order(path.name)):
        if _NEVER_SIGNATURES.fullmatch(path.name):
            continue
        if path.is_dir():
            if path.resolve() not in above and not (path / JOURNAL_NAME).exists():
                yield from files_under(path, above)
        elif path.is_file() or not path.exists():  # A broken link is worth reporting; a pipe would hang the reader.
            yield path


def natural_order(name: str) -> tuple[list[str | int], str]:
    """Sorts "2.png" before "10.png"."""
    parts = re.split(r"(\d+)", name.casefold())
    return [int(part) if position % 2 else part for position, part in enumerate(parts)], name


def _classify(relative: Path) -> tuple[_Owner, bool]:
    folders, labels = [], []
    for folder in relative.parent.parts:
        label = _LABEL_FOLDER.fullmatch(folder)
        if label:
            labels.append(bool(label["forged"]))
        if owner := label["owner"] if label else folder:
            folders.append(owner)
    name = next((match for pattern in _CORPUS_NAMES if (match := pattern.fullmatch(relative.stem))), None)
    named_forged = bool(name["forged"] if name else _FORGED_FILE.search(relative.stem))
    return _Owner(tuple(folders), name["writer"].upper() if name else None), any(labels) if labels else named_forged


def _own_name(root: Path) -> str:
    """The files in writer-1/genuine are writer-1's."""
    folder = root.resolve()
    label = _LABEL_FOLDER.fullmatch(folder.name)
    return (label["owner"] or folder.parent.name if label else folder.name) or "writer"


def _name(owners: list[_Owner], root: Path) -> dict[str, _Owner]:
    """An id is what tells a writer's path from the others'."""
    sharing = Counter(owner.folders for owner in owners)
    paths = [
        (*folders, named) if named and (not folders or sharing[folders] > 1) else folders or (_own_name(root),)
        for folders, named in owners
    ]
    levels = zip(*(path[:-1] for path in paths), strict=False)
    common = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
    names = ["-".join(path[common:]) for path in paths]
    name, uses = Counter(names).most_common(1)[0]
    if uses > 1:
        raise SignatureError(
            "ambiguous_writers", f"Two writers in {root} would both be called {name!r}. Rename one folder."
        )
    return dict(zip(names, owners, strict=True))


def held_out_names(names: Iterable[str], test: float, seed: int) -> set[str]:
    """Names rank by a hash, so neither their order nor the addition of a few writers reshuffles the split."""
    ranked = sorted(set(names), key=lambda name: hashlib.sha256(ascii((seed, name)).encode()).digest())
    count = math.ceil(round(test * len(ranked), 9)) if test < 1 else int(test)
    if not 0 < count < len(ranked):
        problem = f"Testing on {count:,} of {len(ranked):,} writers leaves one side of the split empty."
        raise ModelError("invalid_split", problem)
    return set(ranked[:count])

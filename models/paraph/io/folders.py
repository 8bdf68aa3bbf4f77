"""Finding whose signatures a folder holds, and which of them are forgeries, from the paths alone."""

import hashlib
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from paraph.errors import ModelError, SignatureError
from paraph.io.layouts.described import Layout, described
from paraph.io.layouts.inferred import ADVICE, inferred

# `paraph augment` leaves this file in its output, which is then never mistaken for input.
JOURNAL_NAME = ".paraph-augment.jsonl"

_NEVER_SIGNATURES = re.compile(r"\..*|thumbs\.db|desktop\.ini|__macosx|__pycache__|(readme|licen[cs]e)(\.\w+)?", re.I)
_SUMMARISED = 5  # writers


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

    def summary(self) -> str:
        """The totals, and the first few writers with a file of each kind."""
        genuine, forged = (sum(len(getattr(one, kind)) for one in self.writers) for kind in ("genuine", "forgeries"))
        count = len(self.writers)
        lines = [f"Found {count:,} writer{'s' * (count != 1)}, with {genuine:,} genuine and {forged:,} forged in all."]
        for writer in self.writers[:_SUMMARISED]:
            kinds = ("genuine", writer.genuine), ("forged", writer.forgeries)
            parts = (f"{len(paths):,} {kind}" + (f" (first {paths[0]})" if paths else "") for kind, paths in kinds)
            lines.append(f"  {writer.id}: {', '.join(parts)}")
        return "\n".join(lines + [f"  and {count - _SUMMARISED:,} more"] * (count > _SUMMARISED))

    def listing(self) -> Iterator[tuple[str | None, str, Path]]:
        """Every file, after its writer and its kind."""
        for writer in self.writers:
            yield from ((writer.id, "genuine", path) for path in writer.genuine)
            yield from ((writer.id, "forgery", path) for path in writer.forgeries)
        yield from ((None, "ignored", path) for path in self.ignored)


def find_writers(root: Path, layout: Layout = ()) -> Survey:
    """With no `layout`, the names of the folders and files tell."""
    files = [PurePath(path.relative_to(root)) for path in files_under(root)]
    if not files:
        raise SignatureError("no_files", f"{root} holds no files.")
    labels = described(root, files, layout) if layout else inferred(root, files)
    if not labels:
        raise SignatureError("ambiguous_layout", f"Nothing says which files in {root} are genuine. {ADVICE}")
    writers: dict[str, WriterFiles] = {}
    for path in filter(labels.__contains__, files):
        name, forged = labels[path]
        writer = writers.setdefault(name, WriterFiles(name))
        (writer.forgeries if forged else writer.genuine).append(root / path)
    ignored = [root / path for path in files if path not in labels]
    return Survey([writers[name] for name in sorted(writers, key=natural_order)], ignored)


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


def held_out_names(names: Iterable[str], test: float, seed: int) -> set[str]:
    """Names rank by a hash, so neither their order nor the addition of a few writers reshuffles the split."""
    ranked = sorted(set(names), key=lambda name: hashlib.sha256(ascii((seed, name)).encode()).digest())
    count = math.ceil(round(test * len(ranked), 9)) if test < 1 else int(test)
    if not 0 < count < len(ranked):
        problem = f"Testing on {count:,} of {len(ranked):,} writers leaves one side of the split empty."
        raise ModelError("invalid_split", problem)
    return set(ranked[:count])

"""What a run was asked for, and what it reports of each writer."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypedDict

from paraph.io.folders import WriterFiles

Split = Literal["train", "test"]


@dataclass(frozen=True)
class Settings:
    """Everything that shapes the output. A run resumes only under the same settings."""

    n: int
    kind: str
    model: str
    options: dict[str, object]
    seed: int
    variation: float
    skill: float
    pen_formats: list[str]
    holdout: str | None
    holdout_writers: float | None
    canvas: list[int] | None
    transparent: bool
    real: bool
    reading: dict[str, Any]


@dataclass(frozen=True)
class Task:
    """One writer's work. `held` are the files that `--holdout` named, or all those of a writer `for_testing`."""

    writer: WriterFiles
    held: frozenset[Path]
    source: Path
    target: Path
    settings: Settings
    for_testing: bool


class Row(TypedDict):
    """A line of the manifest. `path` is relative to the output and `sources` to the input."""

    path: str
    writer: str
    split: Split
    kind: str
    origin: Literal["real", "synthetic"]
    modality: str
    model: str | None
    seed: int | None
    index: int | None
    sources: str


class Remark(TypedDict):
    file: str
    code: str
    detail: str


@dataclass
class Outcome:
    """`problems` are what was left out. A writer that is not `complete` is tried again by the next run."""

    writer: str
    rows: list[Row] = field(default_factory=list)
    problems: list[Remark] = field(default_factory=list)
    warnings: list[Remark] = field(default_factory=list)
    complete: bool = True

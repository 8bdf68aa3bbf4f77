"""Sample one writer's real files, and splitting them into training and test samples."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from paraph.errors import SignatureError
from paraph.io.reading import read
from paraph.io.samples import Sample
from paraph.io.specimens import require_real
from paraph.types import Kind, Modality, Signature
from paraph.verification.duplicates import originals
from paraph_server.cli.augment.holdout import how_many
from paraph_server.cli.augment.settings import Outcome, Remark, Split, Task


@dataclass(eq=False)
class RealFile:
    """`name` is the file's path within the input folder."""

    name: str
    signature: Signature
    kind: Kind
    split: Split


def read_specimens(task: Task, outcome: Outcome) -> dict[Modality, list[RealFile]]:
    """Files that cannot be used are noted in `outcome`."""
    groups: dict[tuple[Modality, Kind], list[RealFile]] = defaultdict(list)
    labelled: dict[Kind, list[Path]] = {"genuine": task.writer.genuine, "forgery": task.writer.forgeries}
    for kind, paths in labelled.items():
        for path in paths:
            name = path.relative_to(task.source).as_posix()
            try:
                reading = _read(path, kind, task.settings.reading)
            except SignatureError as error:
                outcome.problems.append(Remark(file=name, code=error.code, detail=error.message))
                continue
            outcome.warnings += [Remark(file=name, code="warning", detail=text) for text in reading.warnings]
            specimen = RealFile(name, reading.signature, kind, "test" if path in task.held else "train")
            groups[reading.signature.modality, kind].append(specimen)

    found: dict[Modality, list[RealFile]] = defaultdict(list)
    for (modality, _), group in groups.items():
        for specimen in group[len(group) - how_many(task.settings.holdout, len(group)) :]:
            specimen.split = "test"
        found[modality] += group
    return {modality: _without_copies(specimens, outcome) for modality, specimens in found.items()}


def _read(path: Path, kind: Kind, options: dict[str, Any]) -> Sample:
    try:
        reading = read(path, **options)
    except OSError as error:
        raise SignatureError("unreadable", f"The file cannot be opened: {error.strerror}.") from error
    require_real(reading, kind)
    return reading


def _without_copies(specimens: list[RealFile], outcome: Outcome) -> list[RealFile]:
    """A test sample wins over its copy, which would otherwise leak into training."""
    ranked = sorted(specimens, key=lambda specimen: specimen.split != "test")
    kept = set()
    for specimen, first in zip(ranked, originals([specimen.signature for specimen in ranked]), strict=True):
        if ranked[first] is specimen:
            kept.add(specimen)
        else:
            cause = f"Left out: it repeats {ranked[first].name}."
            outcome.warnings.append(Remark(file=specimen.name, code="duplicate", detail=cause))
    return [specimen for specimen in specimens if specimen in kept]

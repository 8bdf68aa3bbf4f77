"""The record of a run in its output folder: the settings, then a line for each finished writer."""

import csv
import hashlib
import json
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from paraph.io.folders import JOURNAL_NAME, files_under
from paraph_server.cli.augment.settings import Outcome, Row, Settings, Task
from paraph_server.cli.output import Failure

MANIFEST_NAME = "manifest.csv"


def fingerprint(task: Task) -> str:
    """Changes when the writer's files, their labels or their place in the split do, and with the release."""
    made_with = json.dumps([task.writer.id, asdict(task.settings), version("paraph")], sort_keys=True)
    digest = hashlib.sha256(made_with.encode())
    for label, paths in (("genuine", task.writer.genuine), ("forgery", task.writer.forgeries)):
        for path in paths:
            stamp = (status.st_size, status.st_mtime_ns) if path.exists() and (status := path.stat()) else None
            digest.update(ascii((label, path.relative_to(task.source).as_posix(), stamp, path in task.held)).encode())
    return digest.hexdigest()[:32]


class Journal:
    def __init__(self, target: Path, settings: Settings) -> None:
        self._target = target
        self._path = target / JOURNAL_NAME
        self._finished: dict[str, tuple[str, Outcome]] = {}
        lines = self._whole_lines()
        if lines:
            self._require_same(json.loads(lines[0]), asdict(settings))
            for entry in map(json.loads, lines[1:]):
                self._finished[entry["outcome"]["writer"]] = entry["fingerprint"], Outcome(**entry["outcome"])
        elif target.exists() and any(files_under(target)):
            raise Failure("output_not_empty", f"{target} already holds other files. Choose a new or empty folder.")
        else:
            target.mkdir(parents=True, exist_ok=True)
            self._append(asdict(settings))

    def finished(self, task: Task) -> Outcome | None:
        """What an earlier run did for this writer, if the input is the same and the output is still there."""
        seen, outcome = self._finished.get(task.writer.id, (None, None))
        if outcome is None or not outcome.complete or seen != fingerprint(task):
            return None
        return outcome if all((self._target / row["path"]).exists() for row in outcome.rows) else None

    def record(self, outcome: Outcome, seen: str) -> None:
        self._append({"fingerprint": seen, "outcome": asdict(outcome)})
        self._finished[outcome.writer] = seen, outcome

    def forget(self, writer: str) -> None:
        """The writer is about to be redone, so a run that stops halfway must not trust the old entry."""
        if writer in self._finished:
            self.record(Outcome(writer, complete=False), "")

    def write_manifest(self) -> Path:
        path = self._target / MANIFEST_NAME
        with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            table = csv.DictWriter(file, list(Row.__annotations__))
            table.writeheader()
            for writer in sorted(self._finished):
                table.writerows(
                    {key: _as_text(cell) for key, cell in row.items()} for row in self._finished[writer][1].rows
                )
        return path

    def _whole_lines(self) -> list[bytes]:
        if not self._path.exists():
            return []
        with self._path.open("r+b") as file:
            # A killed run may have left half a line.
            whole, newline, _ = file.read().rpartition(b"\n")
            file.truncate(len(whole + newline))
        return whole.splitlines()

    def _append(self, entry: dict[str, object]) -> None:
        with self._path.open("a", encoding="ascii") as file:
            file.write(json.dumps(entry) + "\n")

    def _require_same(self, earlier: dict[str, object], now: dict[str, object]) -> None:
        if changes := [f"{name} {was}, not {now.get(name)}" for name, was in earlier.items() if was != now.get(name)]:
            raise Failure(
                "other_settings",
                f"{self._target} was made with {'; '.join(changes)}. Repeat those settings or choose another folder.",
            )


def _as_text(cell: object) -> object:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell

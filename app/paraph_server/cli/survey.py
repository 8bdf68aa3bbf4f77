"""What the commands that take a folder of writers do first: say what they understood, and check it."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import click

from paraph.io.folders import Survey, find_writers
from paraph_server.cli.output import print_json, print_table, printable, progress_bars, warn_of_ignored

dry_run_option = click.option(
    "--dry-run", is_flag=True, help="List each file's writer and kind, check the writers, and do nothing more."
)


@dataclass(frozen=True)
class Surveyor:
    layout: tuple[str, ...]
    allow_mixed: bool

    def survey(self, folder: Path, reading: Mapping[str, Any] | None = None, most: int | None = None) -> Survey:
        """`most` keeps only the first so many writers."""
        found = find_writers(folder, self.layout)
        found = replace(found, writers=found.writers[:most])
        click.echo(printable(found.summary()), err=True)
        warn_of_ignored(found)
        if not self.allow_mixed:
            from paraph.verification.mixtures import require_unmixed

            with progress_bars() as bars:
                require_unmixed(bars.track(found.writers, description="Checking the writers"), reading or {})
        return found


def layout_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets them as one object, `surveyor`."""

    @click.option(
        "--layout",
        metavar="PATTERN|CSV",
        multiple=True,
        help="Who signed each file, where the paths are misread: a pattern such as '{writer}_*' or "
        "'forgery=copies/{writer}/*', or a CSV file with the columns path, writer and kind. Repeatable.",
    )
    @click.option("--allow-mixed", is_flag=True, help="Go on even if a writer's signatures look like several people's.")
    @functools.wraps(command)
    def packed(layout: tuple[str, ...], allow_mixed: bool, **arguments: Any) -> None:  # noqa: ANN401
        command(surveyor=Surveyor(layout, allow_mixed), **arguments)

    return packed


def print_files(survey: Survey, as_json: bool) -> None:
    if as_json:
        print_json({"writers": [asdict(writer) for writer in survey.writers], "ignored": survey.ignored})
    else:
        print_table(["WRITER", "KIND", "FILE"], survey.listing())

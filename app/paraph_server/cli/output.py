"""How commands speak: results on stdout, as text or JSON; progress, warnings and errors on stderr."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from enum import IntEnum
from typing import IO, TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from rich.progress import Progress

    from paraph.io.folders import Survey

_JSON_WANTED = "paraph.json"


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    USAGE = 2
    PARTLY_DONE = 3
    REVIEW = 4
    REJECT = 5
    INTERRUPTED = 130


class Failure(click.ClickException):
    """Ends the command with status 1. Under `--json`, stdout gets the code and the message too."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        context = click.get_current_context(silent=True)
        self.as_json = bool(context and context.meta.get(_JSON_WANTED))

    def format_message(self) -> str:
        return printable(self.message)

    def show(self, file: IO[Any] | None = None) -> None:
        super().show(file)
        if self.as_json:
            print_json({"error": {"code": self.code, "detail": self.message}})


@contextmanager
def explained() -> Iterator[None]:
    """Report refusals and file errors in a line. Anything else is a bug, and keeps its traceback."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}." if error.filename else str(error)
        raise Failure("os_error", cause) from error
    except Exception as error:
        # The project's own errors all have these two; importing their classes would slow every start.
        code, message = getattr(error, "code", None), getattr(error, "message", None)
        if isinstance(error, click.ClickException) or not (isinstance(code, str) and isinstance(message, str)):
            raise
        raise Failure(code, message) from error


def _remember_json(context: click.Context, _option: click.Parameter, wanted: bool) -> bool:
    context.meta[_JSON_WANTED] = wanted
    return wanted


json_option = click.option("--json", "as_json", is_flag=True, callback=_remember_json, help="Print the result as JSON.")


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2, default=str))


def printable(text: object) -> str:
    """File names and writer ids must not steer the terminal."""
    return "".join(letter if letter.isprintable() or letter == "\n" else ascii(letter)[1:-1] for letter in str(text))


def say(text: str) -> None:
    click.echo(printable(text))


def warn(text: str) -> None:
    click.echo(f"{click.style('Warning:', fg='yellow')} {printable(text)}", err=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def local_time(moment: datetime) -> str:
    return moment.astimezone().strftime("%Y-%m-%d %H:%M")


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """One line a row and nothing cut short, so that ids can be copied and the output piped."""
    cells = [list(headers), *([printable("-" if cell is None else cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for position, row in enumerate(cells):
        line = "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        click.secho(line, bold=position == 0)


def progress_bars() -> "Progress":
    """A rich `Progress` on stderr that draws only on a terminal."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    console = Console(stderr=True)
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(compact=True, elapsed_when_finished=True),
        console=console,
        disable=not console.is_terminal,
        redirect_stdout=False,
    )


def warn_of_ignored(survey: "Survey") -> None:
    if survey.ignored:
        warn(f"Ignored {counted(len(survey.ignored), 'file')} belonging to no writer, such as {survey.ignored[0]}.")

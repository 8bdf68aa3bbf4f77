"""Options that several commands share."""

import functools
import math
from collections.abc import Callable
from typing import Any

import click

ENCODINGS = ("png", "json", "csv", "signature_pad", "inkml", "svg")
SEED = click.IntRange(0, 2**32 - 1)


def _as_pairs(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if malformed := [text for text in given if "=" not in text]:
        raise click.BadParameter(f"Write NAME=VALUE, such as epochs=200, not {malformed[0]!r}.")
    return dict(text.split("=", 1) for text in given)


def _a_number(_context: click.Context, _option: click.Parameter, value: float) -> float:
    if math.isnan(value):  # It passes every range check.
        raise click.BadParameter("nan is not a number.")
    return value


def _as_box(_context: click.Context, _option: click.Parameter, given: str | None) -> list[float] | None:
    if given is None:
        return None
    try:
        x, y, width, height = map(float, given.split(","))
    except ValueError:
        raise click.BadParameter("Write four numbers with commas between, such as 120,800,600,200.") from None
    return [x, y, width, height]


training_options = click.option(
    "--option",
    "options",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_as_pairs,
    help="A training option of the model, such as epochs=200. Repeatable.",
)
variation = click.option(
    "--variation",
    type=click.FloatRange(0.1, 3),
    default=1.0,
    callback=_a_number,
    help="1 is the writer's natural amount.",
)
skill = click.option(
    "--skill",
    type=click.FloatRange(0, 1),
    default=0.5,
    callback=_a_number,
    help="Of forgeries: from a rough imitation to a careful tracing.",
)
transparent = click.option("--transparent", is_flag=True, help="Give PNG files a transparent background.")
model = click.option("--model", help="The generator.  [default: paraph]")
modality = click.option("--modality", type=click.Choice(["image", "pen"]), help="For a writer who has both.")
timeout = click.option("--timeout", type=click.FloatRange(0), help="Seconds to wait for training.  [default: no limit]")


def read_options(command: Callable[..., None]) -> Callable[..., None]:
    """What a file does not say itself. The command gets them as one dict, `reading`."""

    @click.option("--page", type=click.IntRange(1), help="The page of a PDF or TIFF, from 1.")
    @click.option(
        "--crop",
        metavar="X,Y,WIDTH,HEIGHT",
        callback=_as_box,
        help="Where the signature is: in pixels, PDF points or fractions of the page.",
    )
    @click.option("--y-up/--y-down", default=None, help="Which way y points in pen data.  [default: the format's]")
    @click.option("--time-unit", type=click.Choice(["s", "ms", "us", "ns"]), help="Of pen data.  [default: inferred]")
    @functools.wraps(command)
    def packed(**arguments: Any) -> None:  # noqa: ANN401
        reading = {name: arguments.pop(name) for name in ("page", "crop", "y_up", "time_unit")}
        command(reading=reading, **arguments)

    return packed

import sys
from pathlib import Path

import click

from paraph_client import Paraph, ReadOptions, Verification
from paraph_server.cli import options as shared
from paraph_server.cli.output import Exit, Failure, counted, print_json, say, warn
from paraph_server.cli.remote import connected

_STATUS = {"accept": Exit.DONE, "review": Exit.REVIEW, "reject": Exit.REJECT}
_COLOUR = {"accept": "green", "review": "yellow", "reject": "red"}
_FLAGS = {
    "replay": "It repeats a reference or an earlier probe, so it cannot be accepted.",
    "synthetic": "It is a synthetic sample, so it cannot be accepted.",
}


@click.command()
@click.argument("writer")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--operating-point", help="strict, balanced or lenient.  [default: balanced]")
@click.option("--verifier", help="The verifier.  [default: paraph]")
@click.option("--picture", type=click.Path(dir_okay=False, path_type=Path), help="Save the differences as a new PNG.")
@shared.read_options
@connected
def verify(
    paraph: Paraph,
    writer: str,
    file: Path,
    picture: Path | None,
    operating_point: str | None,
    verifier: str | None,
    reading: ReadOptions,
    as_json: bool,
) -> None:
    """Check the signature in FILE (or - for stdin) against WRITER's references.

    The exit status is 0 for accept, 4 for review and 5 for reject. An unreadable file is an error, with status 1.
    """
    # Checked first, since sending the same probe again would be flagged as a replay.
    if picture and picture.exists():
        raise Failure("output_exists", f"{picture} already exists. Choose another name for the picture.")
    if picture:
        picture.parent.mkdir(parents=True, exist_ok=True)
    probe = sys.stdin.buffer.read() if str(file) == "-" else file
    result = paraph.verify(
        writer, probe, picture=picture is not None, operating_point=operating_point, verifier=verifier, **reading
    )
    if picture:
        picture.write_bytes(result.picture_png)
    if as_json:
        print_json(result.model_dump(mode="json", exclude={"picture"}))
    else:
        describe_verification(result)
    click.get_current_context().exit(_STATUS[result.decision])


def describe_verification(result: Verification, lead: str = "") -> None:
    for warning in result.warnings:
        warn(warning)
    decision = click.style(result.decision.upper(), fg=_COLOUR[result.decision], bold=True)
    limits = f"accept from {result.thresholds.accept:.3f}, review from {result.thresholds.review:.3f}"
    click.echo(f"{lead}{decision}  score {result.score:.3f} ({limits}; {counted(result.references, 'reference')})")
    flags = [_FLAGS.get(flag, flag) for flag in result.flags]
    for reason in [*flags, *(difference.text for difference in result.differences), *result.notes]:
        say(f"{' ' * len(lead)}  - {reason}")

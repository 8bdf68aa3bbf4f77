from pathlib import Path
from typing import Any

import click

from paraph_server.cli import options as shared
from paraph_server.cli.output import Exit, counted, json_option, print_json, print_table


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@shared.read_options
@json_option
def inspect(files: tuple[Path, ...], reading: dict[str, Any], as_json: bool) -> None:
    """Show how FILES are read, and how good a signature each holds.

    The exit status is 3 if some cannot be read, and 1 if none can.
    """
    found = [{"file": str(file)} | _described(file, reading) for file in files]
    if as_json:
        print_json(found)
    else:
        print_table(["FILE", "FORMAT", "SIZE", "COMPLEXITY", "REMARKS"], map(_row, found))
    if unread := sum("error" in each for each in found):
        click.get_current_context().exit(Exit.FAILED if unread == len(found) else Exit.PARTLY_DONE)


def _described(file: Path, options: dict[str, Any]) -> dict[str, Any]:
    from paraph.errors import SignatureError
    from paraph.io.reading import read
    from paraph_server.operations.reading import describe

    try:
        reading = read(file, **options)
    except SignatureError as error:
        return {"error": {"code": error.code, "detail": error.message}}
    return describe(reading).model_dump(exclude_none=True) | {"synthetic": reading.synthetic}


def _row(found: dict[str, Any]) -> list[object]:
    if "error" in found:
        return [found["file"], None, None, None, found["error"]["detail"]]
    if found["modality"] == "pen":
        size = f"{counted(found['strokes'], 'stroke')}, {counted(found['points'], 'point')}"
    else:
        size = f"{found['width']} x {found['height']} px"
    remarks = ["Marked as synthetic."] * found["synthetic"] + found["warnings"]
    return [found["file"], found["format"], size, f"{found['quality']['complexity']:.2f}", " ".join(remarks)]

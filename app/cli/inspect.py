from pathlib import Path
from typing import Any

import click

from app.cli import options as shared
from app.cli.output import Exit, counted, json_option, print_json, print_table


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
    from app.operations.reading import describe
    from signatures.errors import SignatureError
    from signatures.limits import MAX_FILE_BYTES, require_at_most
    from signatures.reading import ReadOptions, read

    try:
        require_at_most(file.stat().st_size, MAX_FILE_BYTES, "bytes")
        reading = read(file.read_bytes(), ReadOptions(**options))
    except SignatureError as error:
        return {"error": {"code": error.code, "detail": error.message}}
    return describe(reading).model_dump(exclude_none=True) | {"synthetic": reading.marked_synthetic}


def _row(found: dict[str, Any]) -> list[object]:
    if "error" in found:
        return [found["file"], None, None, None, found["error"]["detail"]]
    if found["modality"] == "pen":
        size = f"{counted(found['strokes'], 'stroke')}, {counted(found['points'], 'point')}"
    else:
        size = f"{found['width']} x {found['height']} px"
    remarks = ["Marked as synthetic."] * found["synthetic"] + found["warnings"]
    return [found["file"], found["format"], size, f"{found['quality']['complexity']:.2f}", " ".join(remarks)]

"""`--holdout`: which real samples are kept for testing."""

import math
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from fractions import Fraction
from pathlib import Path

import click

_AMOUNT = re.compile(r"(?P<count>\d+)|(?P<share>\d*\.\d+)|(?P<percent>\d*\.?\d+)%")


def amount(holdout: str | None) -> int | Fraction | None:
    """A count or a share, or None if files are named instead."""
    match = _AMOUNT.fullmatch(holdout or "0")
    if not match:
        return None
    if match["count"]:
        return int(match["count"])
    share = Fraction(match["share"]) if match["share"] else Fraction(match["percent"]) / 100
    if not 0 < share < 1:
        raise click.BadParameter("A share to hold out lies between 0 and 1, such as 0.2 or 20%.")
    return share


def how_many(holdout: str | None, available: int) -> int:
    wanted = amount(holdout) or 0
    return min(available, wanted if isinstance(wanted, int) else math.ceil(wanted * available))


def named_files(holdout: str | None, root: Path, files: Sequence[Path]) -> frozenset[Path]:
    """The files that a pattern or a list names. One that names nothing would leak test data, so it is an error."""
    if holdout is None or amount(holdout) is not None:
        return frozenset()
    by_name = {name: path for path in files for name in (path.relative_to(root).as_posix(), str(path.resolve()))}

    def look_up(name: str) -> Path | None:
        return by_name.get(Path(name).as_posix()) or by_name.get(str(Path(name).resolve()))

    if one := look_up(holdout):
        return frozenset([one])
    if Path(holdout).is_file():
        lines = Path(holdout).read_text("utf-8-sig", errors="replace").splitlines()
        listed = {line.strip(): look_up(line.strip()) for line in lines if line.strip()}
        if missing := [name for name, path in listed.items() if path is None]:
            raise _refusal(f"{holdout} lists {missing[0]!r}, which is not a signature file in {root}.")
        found = {path for path in listed.values() if path}
    else:
        found = {path for path in files if fnmatchcase(f"/{path.relative_to(root).as_posix()}", f"*/{holdout}")}
    if not found:
        raise _refusal(f"{holdout!r} names no file in {root}.")
    return frozenset(found)


def _refusal(cause: str) -> click.BadParameter:
    return click.BadParameter(cause, param_hint="--holdout")


def writers_amount(_context: click.Context, _option: click.Parameter, given: str | None) -> float | None:
    """`--holdout-writers`, as a count or a share."""
    if given is None:
        return None
    if not _AMOUNT.fullmatch(given) or not (wanted := amount(given)):
        raise click.BadParameter("Give a number of writers, such as 5, or a share, such as 0.2 or 20%.")
    return float(wanted)

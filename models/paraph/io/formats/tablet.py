"""The bare columns of numbers in three corpora: SVC2004 and SigComp, where y points up, and SUSIG."""

import re

import numpy as np

from paraph.errors import SignatureError
from paraph.io.cleaning.outlying import Flags
from paraph.io.cleaning.pen import Recording
from paraph.io.formats.table import lines_of
from paraph.limits import MAX_POINTS, require_at_most
from paraph.types import Floats

_COUNT_THEN_ROW = re.compile(r"\s*+\d{1,9}[ \t]*+[\r\n]\s*+(?:-?[\d.]++[ \t]++){3}\d")
_THREE_COLUMNS = re.compile(r"\s*+\d++[ \t]++\d++[ \t]++\d++[ \t]*+[\r\n]")
_DATA_SIZE = re.compile(r"\s*+X\W++Y\W[^\r\n]{0,80}\s++Data ?Size\W++(\d{1,9})", re.IGNORECASE)
_SIGCOMP_STEP_MS = 5.0
_FEWEST_IN_AIR = 2
_LATEST = 1e19


def read_svc(text: str) -> Recording | None:
    """A count, then `x y t button`, with `azimuth altitude pressure` in Task 2."""
    if not _COUNT_THEN_ROW.match(text):
        return None
    count, *lines = _filled_lines(text)
    rows = _counted_rows(lines, (4, 7), "SVC2004", int(count))
    channels = dict(zip(("x", "y", "t", "button", "azimuth", "altitude", "pressure"), rows.T, strict=False))
    up = np.isin(channels.pop("button"), (0, 2, 4))
    down = ~up if _in_the_air(up, channels["t"]) else np.ones_like(up)
    return Recording("svc2004", channels, np.cumsum(up), down, y_up=True)


def _in_the_air(up: Flags, t: Floats) -> bool:
    """SVC2004 marks only each stroke's first point as up. Later .svc files go on sampling while the pen is up."""
    if not (up[1:] & up[:-1]).any():
        return False
    steps = np.diff(np.nan_to_num(t).clip(-_LATEST, _LATEST))
    unbroken = up[1:] & up[:-1] & (steps <= 2.5 * np.quantile(steps, 0.75))
    return bool(np.count_nonzero(unbroken) >= max(_FEWEST_IN_AIR, np.count_nonzero(up) / 2))


def read_susig(text: str) -> Recording | None:
    """A line of names, `DataSize: n`, then `x y t pressure end`, where `end` is 1 at a stroke's last point."""
    if not (head := _DATA_SIZE.match(text)):
        return None
    lines = _filled_lines(text[head.end() :].replace(",", " "))
    x, y, t, pressure, end = _counted_rows(lines, (5,), "SUSIG", int(head[1])).T
    stroke = np.cumsum(np.append(False, end != 0)[:-1])
    return Recording("susig", {"x": x, "y": y, "t": t, "pressure": pressure}, stroke)


def read_hwr(text: str) -> Recording | None:
    """`x y pressure` at 200 Hz, with no clock."""
    if not _THREE_COLUMNS.match(text):
        return None
    x, y, pressure = _rows(_filled_lines(text), (3,), "SigComp HWR").T
    if pressure[-1] > pressure[0] and np.mean(pressure[1:] >= pressure[:-1]) > 0.95:
        raise SignatureError(
            "ambiguous", "The third column only rises, so it is not SigComp's pressure. Add a header such as x y t."
        )
    channels = {"x": x, "y": y, "t": np.arange(len(x)) * _SIGCOMP_STEP_MS, "pressure": pressure}
    return Recording("sigcomp_hwr", channels, y_up=True, time_unit="ms")


def _filled_lines(text: str) -> list[str]:
    return [line for line in lines_of(text) if line.strip()]


def _counted_rows(lines: list[str], widths: tuple[int, ...], name: str, count: int) -> Floats:
    rows = _rows(lines, widths, name) if lines else np.empty((0, widths[0]))
    if len(rows) != count:
        raise SignatureError("invalid_pen_data", f"The {name} file announces {count} points and has {len(rows)}.")
    return rows


def _rows(lines: list[str], widths: tuple[int, ...], name: str) -> Floats:
    require_at_most(len(lines), MAX_POINTS, "points")
    width = len(lines[0].split(maxsplit=max(widths)))
    rows = np.empty((len(lines), width))
    for place, line in enumerate(lines):
        try:
            words = line.split(maxsplit=width)
            if len(words) != width or width not in widths:
                raise ValueError
            rows[place] = [float(word) for word in words]
        except ValueError:
            expected = width if width in widths else " or ".join(map(str, widths))
            message = f"Point {place + 1} of the {name} file is not {expected} numbers."
            raise SignatureError("invalid_pen_data", message) from None
    return rows

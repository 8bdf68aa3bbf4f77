"""The bare columns of numbers from two competitions' tablets, SVC2004 and SigComp. y points up in both."""

import re

import numpy as np

from paraph.errors import SignatureError
from paraph.io.cleaning.pen import Recording
from paraph.io.formats.table import lines_of
from paraph.limits import MAX_POINTS, require_at_most
from paraph.types import Floats

_COUNT_THEN_ROW = re.compile(r"\s*+\d{1,9}[ \t]*+[\r\n]\s*+(?:-?[\d.]++[ \t]++){3}\d")
_THREE_COLUMNS = re.compile(r"\s*+\d++[ \t]++\d++[ \t]++\d++[ \t]*+[\r\n]")
_SIGCOMP_STEP_MS = 5.0


def read_svc(text: str) -> Recording | None:
    """A count, then `x y t button`, with `azimuth altitude pressure` in Task 2."""
    if not _COUNT_THEN_ROW.match(text):
        return None
    count, *lines = [line for line in lines_of(text) if line.strip()]
    rows = _rows(lines, (4, 7), "SVC2004")
    if len(rows) != int(count):
        message = f"The SVC2004 file announces {int(count)} points and has {len(rows)}."
        raise SignatureError("invalid_pen_data", message)
    channels = dict(zip(("x", "y", "t", "button", "azimuth", "altitude", "pressure"), rows.T, strict=False))
    stroke = np.cumsum(np.isin(channels.pop("button"), (0, 2, 4)).astype(np.int64))
    return Recording("svc2004", channels, stroke, down=np.ones(len(rows), bool), y_up=True)


def read_hwr(text: str) -> Recording | None:
    """`x y pressure` at 200 Hz, with no clock."""
    if not _THREE_COLUMNS.match(text):
        return None
    x, y, pressure = _rows([line for line in lines_of(text) if line.strip()], (3,), "SigComp HWR").T
    if pressure[-1] > pressure[0] and np.mean(pressure[1:] >= pressure[:-1]) > 0.95:
        raise SignatureError(
            "ambiguous", "The third column only rises, so it is not SigComp's pressure. Add a header such as x y t."
        )
    channels = {"x": x, "y": y, "t": np.arange(len(x)) * _SIGCOMP_STEP_MS, "pressure": pressure}
    return Recording("sigcomp_hwr", channels, y_up=True, time_unit="ms")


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

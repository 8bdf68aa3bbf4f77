"""The cells of a table as numbers, with a decimal point or comma but never a guess between them."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime

import numpy as np

from paraph.errors import SignatureError
from paraph.types import Floats

_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_POINT_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")
_DATE = re.compile(r"\d{4}-\d\d-\d\d[T ]\d")


@dataclass(frozen=True)
class Cells:
    """`lines` holds each row's line in the file, or its number among the points. Messages never quote pen data."""

    columns: dict[str, list[str]]
    lines: list[int] = field(default_factory=list)
    place: str = "on line"

    def require_decimal_points(self, names: list[str]) -> None:
        """Refuse 1.234 beside 987, unless some other number shows that a point marks decimals."""
        pointed = {name: [row for row, cell in enumerate(self.columns[name]) if "." in cell] for name in names}
        if not all(
            _POINT_MAYBE_THOUSANDS.fullmatch(self.columns[name][row]) for name in names for row in pointed[name]
        ):
            return
        for name, rows in pointed.items():
            # Where all of a channel has points, and x and y agree, either reading gives the same signature.
            if rows and (len(rows) < len(self.lines) or (name in "xy" and len(pointed["x"]) != len(pointed["y"]))):
                problem = "has a point that could mark decimals or thousands. Save numbers without thousands separators"
                raise self.error("ambiguous", name, rows[0], problem)

    def numbers(self, names: list[str]) -> dict[str, Floats]:
        commas = [(name, row) for name in names for row, cell in enumerate(self.columns[name]) if "," in cell]
        if commas and all(_MAYBE_THOUSANDS.fullmatch(self.columns[name][row]) for name, row in commas):
            problem = "has a comma that could mark decimals or thousands. Save the file with decimal points"
            raise self.error("ambiguous", *commas[0], problem)
        if commas and any("." in cell for name in names for cell in self.columns[name]):
            problem = "has a comma, and the file also has points. Save numbers without thousands separators"
            raise self.error("ambiguous", *commas[0], problem)
        return {name: self._column(name) for name in names}

    def _column(self, name: str) -> Floats:
        cells = self.columns[name]
        convert = _epoch_milliseconds if name == "t" and _DATE.match(cells[0]) else float
        values = np.empty(len(cells))
        for row, cell in enumerate(cells):
            try:
                values[row] = convert(cell.replace(",", "."))
            except (ValueError, OverflowError):
                problem = "is not a plain number, free of words and thousands separators" if cell else "is empty"
                raise self.error("invalid_pen_data", name, row, problem) from None
        if not (finite := np.isfinite(values)).all():
            raise self.error("invalid_pen_data", name, int(finite.argmin()), "is not a finite number")
        return values

    def error(self, code: str, name: str, row: int, problem: str) -> SignatureError:
        return SignatureError(code, f"The {name} {self.place} {self.lines[row]} {problem}.")


def _epoch_milliseconds(cell: str) -> float:
    moment = datetime.fromisoformat(cell)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000

"""CSV and TSV with named columns, MOBISIG among them."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from paraph.errors import SignatureError
from paraph.io.cleaning.pen import Recording
from paraph.io.formats import names, unnamed
from paraph.io.formats.cells import Cells
from paraph.io.formats.native import CHANNELS, plain
from paraph.io.formats.stroke_marks import TRUTH, strokes_in
from paraph.limits import MAX_POINTS, require_at_most
from paraph.types import PenSignature

_SEPARATORS = ",;\t| "
_HEADER_WITHIN, _LONGEST_HEADER = 40, 4000  # lines, characters
_COMMENT = re.compile(r"```|#(?![A-Z][A-Z/0]*[!?]|N/[AVD]$)")  # a spreadsheet's #N/A is a bad cell
_BARE_ROW = re.compile(r"\s*+[\w.-]++([,;\t])")


@dataclass(frozen=True)
class _Header:
    line: int
    separator: str
    labels: list[str]


def lines_of(text: str) -> list[str]:
    """Room is left for a blank line after each row, as Python's csv module writes on Windows."""
    if max(text.count("\n"), text.count("\r")) > 2 * MAX_POINTS + _HEADER_WITHIN:
        raise SignatureError("too_many_points", f"The file has more than the limit of {MAX_POINTS:,} points.")
    return re.split(r"\r{0,2}\n|\r", text)


def read(text: str) -> Recording | None:
    header = _find_header(text)
    if header is None:
        return None
    lines = lines_of(text)[header.line :]
    if header.separator == " ":
        lines = [line.strip().replace("\t", " ") for line in lines]
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True)
    try:
        rows = ((header.line + reader.line_num, row) for row in reader)
        return _recording("csv", header.labels, rows, may_group_digits=header.separator != ",")
    except csv.Error as error:
        raise _invalid(f"Line {header.line + reader.line_num} is not valid CSV: {error}.") from None


def read_without_header(text: str) -> Recording | None:
    """Only with a column of events, without which rows of numbers could be anything."""
    if not (start := _BARE_ROW.match(text)):
        return None
    rows = [[cell.strip() for cell in line.split(start[1], unnamed.MOST_COLUMNS)] for line in lines_of(text.strip())]
    labels = unnamed.labels_of([row for row in rows if any(row)])
    if not labels or "event" not in labels:
        return None
    return _recording("csv", labels, enumerate(rows, 1), may_group_digits=start[1] != ",")


def from_points(labels: list[str], rows: list[list[str]], *, synthetic: bool) -> Recording:
    """The same table, from JSON."""
    recording = _recording("json_points", labels, enumerate(rows, 1), place="of point")
    return replace(recording, synthetic=synthetic or recording.synthetic)


def _find_header(text: str) -> _Header | None:
    for number, line in enumerate(lines_of(text[: _HEADER_WITHIN * 400])[:_HEADER_WITHIN], 1):
        for separator in _SEPARATORS if len(line) < _LONGEST_HEADER else "":
            bare = line.lstrip("#% ").rstrip(" ")
            labels = next(csv.reader([bare], delimiter=separator, skipinitialspace=True))
            prose = separator == " " and sum(not names.meaning(label) for label in labels) > len(labels) / 2
            if {"x", "y"} <= set(map(names.meaning, labels)) and not prose:
                return _Header(number, separator, labels)
    return None


def _recording(
    format_name: str,
    labels: list[str],
    rows: Iterable[tuple[int, list[str]]],
    *,
    may_group_digits: bool = False,
    place: str = "on line",
) -> Recording:
    places = _places(labels)
    cells, after_blank, blank = Cells({name: [] for name in places}, place=place), [], False
    unit = names.time_unit(labels[places["t"]]) if "t" in places else None
    width = max(places.values()) + 1
    for line, row in rows:
        if not "".join(row).strip() or _COMMENT.match(row[0]):
            blank = True
            continue
        if "".join(row[len(labels) :]).strip():
            raise _invalid(f"Line {line} has more values than the header has names. Is a comma inside a number?")
        row += [""] * (width - len(row))
        if not cells.lines and not re.search(r"\d", row[places["x"]] + row[places["y"]]):  # a row of units
            unit = unit or (names.time_unit(f"t({row[places['t']].strip('[( ')}") if "t" in places else None)
            continue
        for name, column in places.items():
            cells.columns[name].append(row[column].strip())
        cells.lines.append(line)
        after_blank.append(blank)
        blank = False
        require_at_most(len(cells.lines), MAX_POINTS, "points")

    filled = {name for name, column in cells.columns.items() if any(column)} | {"x", "y"}
    if len(set(cells.columns.get("signature", ())) - {""}) > 1:
        raise SignatureError("ambiguous", "The table holds several signatures or writers. Send one signature a file.")
    numbers = cells.numbers([name for name in (*CHANNELS, "velocityx", "velocityy") if name in filled])
    if may_group_digits:
        cells.require_decimal_points(list(numbers))
    stroke, down = strokes_in(cells, numbers.get("pressure"))
    if {"velocityx", "velocityy", "t"} <= filled and stroke is None:
        at_rest = (numbers["velocityx"] == 0) & (numbers["velocityy"] == 0)
        steps = np.diff(numbers["t"], prepend=0)
        format_name, stroke = "mobisig", np.cumsum(at_rest & (steps > 2 * np.median(steps)))
    if stroke is None and down is None and not filled & {"t", "pressure"} and np.mean([0, *after_blank]) < 0.4:
        stroke = np.cumsum(after_blank)
    synthetic = any(TRUTH.get(value.lower()) for value in cells.columns.get("synthetic", ()))
    channels = {name: numbers[name] for name in CHANNELS if name in numbers}
    return Recording(format_name, channels, stroke, down, time_unit=unit, synthetic=synthetic)


def _places(labels: list[str]) -> dict[str, int]:
    """Where each known column is. Of two with one meaning, the one with the usual name counts."""
    found: dict[str, list[int]] = {}
    for place, label in enumerate(labels):
        if name := names.meaning(label):
            found.setdefault(name, []).append(place)
    places = {}
    for name, candidates in found.items():
        usual = [place for place in candidates if labels[place].strip().casefold() == name] or candidates
        if len(usual) > 1 and name in CHANNELS:
            raise SignatureError("ambiguous", f"Columns {usual[0] + 1} and {usual[1] + 1} both give {name}. Keep one.")
        places[name] = usual[0]
    return places


def _invalid(message: str) -> SignatureError:
    return SignatureError("invalid_pen_data", message)


def write(pen: PenSignature, synthetic: bool) -> bytes:
    columns: dict[str, list[float]] = {"stroke": (pen.starts.searchsorted(range(len(pen.x)), "right") - 1).tolist()}
    columns |= {name: plain(values) for name, values in pen.channels.items()}
    if synthetic:
        columns["synthetic"] = [1] * len(pen.x)
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows).encode()

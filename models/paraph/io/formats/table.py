"""CSV and TSV with named columns, MOBISIG among them, and the same table as a JSON array of rows."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np

from paraph.errors import SignatureError
from paraph.io.cleaning.outlying import Flags
from paraph.io.cleaning.pen import Recording
from paraph.io.formats import names
from paraph.io.formats.cells import Cells
from paraph.io.formats.native import CHANNELS, plain
from paraph.limits import MAX_POINTS, require_at_most
from paraph.types import Ints, PenSignature

_SEPARATORS = ",;\t| "
_HEADER_WITHIN, _LONGEST_HEADER = 40, 4000  # lines, characters
_DOWN = {"1": True, "true": True, "down": True, "yes": True, "0": False, "false": False, "up": False, "no": False}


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
        return _recording("csv", header.labels, ((header.line + reader.line_num, row) for row in reader))
    except csv.Error as error:
        raise _invalid(f"Line {header.line + reader.line_num} is not valid CSV: {error}.") from None


def read_records(document: object) -> Recording | None:
    """[{"x": 0, "y": 40, "t": 0}, ...]"""
    if not isinstance(document, list) or not document or not all(isinstance(row, dict) for row in document):
        return None
    labels = [label for label in islice(document[0], 64) if names.meaning(label)]
    if not {"x", "y"} <= set(map(names.meaning, labels)):
        return None
    rows = (["" if row.get(label) is None else str(row[label]) for label in labels] for row in document)
    return _recording("json_points", labels, enumerate(rows, 1))


def _find_header(text: str) -> _Header | None:
    for number, line in enumerate(lines_of(text[: _HEADER_WITHIN * 400])[:_HEADER_WITHIN], 1):
        for separator in _SEPARATORS if len(line) < _LONGEST_HEADER else "":
            bare = line.lstrip("#% ").rstrip(" ")
            labels = next(csv.reader([bare], delimiter=separator, skipinitialspace=True))
            prose = separator == " " and sum(not names.meaning(label) for label in labels) > len(labels) / 2
            if {"x", "y"} <= set(map(names.meaning, labels)) and not prose:
                return _Header(number, separator, labels)
    return None


def _recording(format_name: str, labels: list[str], rows: Iterable[tuple[int, list[str]]]) -> Recording:
    places = _places(labels)
    cells, after_blank, blank = Cells({name: [] for name in places}), [], False
    unit = names.time_unit(labels[places["t"]]) if "t" in places else None
    width = max(places.values()) + 1
    for line, row in rows:
        if not "".join(row).strip() or row[0].startswith(("#", "```")):
            blank = True
            continue
        if "".join(row[len(labels) :]).strip():
            raise _invalid(f"Line {line} has more values than the header has names. Is a comma inside a number?")
        row += [""] * (width - len(row))
        if not cells.lines and not re.search(r"\d", row[places["x"]] + row[places["y"]]):  # a row of units
            unit = unit or (names.time_unit(f"t({row[places['t']].strip('[( ')}") if "t" in places else None)
            continue
        for name, place in places.items():
            cells.columns[name].append(row[place].strip())
        cells.lines.append(line)
        after_blank.append(blank)
        blank = False
        require_at_most(len(cells.lines), MAX_POINTS, "points")

    filled = {name for name, column in cells.columns.items() if any(column)} | {"x", "y"}
    if len(set(cells.columns.get("signature", ())) - {""}) > 1:
        raise SignatureError("ambiguous", "The table holds several signatures or writers. Send one signature a file.")
    numbers = cells.numbers([name for name in (*CHANNELS, "velocityx", "velocityy") if name in filled])
    stroke, down = _strokes({name: cells.columns[name] for name in filled})
    if {"velocityx", "velocityy", "t"} <= filled and stroke is None:
        at_rest = (numbers["velocityx"] == 0) & (numbers["velocityy"] == 0)
        steps = np.diff(numbers["t"], prepend=0)
        format_name, stroke = "mobisig", np.cumsum(at_rest & (steps > 2 * np.median(steps)))
    if stroke is None and down is None and not filled & {"t", "pressure"} and np.mean([0, *after_blank]) < 0.4:
        stroke = np.cumsum(after_blank)
    synthetic = any(_DOWN.get(value.lower()) for value in cells.columns.get("synthetic", ()))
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


def _strokes(columns: dict[str, list[str]]) -> tuple[Ints | None, Flags | None]:
    """Strokes and hover points, from a column of stroke ids and one of pen states or events."""
    stroke = None
    if ids := columns.get("stroke"):
        named = np.flatnonzero([bool(value) for value in ids])  # an id may stand only on a stroke's first row
        changes = np.zeros(len(ids), bool)
        changes[named[1:]] = [ids[a] != ids[b] for a, b in pairwise(named)]
        stroke = np.cumsum(changes)
    name = "down" if "down" in columns else "up"
    states = [value.lower().removesuffix(".0") for value in columns.get(name, ())]
    if any(state.endswith("move") for state in states):
        presses = np.array([state.endswith(("down", "start", "begin")) for state in states])
        releases = np.array([state.endswith(("up", "end")) for state in states])
        last_event = np.maximum.accumulate(np.where(presses | releases, np.arange(len(states)), 0))
        return np.cumsum(presses), presses[last_event] | (releases & np.roll(presses[last_event], 1))
    if not states or not set(states) <= set(_DOWN) or len(set(states)) == 1:
        return stroke, None
    down = np.array([_DOWN[state] for state in states]) == (name == "down")
    lifts = np.count_nonzero(np.diff(down, prepend=True) & ~down)
    if stroke is None and np.count_nonzero(~down) <= 1.5 * lifts and not (down[0] and down[-1]):
        # Lone "up" rows mark each stroke's first point, as in SVC2004, or its last.
        return np.cumsum(~down if not down[0] else np.roll(~down, 1)), np.ones_like(down)
    return stroke, down


def _invalid(message: str) -> SignatureError:
    return SignatureError("invalid_pen_data", message)


def write(pen: PenSignature, synthetic: bool) -> bytes:
    columns: dict[str, list[float]] = {"stroke": (pen.starts.searchsorted(range(len(pen.x)), "right") - 1).tolist()}
    columns |= {name: plain(values) for name, values in pen.channels.items()}
    if synthetic:
        columns["synthetic"] = [1] * len(pen.x)
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows).encode()

"""Naming the columns of pen data that has no header, where their values leave no doubt."""

import numpy as np

from paraph.io.formats.stroke_marks import are_events
from paraph.types import Floats

MOST_COLUMNS = 5
_FEWEST_ROWS = 10
_EPOCH = 1e9  # no coordinate is as large


def labels_of(rows: list[list[str]]) -> list[str] | None:
    """x comes just before y. Any other column must be a clock, a pressure from 0 to 1, or events."""
    if {len(row) for row in rows} == {2}:
        return ["x", "y"]
    if len(rows) < _FEWEST_ROWS or len({len(row) for row in rows}) > 1 or not 2 < len(rows[0]) <= MOST_COLUMNS:
        return None
    columns = [list(column) for column in zip(*rows, strict=True)]
    labels = {place: "event" for place, column in enumerate(columns) if are_events(column)}
    try:
        numbers = {place: np.array(column, float) for place, column in enumerate(columns) if place not in labels}
    except ValueError:
        return None
    if len(numbers) < 2 or not all(np.isfinite(values).all() for values in numbers.values()):
        return None
    places = list(numbers)
    # Before x, a rising column could be x itself, unless it is too large or events part the two.
    clock_first = len(places) > 2 and (numbers[places[0]].min() > _EPOCH or places[0] + 1 in labels)
    x, y = places[1:3] if clock_first else places[:2]
    for place in set(places) - {x, y}:
        labels[place] = _kind(numbers[place])
    named = [(labels | {x: "x", y: "y"})[place] for place in range(len(columns))]
    return named if all(named) and len(set(named)) == len(named) and y == x + 1 else None


def _kind(values: Floats) -> str:
    if np.abs(values).max() < 1e19 and np.mean(values[1:] > values[:-1]) > 0.5 and np.mean(np.diff(values) < 0) < 0.05:
        return "t"
    return "pressure" if values.min() >= 0 and values.max() <= 1 and not np.isin(values, (0, 1)).all() else ""

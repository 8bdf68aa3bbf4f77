"""A table's strokes and hover points, from a column of stroke ids and one of pen states or events."""

from collections import Counter
from itertools import pairwise

import numpy as np

from paraph.io.cleaning.outlying import Flags
from paraph.io.formats.cells import Cells
from paraph.types import Floats, Ints

TRUTH = {"1": True, "true": True, "down": True, "yes": True, "0": False, "false": False, "up": False, "no": False}
_ANDROID_ACTIONS = {"0": "down", "1": "up", "2": "move", "3": "cancel"}
_PRESSES, _RELEASES, _MOVES = ("down", "start", "begin", "began"), ("up", "end", "ended", "cancel"), ("move", "moved")


def strokes_in(cells: Cells, pressure: Floats | None) -> tuple[Ints | None, Flags | None]:
    filled = {name for name, column in cells.columns.items() if any(column)}
    stroke = _from_ids(cells) if "stroke" in filled else None
    name = "down" if "down" in filled else "up"
    states = _states(cells.columns[name]) if name in filled else []
    if any(state.endswith(_MOVES) for state in states):
        return _from_events(states)
    unknown = [row for row, state in enumerate(states) if state not in TRUTH]
    if 0 < len(unknown) < len(states) / 10:
        raise cells.error("invalid_pen_data", "pen state", unknown[0], "is neither up nor down, as the others are")
    if unknown or len(set(states)) < 2:
        return stroke, None
    down = np.array([TRUTH[state] for state in states]) == (name == "down")
    lifts = np.count_nonzero(np.diff(down, prepend=True) & ~down)
    lifted = name == "down" and down[0] and pressure is not None and pressure.any() and not pressure[~down].any()
    if stroke is None and not lifted and np.count_nonzero(~down) <= 1.5 * lifts and not (down[0] and down[-1]):
        # Lone "up" rows mark each stroke's first point, as in SVC2004, or its last.
        return np.cumsum(~down if not down[0] else np.roll(~down, 1)), np.ones_like(down)
    return stroke, down


def are_events(column: list[str]) -> bool:
    return any(state.endswith(_MOVES) for state in _states(column))


def _states(column: list[str]) -> list[str]:
    states = [value.lower().removesuffix(".0") for value in column]
    is_android = {"0", "2"} <= set(states) <= set(_ANDROID_ACTIONS) and states.count("2") > len(states) / 2
    return [_ANDROID_ACTIONS[state] for state in states] if is_android and states[0] == "0" else states


def _from_ids(cells: Cells) -> Ints:
    """An id may stand on every row of its stroke, or only on the first."""
    ids = {row: _id(cell) for row, cell in enumerate(cells.columns["stroke"]) if cell}
    words = [row for row, value in ids.items() if isinstance(value, str)]
    if 0 < len(words) < len(ids) / 2:
        raise cells.error("invalid_pen_data", "stroke", words[0], "is not a number, as the other strokes are")
    uses = Counter(ids.values())
    is_flag = set(uses) <= {0, 1}
    for row in range(1, len(cells.lines) - 1):
        before, here, after = (ids.get(near) for near in (row - 1, row, row + 1))
        if before is None or after is None:
            continue
        if here is None and before != after and len(ids) > 2 * len(uses):
            raise cells.error("invalid_pen_data", "stroke", row, "is empty, between two strokes")
        if here is not None and here != before == after and not is_flag:
            raise cells.error("invalid_pen_data", "stroke", row, "differs from the rows on both sides of it")
    changes = np.zeros(len(cells.lines), bool)
    changes[list(ids)[1:]] = [a != b for a, b in pairwise(ids.values())]
    return np.cumsum(changes)


def _id(cell: str) -> float | str:
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return cell
    return number if np.isfinite(number) else cell


def _from_events(states: list[str]) -> tuple[Ints, Flags]:
    presses, releases, taps = (
        np.array([state.endswith(words) for state in states]) for words in (_PRESSES, _RELEASES, "tap")
    )
    if taps.any():
        return np.cumsum(_opening(taps)), np.ones_like(taps)
    last_event = np.maximum.accumulate(np.where(presses | releases, np.arange(len(states)), 0))
    return np.cumsum(presses), presses[last_event] | (releases & np.roll(presses[last_event], 1))


def _opening(taps: Flags) -> Flags:
    """The taps that start a stroke. Flutter's pads also end each stroke with one, and other pads do not."""
    before_move, after_move = np.append(~taps[1:], False), np.append(False, ~taps[:-1])
    if not (taps[-1] and before_move[taps & after_move].sum() <= (taps & after_move).sum() / 2):
        return taps
    opening, down = np.zeros_like(taps), False
    for row in np.flatnonzero(taps):
        # A finger that leaves the canvas and returns starts a stroke without having ended the last.
        opening[row] = down = not down or bool(before_move[row])
    return opening

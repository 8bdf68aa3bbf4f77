"""Finding straight stretches of thin ink, and measuring how straight and even they are.

Everything here looks for lines that run across the array. Upright ones are found in its transpose.
"""

from dataclasses import dataclass

import numpy as np

from paraph.jit import compiled
from paraph.types import Floats, Pixels

_MAX_SLOPE = 0.25
_VOTING_COLUMNS = 96
_SUPPORT = 0.3  # the share of a line that must be clear of other ink
_BIN = 2.0  # pixels
_MOST_LINES = 60


@dataclass(frozen=True)
class Line:
    """The row of its middle is `offset + slope * column`.

    `even` is the share of its length, crossings aside, that has the usual thickness and lies on the middle.
    `wobble` is how far it strays from the middle, in pixels, and `taper` how far from its usual weight, as a share.
    `free_ends` is near 1 unless an end runs into other ink. `pieces` counts its dots or dashes.
    """

    offset: float
    slope: float
    start: int
    stop: int
    thickness: float
    darkness: float
    even: float
    wobble: float
    taper: float
    free_ends: float
    pieces: float

    @property
    def length(self) -> int:
        return self.stop - self.start

    def row(self, column: float) -> float:
        return self.offset + self.slope * column


def candidates(darkness: Pixels, faintest: int, shortest: float) -> list[Line]:
    """Straight stretches of thin ink, of at least about this length, best supported first."""
    thickest = max(6, max(darkness.shape) // 60)
    lines, shortest = [], float(shortest)
    for offset, slope in _vote(darkness, faintest, thickest, _SUPPORT * shortest):
        offset, slope, start, stop, *measures = _measure(darkness, faintest, thickest, offset, slope, shortest).tolist()
        if stop - start >= shortest:
            lines.append(Line(offset, slope, int(start), int(stop), *measures))
    return lines


@compiled
def run_at(darkness: Pixels, row: int, column: int, faintest: int) -> tuple[int, int]:
    """The rows, end excluded, of the unbroken ink above and below this pixel."""
    top, bottom = row, row
    while bottom < darkness.shape[0] and darkness[bottom, column] > faintest:
        bottom += 1
    while bottom > row and top > 0 and darkness[top - 1, column] > faintest:
        top -= 1
    return top, bottom


@compiled
def _weigh(darkness: Pixels, top: int, bottom: int, column: int) -> tuple[float, float, float]:
    """A run's middle, total darkness and peak, with the faint pixel at each end."""
    total, moment, peak = 0.0, 0.0, 0.0
    for row in range(max(top - 1, 0), min(bottom + 1, darkness.shape[0])):
        value = float(darkness[row, column])
        total, moment, peak = total + value, moment + value * row, max(peak, value)
    return moment / total, total, peak


@compiled
def _vote(darkness: Pixels, faintest: int, thickest: int, support: float) -> list[tuple[float, float]]:
    """A Hough transform of the middles of thin runs, in some of the columns."""
    height, width = darkness.shape
    step = max(1, width // _VOTING_COLUMNS)
    xs, ys = [0.0][:0], [0.0][:0]
    for first in range(0, width, step):
        column = min(first + int(first // step * 0.618 % 1 * step), width - 1)  # uneven, or dots could all fall between
        row = 0
        while row < height:
            if darkness[row, column] > faintest:
                top, row = run_at(darkness, row, column, faintest)
                if row - top <= thickest:
                    xs.append(column - width / 2)
                    ys.append((top + row - 1) / 2)
            row += 1
    slopes = np.linspace(-_MAX_SLOPE, _MAX_SLOPE, 2 * int(_MAX_SLOPE * width / _BIN / 1.5) + 3)
    lift = _MAX_SLOPE * width / 2 + 1
    votes = np.zeros((len(slopes), int((height + 2 * lift) / _BIN) + 2), np.int16)
    for s in range(len(slopes)):
        for i in range(len(xs)):
            votes[s, int((ys[i] - slopes[s] * xs[i] + lift) / _BIN)] += 1
    found = [(0.0, 0.0)][:0]
    spent = np.zeros(len(xs), np.bool_)
    while len(found) < _MOST_LINES:
        most, best_slope = 0, 0
        for s in range(len(slopes)):
            row_most = 0
            for b in range(votes.shape[1] - 1):
                row_most = max(row_most, votes[s, b] + votes[s, b + 1])
            if row_most > most:
                most, best_slope = row_most, s
        best_bin = np.argmax(votes[best_slope, :-1] + votes[best_slope, 1:])
        if most < max(support / step, 8):
            break
        slope, middle = slopes[best_slope], (best_bin + 1) * _BIN - lift
        found.append((middle - slope * width / 2, slope))
        for i in range(len(xs)):
            if not spent[i] and abs(ys[i] - slope * xs[i] - middle) <= _BIN + 0.5:
                spent[i] = True
                for s in range(len(slopes)):
                    votes[s, int((ys[i] - slopes[s] * xs[i] + lift) / _BIN)] -= 1
    return found


@compiled
def _runs_along(darkness: Pixels, faintest: int, thickest: int, offset: float, slope: float, reach: int) -> Floats:
    """For each column, the middle, total and peak of the nearest run. The total is 0 for none, and huge if thick."""
    runs = np.zeros((3, darkness.shape[1]))
    for column in range(darkness.shape[1]):
        centre = int(np.rint(offset + slope * column))
        for attempt in range(2 * reach + 1):
            row = centre + (attempt + 1) // 2 * (1 if attempt % 2 else -1)
            if 0 <= row < darkness.shape[0] and darkness[row, column] > faintest:
                top, bottom = run_at(darkness, row, column, faintest)
                middle, total, peak = _weigh(darkness, top, bottom, column)
                runs[0, column], runs[2, column] = middle, peak
                runs[1, column] = total if bottom - top <= thickest else 1e9
                break
    return runs


@compiled
def _measure(darkness: Pixels, faintest: int, thickest: int, offset: float, slope: float, shortest: float) -> Floats:
    """The fields of a Line, fitted near this guess. All zero if there is none."""
    width = darkness.shape[1]
    columns = np.arange(width).astype(np.float64)
    for reach, tolerance in ((3, 3.0), (2, 1.5), (1, 1.0), (1, max(0.7, width / 1200))):
        middles, totals, peaks = _runs_along(darkness, faintest, thickest, offset, slope, reach)
        near = (totals > 0) & (totals < 1e9) & (np.abs(middles - offset - slope * columns) <= tolerance)
        if near.sum() < max(8, _SUPPORT * shortest):
            return np.zeros(11)
        start, stop = _longest_stretch(totals > 0, near, max(10, width // 40))
        if stop - start < shortest:
            return np.zeros(11)
        usual = np.median(totals[near])
        on_line = near & (np.abs(totals - usual) <= 0.3 * usual)
        if on_line.sum() < 8:
            return np.zeros(11)
        x, y = columns[on_line], middles[on_line]
        slope = ((x - x.mean()) * (y - y.mean())).sum() / ((x - x.mean()) ** 2).sum()
        offset = y.mean() - slope * x.mean()
    inside = slice(start, stop)
    thin = (totals[inside] > 0) & (totals[inside] <= 1.3 * usual)
    clear, peak = on_line[inside].sum(), np.median(peaks[on_line])
    pieces = 1 + ((totals[start + 1 : stop] > 0) & (totals[start : stop - 1] == 0)).sum()
    even = clear / max(thin.sum(), 1)
    wobble = _wobble((middles - offset - slope * columns)[inside], thin)
    taper = _wobble(totals[inside] / usual - 1, thin)
    # The last few columns may be the corner of a box.
    corner, tip = int(usual / peak) + 3, max(4, (stop - start) // 30)
    crowded = totals[inside] > 1.3 * usual
    free_ends = 1 - max(crowded[corner : corner + tip].sum(), crowded[::-1][corner : corner + tip].sum()) / tip
    return np.array([offset, slope, start, stop, usual / peak, peak, even, wobble, taper, free_ends, pieces])


@compiled
def _wobble(errors: Floats, usable: Pixels) -> float:
    """The typical error of a twelfth of the line. Averaging removes the steps of the pixel grid, and not a bend."""
    total, parts = 0.0, 0
    for part in range(12):
        inside = slice(part * len(errors) // 12, (part + 1) * len(errors) // 12)
        sample = np.sort(errors[inside][usable[inside]])
        if len(sample) >= max(3, len(errors) // 48):
            trimmed = sample[len(sample) // 5 : len(sample) - len(sample) // 5]
            total, parts = total + trimmed.mean() ** 2, parts + 1
    return float(np.sqrt(total / parts)) if parts >= 4 else 9.0


@compiled
def _longest_stretch(inked: Pixels, on_line: Pixels, widest_gap: int) -> tuple[int, int]:
    best_start, best_stop, best_support = 0, 1, 0
    start, last, support = 0, -widest_gap - 2, 0
    for column in range(len(inked)):
        if not inked[column]:
            continue
        if column - last > widest_gap + 1:
            start, support = column, 0
        last, support = column, support + on_line[column]
        if support >= max(best_support, 1):
            best_start, best_stop, best_support = start, column + 1, support
    return best_start, best_stop

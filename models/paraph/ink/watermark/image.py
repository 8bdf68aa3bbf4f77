"""The mark in an image: slow waves in the weight of the ink, which neither size, margin nor compression change.

A picture's `places` are the x and y of its inked pixels, row by row. Each axis has a table of pixel x function.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.ink.rendering import grey
from paraph.ink.watermark.lattice import MOST_ROUNDS, SETTLED, agreement
from paraph.ink.watermark.lattice import misses as lattice_misses
from paraph.jit import compiled
from paraph.types import Floats, ImageSignature, Ints, Pixels

Places = NDArray[np.uint32]  # unsigned, so that indexing by them needs no check for negatives

# In radians for each deviation of the ink. A measure is the ink's mean of a wave across times a wave down, or 1.
_ACROSS, _DOWN = np.array([2.8, 5.0, 7.2, 9.4]), np.array([4.0])
_STEP = 0.028
_DAMPING = 1e-4
# On a few bare strokes some measures hang together. One is left as it is, rather than fade a stroke for it.
_MOST_CHANGE = 0.03
_MOST_ROOM = 0.45  # of a pixel's ink
_CORRECTING = 0.6  # the share of what is left that each later round goes for
_FEW_TONES = 32
_LIGHTNESS = np.array([0.299, 0.587, 0.114], np.float32)
_SAMPLED = 1200  # pixels, for estimating how each wave moves each measure
_DITHER = np.array([0.7548777, 0.5698403], np.float32)  # for x and y: an even pattern with no period

# A table has the functions 1, place, its square, and then the waves. The first pairs hold the ink's frame still.
_FRAME = [(0, 0), (1, 0), (2, 0), (0, 1), (0, 2)]
_HELD, _ROW_FUNCTIONS, _COLUMN_FUNCTIONS = len(_FRAME), 3 + 2 * len(_DOWN), 3 + 2 * len(_ACROSS)
_PAIRS = np.array([*_FRAME, *((a, d) for d in (0, *range(3, _ROW_FUNCTIONS)) for a in range(3, _COLUMN_FUNCTIONS))])


def misses(image: ImageSignature) -> Floats:
    lightness = grey(image)
    places = _places(lightness)
    return _measure(places, 255 - lightness[places[1], places[0]].astype(np.float32), *lightness.shape)[0]


def marked(image: ImageSignature) -> ImageSignature:
    """The image keeps its tones, so two-level ink changes only at its edges."""
    pixels, lightness = np.atleast_3d(image.pixels).copy(), grey(image)
    places, dither, tones = _ink(pixels, lightness)
    mix = _LIGHTNESS if pixels.shape[2] == 3 else np.ones(1, np.float32)
    if len(tones) == 2:
        _mark(pixels, *_edges(lightness), tones, mix)
    elif len(tones) > 2:
        _mark(pixels, places, dither, tones, mix)
    return ImageSignature(pixels.reshape(image.pixels.shape))


@compiled
def _places(lightness: Pixels) -> Places:
    places, count = np.empty((2, np.count_nonzero(lightness != 255)), np.uint32), 0
    inked = np.empty(lightness.shape[1] + 1, np.uint32)
    for y, row in enumerate(lightness):
        found = np.uint32(0)
        for x in range(len(row)):
            inked[found] = x
            found += np.uint32(row[x] != 255)
        for at in range(found):
            places[0, count + at], places[1, count + at] = inked[at], y
        count += int(found)
    return places


def _edges(lightness: Pixels) -> tuple[Places, Floats]:
    """For two-level ink: its places with the paper that touches it, and their dither, which is -1 inside a stroke.

    Bumps go first and dents fill first, so that an edge moves and does not fray.
    """
    ink, cross = (lightness < 255).view(np.uint8), cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    x, y = places = _places(np.asarray(cv2.erode(lightness, cross), np.uint8))
    around = cv2.GaussianBlur(255 * ink, (5, 5), 0)[y, x]
    dither = np.full(len(x), -1, np.float32)
    for side in (ink[y, x] == 0, (ink - cv2.erode(ink, cross))[y, x] == 1):
        order = np.flatnonzero(side)[np.argsort(~around[side], kind="stable")]
        dither[order] = (np.arange(len(order)) + 0.5) / max(len(order), 1)
    return places, dither


@compiled
def _ink(pixels: Pixels, lightness: Pixels) -> tuple[Places, Floats, Ints]:
    """The places, their dither, and the amounts of ink that a pixel may have."""
    places, used = _places(lightness), np.arange(256) == 0
    pattern = _DITHER[0] * places[0].astype(np.float32) + _DITHER[1] * places[1].astype(np.float32)
    for at in range(places.shape[1]):
        for channel in range(pixels.shape[2]):
            used[255 - pixels[places[1, at], places[0, at], channel]] = True
    tones = np.flatnonzero(used)
    return places, pattern - np.floor(pattern), tones if len(tones) <= _FEW_TONES else np.arange(tones[-1] + 1)


@compiled
def _mark(pixels: Pixels, places: Places, dither: Floats, tones: Ints, mix: Floats) -> None:
    """In place. Each pixel moves by the waves' share of its room, and is dithered to one of the two nearest tones."""
    count, darkest, two_level = places.shape[1], np.float32(tones[-1]), len(tones) == 2
    ink, room = np.empty((len(mix), count), np.float32), np.empty((len(mix), count), np.float32)
    weight, give = np.zeros(count, np.float32), np.zeros(count, np.float32)
    for channel in range(len(mix)):
        for at in range(count):
            own = ink[channel, at] = 255 - pixels[places[1, at], places[0, at], channel]
            room[channel, at] = darkest * (dither[at] >= 0) if two_level else min(_MOST_ROOM * own, darkest - own)
            weight[at] += mix[channel] * own
            # A two-level pixel can move only one way, so half of them answer.
            give[at] += mix[channel] * room[channel, at] / (1 + two_level)
    found, across, down = _measure(places, weight, pixels.shape[0], pixels.shape[1])
    factor = _effects(places, give / weight.sum(), across, down)
    above = np.minimum(np.searchsorted(tones, np.arange(256), "right"), len(tones) - 1)
    lows, highs = tones[above - 1].astype(np.float32), tones[above].astype(np.float32)
    by_row, made = np.zeros((len(down), _COLUMN_FUNCTIONS), np.float32), ink.copy()
    for attempt in range(MOST_ROUNDS):
        if agreement(found) >= SETTLED:
            break
        for pair, amount in enumerate(_cheapest(factor, found) * (_CORRECTING if attempt else 1)):
            for row in range(len(down)):
                by_row[row, _PAIRS[pair, 0]] += amount * down[row, _PAIRS[pair, 1]]
        for at in range(count):
            x, y, gain, total = places[0, at], places[1, at], np.float32(0), np.float32(0)
            for function in range(_COLUMN_FUNCTIONS):
                gain += across[x, function] * by_row[y, function]
            for channel in range(len(mix)):
                wanted = min(max(ink[channel, at] + min(max(gain, -1), 1) * room[channel, at], 0), darkest)
                low, high = lows[int(wanted)], highs[int(wanted)]
                made[channel, at] = low + (high - low) * (wanted - low > max(dither[at], 0) * (high - low))
                total += mix[channel] * made[channel, at]
            weight[at] = total
        found = _measure(places, weight, pixels.shape[0], pixels.shape[1])[0]
    for channel in range(len(mix)):
        for at in range(count):
            pixels[places[1, at], places[0, at], channel] = 255 - made[channel, at]


@compiled
def _effects(places: Places, give: Floats, across: Floats, down: Floats) -> Floats:
    """The Cholesky factor of how much each pair of waves moves each measure."""
    stride = len(give) // _SAMPLED + 1
    count = len(give[::stride])
    of_x, of_y = np.empty((_COLUMN_FUNCTIONS, count), np.float32), np.empty((_ROW_FUNCTIONS, count), np.float32)
    for column in range(count):
        at = column * stride
        scale = np.sqrt(give[at] * stride)
        for function in range(_COLUMN_FUNCTIONS):
            of_x[function, column] = across[places[0, at], function]
        for function in range(_ROW_FUNCTIONS):
            of_y[function, column] = scale * down[places[1, at], function]
    waves, products = [of_x[a] * of_y[d] for a, d in _PAIRS], _DAMPING * np.eye(len(_PAIRS))
    # Not a matrix product, for which BLAS would wake threads that then spin beside the callers' own.
    for first, one in enumerate(waves):
        for second in range(first + 1):
            other, total = waves[second], np.float32(0)
            for column in range(count):
                total += one[column] * other[column]
            products[first, second] = products[second, first] = products[first, second] + total
    return np.asarray(np.linalg.cholesky(products))


@compiled
def _cheapest(factor: Floats, found: Floats) -> Floats:
    """The amounts of the waves. Each measure takes the lattice point nearest to where the earlier ones left it."""
    efforts = np.zeros(len(factor))
    for at in range(_HELD, len(factor)):
        left = found[at - _HELD] - np.sum(factor[at, :at] * efforts[:at]) / _STEP
        effort = (left - np.rint(left)) * _STEP / factor[at, at]
        efforts[at] = effort if abs(effort) * factor[0, 0] < _MOST_CHANGE else 0
    for at in range(len(factor) - 1, -1, -1):
        efforts[at] = (efforts[at] - np.sum(factor[at + 1 :, at] * efforts[at + 1 :])) / factor[at, at]
    return efforts


@compiled
def _measure(places: Places, weight: Floats, rows: int, columns: int) -> tuple[Floats, Floats, Floats]:
    """The misses, and the tables across and down."""
    by_column, by_row = np.zeros(columns), np.zeros(rows)
    for at in range(len(weight)):
        by_column[places[0, at]] += weight[at]
        by_row[places[1, at]] += weight[at]
    across, down = _table(by_column, _ACROSS), _table(by_row, _DOWN)
    sums = np.zeros((columns, 2 * len(_DOWN)), np.float32)
    for at in range(len(weight)):
        for wave in range(_ROW_FUNCTIONS - 3):
            sums[places[0, at], wave] += weight[at] * down[places[1, at], 3 + wave]
    means = np.zeros(len(_PAIRS) - _HELD)
    for at, (a, d) in enumerate(_PAIRS[_HELD:]):
        for x in range(columns):
            means[at] += across[x, a] * (sums[x, d - 3] if d else by_column[x])
    return lattice_misses(means / (by_row.sum() + 1e-9), _STEP), across, down


@compiled
def _table(profile: Floats, rates: Floats) -> Floats:
    shares, place = profile / (profile.sum() + 1e-9), np.arange(len(profile)).astype(np.float64)
    place -= np.sum(shares * place)
    deviation = np.sqrt(np.sum(shares * place**2)) + 1e-9
    place /= deviation
    table = np.ones((len(place), 3 + 2 * len(rates)), np.float32)
    table[:, 1], table[:, 2] = place, place**2
    for wave, rate in enumerate(rates):
        value, turn = np.sqrt(2) * np.exp(1j * rate * place[0]), np.exp(1j * rate / deviation)
        for at in range(len(place)):
            table[at, 3 + 2 * wave], table[at, 4 + 2 * wave] = value.real, value.imag
            value *= turn
    return table

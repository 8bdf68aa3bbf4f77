"""From a picture to the centre lines of its strokes, and the ink that lies across them."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.errors import SignatureError
from paraph.geometry.paths import slope, smooth, steps_to
from paraph.geometry.stroke_graph import StrokeGraph
from paraph.jit import compiled
from paraph.types import Floats, Ints, Pixels

UNIT = 110.0  # Every picture is resized until its ink has this radius in pixels.
EDGE_BINS = 144
_LONGEST_SIDE = 1600
_BLUR = 0.9
_LEAST_VARIANCE = 0.004  # Added along each axis, as a share of the total.
_INKED_FROM, _CORE_QUANTILE = 0.15, 0.75  # A stroke's core: this quantile of what passes that share of the darkest.
_FAINTEST = 0.16  # Of the darkness of a stroke's core.
_FAINTEST_EDGE = 0.6  # Of the faintest ink.
_CREST_WINDOW, _CREST_SHARE = 7, 0.55  # Ink has this share of the greatest darkness in a window of so many pixels.
_SPUR = 5
_PATH_BLUR = 1.5
_MOST_RECENTRING, _RECENTRED_FROM = 1, 4  # Pixels: of the move to the crest, and from a junction for all of it.
_SHOULDER = 0.4  # Of a cross-section's darkest. What lies above it is the crest.
_REACH = 6  # Samples to either side of a centre line, a pixel apart unless the pen is wider than _WIDE.
_WIDE, _WIDEST_SPACING = 4.5, 3.0
_SOLID, _CUT_DEPTH = 0.15, 5  # Of the darkest ink, and in the picture's own pixels.
_MARGIN = 24  # Keeps the blur and the reach inside the picture.


@dataclass(frozen=True, eq=False)
class Lines:
    """Arrays with a column for each pixel of each path; see `paths`.

    `ink` is the logarithm of the darkness summed across the stroke. `lean` is how far its darkest part lies off
    centre, along `normal`. `edges` is a histogram of the directions of all the ink's edges.
    """

    position: Floats
    normal: Floats
    ink: Floats
    lean: Floats
    to_junction: Floats
    to_end: Floats
    bounds: Ints
    edges: Floats


def radius_of(covariance: Floats) -> float:
    """The geometric mean of the two axes, which no rotation changes."""
    return float(np.linalg.det(thickened(covariance)) ** 0.25)


def thickened(covariance: Floats) -> Floats:
    """With a floor under the shorter axis, for flat signatures."""
    return covariance + _LEAST_VARIANCE * float(np.trace(covariance)) * np.eye(2)


def find_lines(grey: Pixels) -> Lines:
    darkness = np.asarray(cv2.GaussianBlur(_working_copy(grey), (0, 0), _BLUR), np.float32)
    inked = darkness[darkness > _INKED_FROM * darkness.max()]
    if not len(inked):
        raise SignatureError("no_ink", "The image holds no ink.")
    floor = _FAINTEST * float(np.quantile(inked, _CORE_QUANTILE))
    # Comparing with the crest nearby keeps faint strokes, yet parts dark ones that almost touch.
    crest = cv2.dilate(darkness, np.ones((_CREST_WINDOW, _CREST_WINDOW), np.uint8))
    mask = (darkness > np.maximum(_CREST_SHARE * crest, floor)).view(np.uint8)
    graph = StrokeGraph.of(mask, _SPUR)
    pixels, bounds = graph.pixels, graph.bounds
    spacing = min(max(cv2.countNonZero(mask) / pixels.shape[1] / _WIDE, 1), _WIDEST_SPACING)
    position = smooth(pixels, bounds, _PATH_BLUR)
    tangent = slope(position, bounds) + 1e-6
    normal = np.array([tangent[1], -tangent[0]]) / np.hypot(*tangent)
    ink, crest_offset, lean = _across(darkness, position, spacing * normal)
    to_junction = steps_to(graph.degrees > 2, bounds)
    recentring = np.clip(spacing * crest_offset, -_MOST_RECENTRING, _MOST_RECENTRING)
    position += normal * recentring * np.minimum(to_junction / _RECENTRED_FROM, 1)
    edges = _edge_directions(darkness, _FAINTEST_EDGE * floor)
    return Lines(position, normal, ink, lean, to_junction, steps_to(graph.degrees < 2, bounds), bounds, edges)


def _working_copy(grey: Pixels) -> NDArray[np.float32]:
    ink = cv2.bitwise_not(grey)
    left, top, width, height = cv2.boundingRect(ink)
    if not width:
        return np.zeros((1, 1), np.float32)
    ink = ink[top : top + height, left : left + width]
    moments = cv2.moments(ink)
    spread = np.array([[moments["mu20"], moments["mu11"]], [moments["mu11"], moments["mu02"]]]) / moments["m00"]
    zoom = min(UNIT / radius_of(spread + np.eye(2)), _LONGEST_SIDE / max(width, height))
    size = max(1, round(width * zoom)), max(1, round(height * zoom))
    resized = cv2.resize(ink, size, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
    return np.pad(resized, _MARGIN).astype(np.float32)


@compiled
def _across(darkness: Floats, position: Floats, normal: Floats) -> Floats:
    """The ink, the offset of the crest and the lean of each cross-section."""
    result, section = np.empty((3, position.shape[1])), np.empty(2 * _REACH + 1)
    for at in range(position.shape[1]):
        for step in range(len(section)):
            x = position[0, at] + (step - _REACH) * normal[0, at]
            y = position[1, at] + (step - _REACH) * normal[1, at]
            column, row = int(x), int(y)
            above = darkness[row, column] + (x - column) * (darkness[row, column + 1] - darkness[row, column])
            below = darkness[row + 1, column] + (x - column) * (
                darkness[row + 1, column + 1] - darkness[row + 1, column]
            )
            section[step] = above + (y - row) * (below - above)
        # Darkness that rises again further out belongs to another stroke.
        for step in range(2, _REACH + 1):
            section[_REACH + step] = min(section[_REACH + step], section[_REACH + step - 1])
            section[_REACH - step] = min(section[_REACH - step], section[_REACH - step + 1])
        shoulder = _SHOULDER * section[_REACH - 1 : _REACH + 2].max()
        total, moment, core, core_moment = 1.0, 0.0, 1e-3, 0.0
        for step in range(len(section)):
            excess = max(section[step] - shoulder, 0.0)
            total, moment = total + section[step], moment + section[step] * (step - _REACH)
            core, core_moment = core + excess, core_moment + excess * (step - _REACH)
        result[:, at] = np.log(total), core_moment / core, core_moment / core - moment / total
    return result


@compiled
def _edge_directions(darkness: Floats, floor: float) -> Floats:
    histogram = np.zeros(EDGE_BINS)
    for row in range(1, darkness.shape[0] - 1):
        above, level, below = darkness[row - 1], darkness[row], darkness[row + 1]
        for at in range(1, len(level) - 1):
            if level[at] > floor:
                # Scharr's weights, which favour no direction.
                falling, rising = below[at + 1] - above[at - 1], above[at + 1] - below[at - 1]
                x = 10 * (level[at + 1] - level[at - 1]) + 3 * (falling + rising)
                y = 10 * (below[at] - above[at]) + 3 * (falling - rising)
                turns = np.arctan2(y, x) / (2 * np.pi) + 1
                histogram[round(turns * EDGE_BINS) % EDGE_BINS] += np.sqrt(x * x + y * y)
    return histogram


def cuts_of(grey: Pixels) -> Floats:
    """For the left, top, right and bottom: near 1 if the ink stops there at full strength, as when it is cut off."""
    ink = cv2.bitwise_not(grey)
    solid = cv2.threshold(ink, _SOLID * int(ink.max()), 255, cv2.THRESH_BINARY)[1]
    left, top, width, height = cv2.boundingRect(solid)
    box, core = ink[top : top + height, left : left + width], cv2.mean(ink, solid)[0]
    cuts = []
    for side in (box.T, box, box.T[::-1], box[::-1]):
        amounts = side[:_CUT_DEPTH].sum(axis=1)
        cuts.append(min(side[0].max() / core, 1) * min(amounts[0] / amounts[len(amounts) // 2 :].mean().clip(1), 1))
    return np.array(cuts)

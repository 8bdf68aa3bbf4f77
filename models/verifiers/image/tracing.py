"""From a picture to points along its strokes, whatever the resolution and the pen."""

from dataclasses import dataclass

import cv2
import numpy as np

from models.verifiers.image.skeleton import centre_lines
from signatures.errors import SignatureError
from signatures.jit import compiled
from signatures.types import Floats, Ints, Pixels

UNIT = 80.0  # Pixels to the ink's radius while tracing.
STEP = 0.06  # Between points, in radii.
MOST_POINTS = 900
_MARGIN = 12


@dataclass(frozen=True, eq=False)
class Trace:
    """Points centred on the ink, in units of its radius. Each tangent is as long as the stroke it stands for."""

    points: Floats
    tangents: Floats
    radius: float


def radius_of(covariance: Floats) -> float:
    """The geometric mean of the two axes, with a floor under the shorter one for flat signatures."""
    return float((np.linalg.det(covariance + 0.004 * np.trace(covariance) * np.eye(2))) ** 0.25)


def trace(pixels: Pixels) -> Trace:
    darkness, zoom = _working_copy(pixels)
    soft = cv2.GaussianBlur(darkness, (0, 0), 0.9)
    core = float(np.quantile(soft[soft > 0.15 * soft.max()], 0.75))
    crest = cv2.dilate(soft, np.ones((7, 7), np.uint8))
    mask = ((soft > 0.16 * core) & (soft > 0.55 * crest)).astype(np.uint8)
    path, bounds, _ = centre_lines(mask, 5)
    line = _smooth(path.astype(np.float64), bounds, 2.0)
    radius = max(radius_of(np.cov(line.T, bias=True)), 1.0)
    points, tangents = _resample(line, bounds, max(STEP * radius, len(line) / MOST_POINTS))
    centre = np.average(points, axis=0, weights=np.hypot(*tangents.T))
    return Trace((points - centre) / radius, tangents / radius, radius / zoom)


def _working_copy(pixels: Pixels) -> tuple[Floats, float]:
    ink = 255 - (pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))
    moments = cv2.moments(ink)
    if not moments["m00"]:
        raise SignatureError("no_ink", "The image holds no ink.")
    spread = np.array([[moments["mu20"], moments["mu11"]], [moments["mu11"], moments["mu02"]]]) / moments["m00"]
    left, top, width, height = cv2.boundingRect(ink)
    zoom = min(UNIT / radius_of(spread + np.eye(2)), 20 * UNIT / max(width, height))
    size = max(1, round(width * zoom)), max(1, round(height * zoom))
    method = cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
    resized = cv2.resize(ink[top : top + height, left : left + width], size, interpolation=method)
    return np.pad(resized, _MARGIN).astype(np.float32), zoom


@compiled
def _smooth(values: Floats, bounds: Ints, sigma: float) -> Floats:
    """Blur along each path, continuing it by point reflection so that its ends stay in place."""
    reach = int(3 * sigma)
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    result = np.zeros_like(values)
    for index in range(len(bounds) - 1):
        first, last = bounds[index], bounds[index + 1] - 1
        span = min(reach, last - first)
        total = kernel[reach - span : reach + span + 1].sum()
        for at in range(first, last + 1):
            for other in range(at - span, at + span + 1):
                weight, pivot = kernel[other - at + reach] / total, min(max(other, first), last)
                for axis in range(values.shape[1]):
                    result[at, axis] += weight * (2 * values[pivot, axis] - values[2 * pivot - other, axis])
    return result


@compiled
def _resample(line: Floats, bounds: Ints, step: float) -> tuple[Floats, Floats]:
    points, tangents, count = np.empty_like(line), np.empty_like(line), 0
    for index in range(len(bounds) - 1):
        first, last = bounds[index], bounds[index + 1] - 1
        pieces = max(1, round(1.1 * (last - first) / step))
        for piece in range(pieces):
            start = first + round(piece * (last - first) / pieces)
            stop = first + round((piece + 1) * (last - first) / pieces)
            for axis in range(2):
                points[count, axis] = (line[(start + stop) // 2, axis] + line[(start + stop + 1) // 2, axis]) / 2
                tangents[count, axis] = line[stop, axis] - line[start, axis] + 1e-3
            count += 1
    return points[:count], tangents[:count]

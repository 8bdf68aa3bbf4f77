"""Points on the middle of the strokes, which stay put when the resolution, encoding or ink changes."""

import cv2
import numpy as np

from paraph.ink.rendering import as_image, grey
from paraph.jit import compiled
from paraph.types import Floats, Signature

_LONGEST_DIAGONAL = 520  # pixels
_BLUR = 1 / 260  # of the diagonal
_FAINTEST = 0.15  # of the darkest ink


def ridge_points(signature: Signature) -> Floats:
    """Rows of x, y and the stroke's direction from 0 to pi, about a pixel apart. Pen data is inked first."""
    darkness = 255 - grey(as_image(signature))
    left, top, width, height = cv2.boundingRect(darkness)
    smooth = cv2.copyMakeBorder(
        darkness[top : top + height + 1, left : left + width + 1], 8, 8, 8, 8, cv2.BORDER_CONSTANT
    )
    diagonal, blurred = float(np.hypot(width, height)), 0.0
    while diagonal > _LONGEST_DIAGONAL:
        smooth, diagonal, blurred = cv2.pyrDown(smooth), diagonal / 2, (blurred + 1) / 4
    # A marker's stroke has a flat top, and needs more blur to have a middle.
    solid = (smooth > smooth.max() // 2).view(np.uint8)
    thickness = cv2.countNonZero(solid) / (cv2.countNonZero(solid - cv2.erode(solid, np.ones((2, 2), np.uint8))) + 1)
    sigma = np.sqrt(max(max(_BLUR * diagonal, 0.3 * min(thickness, 20)) ** 2 - blurred, 0.7))
    side = 2 * int(2.5 * sigma + 0.5) + 1
    heights = cv2.GaussianBlur(smooth.astype(np.float32), (side, side), sigma)
    return _crests(np.asarray(heights, np.float32), _FAINTEST * float(heights.max()))


@compiled
def _crests(heights: Floats, lowest: float) -> Floats:
    """Steger's method: the top of a parabola across the stroke, where it falls within the pixel."""
    found = np.empty((heights.size // 3 + 1, 3), np.float32)
    count = 0
    for y in range(1, heights.shape[0] - 1):
        above, row, below = heights[y - 1], heights[y], heights[y + 1]
        for x in range(1, heights.shape[1] - 1):
            if row[x] <= lowest or count == len(found):
                continue
            xx, yy = row[x - 1] + row[x + 1] - 2 * row[x], above[x] + below[x] - 2 * row[x]
            xy = (above[x - 1] + below[x + 1] - above[x + 1] - below[x - 1]) / 4
            spread = np.sqrt((xx - yy) ** 2 / 4 + xy * xy)
            bend = (xx + yy) / 2 - spread
            if bend > -0.02 * row[x] or abs(bend + 2 * spread) > -0.5 * bend:  # flat, a blob or a saddle
                continue
            nx, ny = (xy, bend - xx) if xx > yy else (bend - yy, xy)
            norm = np.sqrt(nx * nx + ny * ny)
            nx, ny = nx / norm, ny / norm
            gx, gy = (row[x + 1] - row[x - 1]) / 2, (below[x] - above[x]) / 2
            step, climb = -(gx * nx + gy * ny) / bend, (gx * ny - gy * nx) / bend
            if abs(step) <= 0.55 and abs(climb) < 1:  # a steep climb is a bump on a stroke's flank
                found[count, 0], found[count, 1] = x + step * nx, y + step * ny
                found[count, 2] = np.arctan2(nx, -ny) % np.pi
                count += 1
    return found[:count].copy()


@compiled
def spread_out(points: Floats, most: int) -> Floats:
    """At most this many of the points, evenly spaced along the strokes."""
    if len(points) <= most:
        return points
    spacing = 0.6 * len(points) / most
    taken = np.empty((len(points), 3), np.float32)
    while True:
        count = 0
        for i in range(len(points)):
            x, y, direction = points[i, 0], points[i, 1], points[i, 2]
            free, j = True, count - 1
            while free and j >= 0 and y - taken[j, 1] < spacing + 1:  # the points come row by row
                turn = abs(direction - taken[j, 2])
                free = (x - taken[j, 0]) ** 2 + (y - taken[j, 1]) ** 2 > spacing**2 or 0.8 < turn < np.pi - 0.8
                j -= 1
            if free:
                taken[count, 0], taken[count, 1], taken[count, 2] = x, y, direction
                count += 1
        if count <= most:
            return taken[:count].copy()
        spacing *= 1.03 * count / most

"""Making the paper white: polarity, tint, shadows, the table around the sheet, and grain."""

import cv2
import numpy as np

from paraph.types import Pixels

_SMALL_SIDE = 192
_WIDER_THAN_INK = 21  # pixels of the small copy
_WHITE = 253
_COLOURED = 16  # the mean spread of an ink's channels
_GRAIN_SPREAD = 4  # the worst grain, in units of its third quartile over its median


def lightness(pixels: Pixels) -> Pixels:
    return pixels if pixels.ndim == 2 else np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8)


def square(side: int) -> Pixels:
    return np.ones((side, side), np.uint8)


def percentile(values: Pixels, share: float, mask: Pixels | None = None) -> int:
    counts = np.cumsum(cv2.calcHist([values], [0], mask, [256], [0, 256]))
    return int(np.searchsorted(counts, share * counts[-1]))


def on_white(pixels: Pixels) -> tuple[Pixels, Pixels | None]:
    """Dark ink on paper whose mean is white, and a mask of the sheet if it does not fill the picture.

    Pixels that are so already come back as they are.
    """
    step = -(-max(pixels.shape[:2]) // _SMALL_SIDE)
    size = -(-pixels.shape[1] // step), -(-pixels.shape[0] // step)
    sparse = lightness(np.ascontiguousarray(pixels[::step, ::step]))
    if percentile(sparse, 0.6) >= _WHITE and cv2.dilate(sparse, square(_WIDER_THAN_INK + 10)).min() >= _WHITE:
        return pixels, None
    small = np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), np.uint8)
    if _is_light_on_dark(lightness(small)):
        pixels, small = 255 - pixels, 255 - small
    paper = _paper(small)
    levelled = cv2.divide(pixels, cv2.resize(paper, pixels.shape[1::-1], interpolation=cv2.INTER_LINEAR), scale=255)
    sheet = _sheet(small, paper)
    if sheet is not None:
        sheet = np.asarray(cv2.resize(sheet, pixels.shape[1::-1], interpolation=cv2.INTER_NEAREST), np.uint8)
        levelled = cv2.max(levelled, ~sheet if pixels.ndim == 2 else cv2.merge([~sheet] * 3))
    return np.asarray(levelled, np.uint8), sheet


def _is_light_on_dark(small: Pixels) -> bool:
    """Ink is what stands out from its surroundings. The middle counts most, as the sheet may not fill the frame."""
    around = cv2.medianBlur(small, _WIDER_THAN_INK)
    if percentile(small, 0.5) > 160:
        return False
    flat = cv2.morphologyEx(around, cv2.MORPH_GRADIENT, square(9)) < 40  # a median rounds the sheet's corners off
    excess = (small.astype(np.float32) - around) * flat
    return float(np.sum(excess**3)) > 0


def _paper(small: Pixels) -> Pixels:
    """What each place would look like with no ink. A closing fills strokes and follows a shadow's edge."""
    pad = _WIDER_THAN_INK
    padded = cv2.copyMakeBorder(small, pad, pad, pad, pad, cv2.BORDER_REPLICATE)
    closed = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, square(pad))[pad:-pad, pad:-pad]
    # At an edge, erring dark whitens a sliver of paper, where erring light would draw a line.
    return np.maximum(np.asarray(cv2.erode(closed, square(3)), np.uint8), 1)


def _sheet(small: Pixels, paper: Pixels) -> Pixels | None:
    """Sharp edges cut the picture into regions. The sheet is the main one, with those that are only its shadow."""
    light = lightness(paper)
    smooth = (cv2.morphologyEx(light, cv2.MORPH_GRADIENT, square(3)) <= light // 10 + 2).view(np.uint8)
    if smooth.all():
        return None
    count, labels = cv2.connectedComponents(smooth, connectivity=4)
    areas = np.bincount(labels.ravel())
    regions = [labels == label for label in range(1, count) if areas[label] > labels.size / 50]
    if not regions:
        return None
    depth = 255 - cv2.divide(lightness(small), light, scale=255)
    frame = np.pad(np.zeros(np.maximum(np.subtract(light.shape, 2), 0), bool), 1, constant_values=True)
    frame = frame[: light.shape[0], : light.shape[1]]
    main = max(regions, key=lambda region: region.sum() * float(light[region].mean()) ** 3)
    sheet = np.zeros(light.shape, np.uint8)
    for region in regions:
        surrounds = region[frame].mean() > 0.6 and main[frame].mean() < 0.15
        rough = np.median(depth[region]) > 2 * np.median(depth[main]) + 6
        black = light[region].mean() < light[main].mean() / 4
        tints = [np.atleast_3d(paper)[part].mean(axis=0) / (light[part].mean() + 1) for part in (region, main)]
        if not (surrounds or rough or black or np.abs(tints[0] - tints[1]).max() > 0.2) or region is main:
            sheet[region] = 255
    # A sheet is convex, which also takes in the edges of its shadows.
    cv2.fillConvexPoly(sheet, cv2.convexHull(cv2.findNonZero(sheet)), (255,))
    return np.asarray(cv2.erode(sheet, square(3)), np.uint8)


def without_grain(darkness: Pixels, contrast: int, sheet: Pixels | None) -> Pixels:
    """Paper grain and JPEG ringing go, judged by the pixels near the ink and by all. Clean paper has neither."""
    strong = np.asarray(cv2.threshold(darkness, contrast // 3, 255, cv2.THRESH_BINARY)[1], np.uint8)
    inked = cv2.countNonZero(darkness)
    if inked < 1.6 * cv2.countNonZero(strong):
        return darkness
    edge = np.asarray(cv2.dilate(strong, square(5)), np.uint8)
    ring = np.asarray(cv2.dilate(edge, square(7)) - edge, np.uint8)
    paper = np.asarray(~edge if sheet is None else ~edge & sheet, np.uint8)
    base = percentile(darkness, 0.5, paper)
    spread = max(percentile(darkness, 0.75, ring), percentile(darkness, 0.85, paper)) - base
    if base == spread == 0:
        return darkness
    floor = min(base + max(_GRAIN_SPREAD * spread, contrast // 12), base + (contrast - base) // 3)
    # Averaging lifts a faint stroke out of the grain. The stroke's soft edge is kept with it.
    sure = (cv2.blur(darkness, (3, 3)) > (base + 3 * floor) // 4) & (darkness > floor)
    levelled = cv2.LUT(darkness, np.clip((np.arange(256) - base) * 255 / max(255 - base, 1), 0, 255).astype(np.uint8))
    return np.asarray(levelled * cv2.dilate(sure.view(np.uint8), square(3)), np.uint8)


def inked(pixels: Pixels, darkness: Pixels) -> Pixels:
    """Pixels of this darkness, in the colour of `pixels` if the ink has one."""
    if pixels.ndim == 3:
        core = pixels[darkness > darkness.max() // 2]
        if np.ptp(core.mean(axis=0)) > _COLOURED:
            before = 255 - lightness(pixels)
            share = cv2.divide(darkness, before, scale=255)
            return 255 - np.asarray(cv2.multiply(255 - pixels, cv2.merge([share] * 3), scale=1 / 255), np.uint8)
    return 255 - darkness

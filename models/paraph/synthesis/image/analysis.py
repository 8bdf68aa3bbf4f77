"""From an image to its strokes and the ink across them, so that they can be rendered again elsewhere."""

from dataclasses import replace

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial import KDTree

from paraph.geometry.strokes import TracedStroke, trace
from paraph.synthesis.image.strokes import COLUMNS_A_PIXEL, Strokes, tangents
from paraph.types import Floats, ImageSignature, Ints, Pixels

# Finding the ink. Lengths are in pixels.
_TRACED_SIDE = 1000
_MASK_BLUR = 0.7
_INK_CONTRAST = 8  # ink is at most this many times fainter than the darkest pixel
_DARKEST_PERCENTILE = 90  # of that ink
_FAINTEST = 0.2  # of the usual darkest ink
_THINNEST_PEN = 1.5
_FEW_TONES = 32
_SOFTENED_FROM, _SOFTENING = 3, 0.8  # for two-level images: the pen's width, and the blur

# Placing the nodes.
_NODES_A_DIAGONAL = 200
_CLOSEST_NODES = 1.5  # pixels
_PATH_BLUR = 2  # traced points
_END_POINTS = 8  # over which an end's direction is taken
_FREE_TIP, _RESTING_TIP = 1.1, 0.4  # added to a stroke's ends, in pen widths

# Reading the ribbon.
_RIBBON_MARGIN = 2  # pixels beyond the thickest ink
_ROWS_A_PIXEL = 1.5
_FOREIGN_FROM, _STROKE_GAP = 1.5, 4  # along the line, in pen widths; the gap makes all other strokes foreign
_FAINT_PERCENTILE, _PEN_STRIDE = 20, 3  # the usual cross-section leaves out faint rows, and samples the rest
_REMAP_ROWS = 32_000  # OpenCV's limit on a map's side is 32,767

# Linking the ends.
_OWN_STRETCH, _LINK_REACH = 2, 2  # in pen widths
_LINK_CANDIDATES = 12


def analyse_image(image: ImageSignature) -> Strokes:
    ink = np.atleast_3d(255 - image.pixels)
    darkness = ink.max(axis=2)
    shrink = max(1.0, max(darkness.shape) / _TRACED_SIDE)
    small = cv2.resize(darkness, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    soft = cv2.GaussianBlur(small, (0, 0), _MASK_BLUR)
    mask = soft > _FAINTEST * np.percentile(soft[soft > soft.max() // _INK_CONTRAST], _DARKEST_PERCENTILE)
    depth = cv2.distanceTransform(np.pad(mask, 1).view(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
    # A band's mean depth is a quarter of its width, and half a pixel.
    pen_width = max(_THINNEST_PEN, 4 * float(depth[mask].mean()) - 2)

    radius = (float(depth.max()) + _RIBBON_MARGIN) * shrink
    spacing = max(_CLOSEST_NODES, float(np.hypot(*darkness.shape)) / _NODES_A_DIAGONAL)
    traced = [replace(stroke, points=(stroke.points + 0.5) * shrink - 0.5) for stroke in trace(mask, pen_width)]
    paths = [_even_path(stroke, spacing, pen_width * shrink) for stroke in traced]
    bare = Strokes(
        nodes=np.concatenate(paths),
        starts=np.cumsum([0] + [len(path) for path in paths[:-1]]),
        free=np.array([stroke.free for stroke in traced]),
        links=np.empty((0, 2), np.int64),
        ribbon=np.empty(0, np.uint8),
        pen=np.empty(0),
        tones=_tones(ink),
    )
    if bare.two_level and pen_width * shrink > _SOFTENED_FROM:
        # The steps on a two-level edge belong to the old pixel grid, and the new grid will cut its own.
        ink = np.atleast_3d(cv2.GaussianBlur(ink, (0, 0), _SOFTENING))
    ribbon, pen = _ribbon(ink, bare, radius, pen_width * shrink)
    links = _links(bare, pen_width * shrink)
    return replace(bare, links=links, free=bare.free & ~np.isin(bare.ends, links[:, 0]), ribbon=ribbon, pen=pen)


def _even_path(stroke: TracedStroke, spacing: float, pen_width: float) -> Floats:
    points = stroke.points
    if len(points) < 3:
        points = points.mean(axis=0) + np.array([[-0.5, 0], [0.5, 0]])
    margin = min(len(points) - 1, _END_POINTS)
    padded = np.pad(points, ((margin, margin), (0, 0)), "reflect", reflect_type="odd")
    points = gaussian_filter1d(padded, _PATH_BLUR, axis=0)[margin:-margin]
    # Thinning stops short of a free end, whose tip has to be on the ribbon too.
    tips = []
    for free, end, inner in zip(stroke.free, points[[0, -1]], points[[margin, -1 - margin]], strict=True):
        heading = (end - inner) / max(float(np.hypot(*(end - inner))), 1e-9)
        tips.append(end + heading * pen_width * (_FREE_TIP if free else _RESTING_TIP))
    points = np.vstack([tips[0], points, tips[1]])
    arc = np.append(0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1)))
    even = np.linspace(0, arc[-1], max(3, round(arc[-1] / spacing) + 1))
    return np.column_stack([np.interp(even, arc, axis) for axis in points.T])


def _ribbon(ink: Pixels, strokes: Strokes, radius: float, pen_width: float) -> tuple[Pixels, Floats]:
    rows_a_node = int(np.ceil(_ROWS_A_PIXEL * strokes.spacing))
    along = np.arange(len(strokes.nodes) * rows_a_node) / rows_a_node
    along = np.minimum(along, strokes.lasts[strokes.stroke_of].repeat(rows_a_node))
    columns = np.vstack([strokes.nodes.T, tangents(strokes.nodes, strokes.continues).T])
    x, y, dx, dy = (np.interp(along, np.arange(len(strokes.nodes)), c).astype(np.float32)[:, None] for c in columns)
    half = int(np.ceil(radius * COLUMNS_A_PIXEL))
    offsets = np.arange(-half, half + 1, dtype=np.float32) / COLUMNS_A_PIXEL
    across_x, across_y = x - dy * offsets, y + dx * offsets

    def read(picture: Floats | Pixels, interpolation: int) -> Floats:
        chunks = [slice(first, first + _REMAP_ROWS) for first in range(0, len(along), _REMAP_ROWS)]
        return np.concatenate([cv2.remap(picture, across_x[c], across_y[c], interpolation) for c in chunks])

    ribbon = np.atleast_3d(read(ink, cv2.INTER_CUBIC))
    # Ink that lies nearer to some other stretch of line belongs to that one.
    owners = np.full(ink.shape[:2], -1e6, np.float32)
    near_y, near_x = np.nonzero(cv2.dilate(ink.max(axis=2), np.ones((3, 3), np.uint8)))
    nearest = KDTree(np.hstack([x, y])).query(np.column_stack([near_x, near_y]))[1]
    gaps = strokes.stroke_of.repeat(rows_a_node) * _STROKE_GAP * pen_width
    place = (along * strokes.spacing + gaps).astype(np.float32)
    owners[near_y, near_x] = place[nearest]
    foreign = np.abs(read(owners, cv2.INTER_NEAREST) - place[:, None]) > _FOREIGN_FROM * pen_width

    centre = ribbon[:, half].max(axis=1)
    pen = np.median(ribbon[centre >= np.percentile(centre, _FAINT_PERCENTILE)][::_PEN_STRIDE], axis=0)
    return np.where(foreign[..., None], np.minimum(ribbon, pen.astype(np.uint8)), ribbon), pen


def _links(strokes: Strokes, pen_width: float) -> Ints:
    """An end rests on the ink that it runs into, or on the end that faces it across a faint stretch."""
    ends, free = strokes.ends.ravel(), strokes.free.ravel()
    own_stretch = _OWN_STRETCH * pen_width / strokes.spacing + 1
    gaps, nearest = KDTree(strokes.nodes).query(strokes.nodes[ends], k=min(_LINK_CANDIDATES, len(strokes.nodes)))
    elsewhere = (strokes.stroke_of[nearest] != strokes.stroke_of[ends, None]) | (
        np.abs(nearest - ends[:, None]) > own_stretch
    )
    usable = elsewhere & (gaps < _LINK_REACH * pen_width + strokes.spacing) & (~free[:, None] | np.isin(nearest, ends))
    rests = nearest[np.arange(len(ends)), usable.argmax(axis=1)]
    return np.asarray(np.column_stack([ends, rests])[usable.any(axis=1)])


def _tones(ink: Pixels) -> Pixels:
    levels = np.arange(256)
    used = np.union1d(np.flatnonzero(np.bincount(ink.ravel())), [0])
    if len(used) > _FEW_TONES:
        return np.asarray(np.minimum(levels, used[-1]), np.uint8)
    return np.asarray(used[np.abs(levels[:, None] - used).argmin(axis=1)], np.uint8)

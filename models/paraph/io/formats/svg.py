"""SVG. Ours carries its points as InkML metadata. From anyone else's, strokes give the shape."""

import math
from xml.etree.ElementTree import Element

import numpy as np
from fontTools.pens.basePen import BasePen
from fontTools.svgLib.path import parse_path
from fontTools.svgLib.path.arc import EllipticalArc

from paraph.errors import SignatureError
from paraph.io.cleaning.pen import Recording
from paraph.io.formats import inkml, svg_paint
from paraph.io.formats.native import from_strokes
from paraph.limits import MAX_POINTS, require_at_most
from paraph.types import PenSignature

Point = tuple[float, float]
_PIECES_A_CURVE = 4
_WIDTH_PX = 600
_SAME_PLACE = 1e-3  # relative coordinates add up with rounding errors


class _Strokes(BasePen):  # type: ignore[misc]
    """A path that starts where the last one ended continues its stroke, as in signature_pad's export."""

    def __init__(self) -> None:
        super().__init__()
        self.strokes: list[list[list[float]]] = []
        self.points = 0

    def _moveTo(self, point: Point) -> None:
        if not self.strokes or math.dist(self.strokes[-1][-1], point) > _SAME_PLACE:
            self.strokes.append([])
            self._lineTo(point)

    def _lineTo(self, point: Point) -> None:
        if not self.strokes[-1] or not math.dist(self.strokes[-1][-1], point) < 1e-9:
            self.strokes[-1].append(list(point))
        self.points += 1
        require_at_most(self.points, MAX_POINTS, "points")

    def _curveToOne(self, first: Point, second: Point, end: Point) -> None:
        controls = list(zip(self.strokes[-1][-1], first, second, end, strict=True))
        for piece in range(1, _PIECES_A_CURVE):
            u, v = piece / _PIECES_A_CURVE, 1 - piece / _PIECES_A_CURVE
            x, y = (v**3 * a + 3 * v * v * u * b + 3 * v * u * u * c + u**3 * d for a, b, c, d in controls)
            self._lineTo((x, y))
        self._lineTo(end)

    def arcTo(self, rx: float, ry: float, rotation: float, large: bool, sweep: bool, end: Point) -> None:
        """An arc with no radius is a line, which fontTools would leave out."""
        if rx and ry:
            start = complex(*self.strokes[-1][-1])
            EllipticalArc(start, rx, ry, rotation, large, sweep, complex(*end)).draw(self)
        self.lineTo(end)


def read(root: Element) -> Recording | None:
    if root.tag != "svg":
        return None
    shapes = svg_paint.strokes_of(root)
    if shapes is None:
        return None
    paths = [_path_data(shape) for shape in shapes]
    require_at_most(sum(map(len, paths)) // 40, MAX_POINTS, "points")
    pen = _Strokes()
    try:
        for path in paths:
            parse_path(path, pen)
    except SignatureError:
        raise
    except (ValueError, IndexError, TypeError, ArithmeticError, AssertionError, AttributeError):
        raise SignatureError("invalid_pen_data", "A path in the SVG is damaged.") from None
    return from_strokes("svg", pen.strokes)


def _path_data(shape: Element) -> str:
    if shape.tag == "circle":  # a dot
        return f"M {shape.get('cx', 0)} {shape.get('cy', 0)}"
    if shape.tag == "line":
        return "M " + " ".join(shape.get(name, "0") for name in ("x1", "y1", "x2", "y2"))
    return shape.get("d", "") if shape.tag == "path" else f"M {shape.get('points', '')}"


def write(pen: PenSignature, synthetic: bool) -> bytes:
    pen_width = (float(np.hypot(np.ptp(pen.x), np.ptp(pen.y))) or 1.0) / 170
    width, height = np.ptp(pen.x) + 4 * pen_width, np.ptp(pen.y) + 4 * pen_width
    scale = _WIDTH_PX / max(width, height)
    points = [f"{x} {y}" for x, y in zip(inkml.decimals(pen.x), inkml.decimals(pen.y), strict=True)]
    # A dot needs a line of no length to get its round cap.
    paths = (f'<path d="M{points[s.start]}L{" ".join(points[s][1:] or points[s])}"/>\n' for s in pen.strokes)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width * scale:.1f}" height="{height * scale:.1f}" '
        f'viewBox="{pen.x.min() - 2 * pen_width} {pen.y.min() - 2 * pen_width} {width} {height}">\n'
        f"<metadata>{inkml.element(pen, synthetic)}</metadata>\n"
        f'<g fill="none" stroke="black" stroke-width="{pen_width:.4g}" '
        f'stroke-linecap="round" stroke-linejoin="round">\n{"".join(paths)}</g>\n</svg>\n'
    ).encode()

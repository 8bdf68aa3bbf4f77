"""Whether each shape of an SVG is a pen's stroke, by its own attributes, its style and its parents'."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

SHAPES = ("path", "polyline", "line", "circle", "ellipse", "polygon", "rect")

_Style = dict[str, str]
_PROPERTIES = ("fill", "fill-opacity", "stroke", "display", "visibility", "transform", "mask")
_LONGEST_VALUE = 40  # enough to tell a paint from none, and every child inherits it
_GROUPS = ("g", "a", "switch")
_PICTURES = ("text", "image", "use", "svg")
_SIMPLE_SELECTOR = re.compile(r"[.#]?[\w-]+|\*")
_NO_PAINT = re.compile(r"none|transparent|rgba\([\d, ]*, ?0\)|#[\da-f]{6}00")


def strokes_of(root: Element) -> list[Element] | None:
    """The lines and dots in order of drawing, or None if the SVG has anything that only a picture can show."""
    rules = _rules(root)
    if rules is None:
        return None
    shapes = [(shape, style) for shape, style in _shapes(root, {}, rules) if shape is not root]
    while shapes and shapes[0][0].tag == "rect":  # the background
        del shapes[0]
    if any(_has_paint(style, "stroke") for _, style in shapes):
        shapes = [(shape, style) for shape, style in shapes if _has_paint(style, "stroke") or _is_filled(shape, style)]
    lines = sum(shape.tag in ("path", "polyline", "line") and not _is_filled(shape, style) for shape, style in shapes)
    dots = sum(shape.tag == "circle" for shape, _ in shapes)
    changed = any(style.get(name, "none") != "none" for _, style in shapes for name in ("transform", "mask"))
    return None if changed or lines + dots < len(shapes) or (dots and not lines) else [shape for shape, _ in shapes]


def _shapes(element: Element, inherited: _Style, rules: dict[str, _Style]) -> Iterator[tuple[Element, _Style]]:
    own = {name: element.attrib[name].strip().lower() for name in _PROPERTIES if name in element.attrib}
    classes = (f".{name}" for name in element.get("class", "").split())
    for selector in ("*", element.tag, *classes, f"#{element.get('id')}"):
        own |= rules.get(selector, {})
    own |= _declarations(element.get("style", ""))
    style = inherited | {name: value[:_LONGEST_VALUE] for name, value in own.items() if value != "inherit"}
    if style.get("display") == "none":
        return
    for inner in element:
        if inner.tag in (*_GROUPS, *SHAPES, *_PICTURES):
            yield from _shapes(inner, style, rules)
    if element.tag in (*SHAPES, *_PICTURES) and style.get("visibility") != "hidden":
        yield element, style


def _rules(root: Element) -> dict[str, _Style] | None:
    """The style sheets' declarations by selector, or None if one that matters is more than a tag, class or id."""
    sheet = "".join(element.text or "" for element in root.iter("style"))
    rules: dict[str, _Style] = {}
    for block in re.sub(r"/\*.*?(?:\*/|\Z)", "", sheet, flags=re.DOTALL).split("}"):
        selectors, _, body = block.partition("{")
        if declared := _declarations(body):
            for selector in map(str.strip, selectors.split(",")):
                if not _SIMPLE_SELECTOR.fullmatch(selector):
                    return None
                rules[selector] = rules.get(selector, {}) | declared
    return rules


def _declarations(text: str) -> _Style:
    pairs = (part.replace("!important", "").partition(":") for part in text.lower().split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs if name.strip() in _PROPERTIES}


def _has_paint(style: _Style, name: str, default: str = "none") -> bool:
    return not _NO_PAINT.fullmatch(style.get(name, default))


def _is_filled(shape: Element, style: _Style) -> bool:
    if shape.tag in _PICTURES:
        return True
    # Pads leave out the fill of a polyline, where a browser would paint it black.
    painted = _has_paint(style, "fill", "none" if shape.tag == "polyline" else "black")
    return painted and shape.tag != "line" and not re.fullmatch(r"0*\.?0+%?", style.get("fill-opacity", "1"))

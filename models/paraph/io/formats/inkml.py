"""W3C InkML."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

import numpy as np

from paraph.errors import SignatureError
from paraph.io.cleaning.pen import Recording, stroke_numbers
from paraph.io.cleaning.time_units import MILLISECONDS
from paraph.io.formats.native import plain
from paraph.io.mark import MARK
from paraph.limits import MAX_POINTS, MAX_STROKES, require_at_most
from paraph.types import Floats, PenSignature

_NAMES = {"X": "x", "Y": "y", "T": "t", "F": "pressure", "OA": "azimuth", "OE": "altitude", "S": "down"}
_VALUE = re.compile(r"""\s*+([!'"]?)\s*+(-?#[0-9A-Fa-f]{1,15}|[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?|[TF*?])""")
_MOST_CHANNELS, _MOST_PARTS, _LONGEST_CHAIN = 24, 32, 4  # of a traceFormat, a context, and contexts that refer on


@dataclass(frozen=True)
class _Context:
    """`channels` are the regular ones, in order. `stretch` evens out different resolutions of X and Y."""

    channels: tuple[Element, ...] = (Element("channel", name="X"), Element("channel", name="Y"))
    intermittent: int = 0
    declared: bool = False
    stretch: float = 1.0


def read(root: Element) -> Recording | None:
    """Ink is found at any depth, so the SVG that we write reads back."""
    ink = next(root.iter("ink"), None)
    if ink is None:
        return None
    require_at_most(sum(1 for _ in ink.iter("trace")), MAX_STROKES, "strokes")
    require_at_most(sum((trace.text or "").count(",") + 1 for trace in ink.iter("trace")), MAX_POINTS, "points")
    require_at_most(
        sum(e.tag == "context" or "contextRef" in e.attrib for e in ink.iter()), 3 * MAX_STROKES, "contexts"
    )
    by_id = {element.attrib["id"]: element for element in ink.iter() if "id" in element.attrib}
    found = dict(_traces(ink, _Context(), by_id))
    # A trace among the definitions is ink only if a view shows it.
    for view in ink.iter("traceView"):
        shown = by_id.get(view.get("traceDataRef", "").removeprefix("#"))
        if shown is not None and shown.tag == "trace" and shown not in found:
            found[shown] = _referred(shown, _Context(), by_id)
    drawn = [(trace, context) for trace, context in found.items() if (trace.text or "").strip()]
    drawn = [(trace, context) for trace, context in drawn if trace.get("type") != "penUp"]
    traces = [_channels(trace, context, number) for number, (trace, context) in enumerate(drawn, 1)]
    shared = [name for name in _NAMES.values() if all(name in trace for trace in traces)]
    channels = {name: np.concatenate([[], *(trace[name] for trace in traces)]) for name in shared}
    starts_anew = [trace.get("continuation") not in ("middle", "end") for trace, _ in drawn]
    stroke = np.cumsum(starts_anew, dtype=np.int64)[stroke_numbers([len(trace["x"]) for trace in traces])]
    down = channels.pop("down") > 0 if "down" in channels else None
    timed = any(c.get("name") == "T" and c.get("units") in MILLISECONDS for c in ink.iter("channel"))
    return Recording("svg" if root.tag == "svg" else "inkml", channels, stroke, down, time_unit="ms" if timed else None)


def _traces(parent: Element, context: _Context, by_id: dict[str, Element]) -> Iterator[tuple[Element, _Context]]:
    for child in parent:
        if child.tag in ("context", "traceFormat"):
            context = _applied(child, context, by_id)
        elif child.tag == "definitions" and len(formats := list(child.iter("traceFormat"))) == 1:
            context = _applied(formats[0], context, by_id)  # some writers define one and never refer to it
        elif child.tag == "traceGroup":
            yield from _traces(child, _referred(child, context, by_id), by_id)
        elif child.tag == "trace":
            yield child, _referred(child, context, by_id)


def _referred(element: Element, context: _Context, by_id: dict[str, Element], depth: int = 0) -> _Context:
    """The context after following the element's reference, if it has one."""
    require_at_most(depth, _LONGEST_CHAIN, "levels")
    target = by_id.get(element.get("contextRef", "").removeprefix("#"))
    return context if target is None else _applied(target, context, by_id, depth + 1)


def _applied(element: Element, context: _Context, by_id: dict[str, Element], depth: int = 0) -> _Context:
    require_at_most(len(element), _MOST_PARTS, "parts")
    context = _referred(element, context, by_id, depth)
    references = (by_id.get(element.get(name, "").removeprefix("#")) for name in ("inkSourceRef", "traceFormatRef"))
    for source in (element.find("inkSource"), *references, element):
        if source is None:
            continue
        require_at_most(len(source), _MOST_PARTS, "parts")
        layout = source if source.tag == "traceFormat" else source.find("traceFormat")
        if layout is not None:
            require_at_most(len(layout), _MOST_CHANNELS, "channels")
            optional = layout.find("intermittentChannels")
            context = _Context(tuple(layout.findall("channel")), 0 if optional is None else len(optional), True)
        if (properties := source.find("channelProperties")) is not None:
            stated = [p for p in properties[: _MOST_CHANNELS * 8] if p.get("name") == "resolution"]
            resolution = {p.get("channel"): _attribute(p, "value") for p in stated if p.get("channel") in ("X", "Y")}
            if resolution.get("X") and resolution.get("Y"):
                context = replace(context, stretch=resolution["X"] / resolution["Y"])
    return context


def _attribute(element: Element, name: str) -> float:
    try:
        return float(element.get(name, 0))
    except ValueError:
        raise _invalid(f"The {name} of an InkML {element.tag} is not a number.") from None


def _channels(trace: Element, context: _Context, number: int) -> dict[str, Floats]:
    channels = {}
    for channel, values in zip(context.channels, _decode(trace.text or "", context, number).T, strict=True):
        if name := _NAMES.get(channel.get("name", "").upper()):
            channels[name] = -values if name in ("x", "y") and channel.get("orientation") == "-ve" else values
        if name == "t":
            scale = next((ms for unit, ms in MILLISECONDS.items() if unit == channel.get("units")), 1)
            channels[name] = values * scale
            if not channel.get("respectTo") and values[0] * scale < (offset := _attribute(trace, "timeOffset")):
                channels[name] += offset
    if "x" not in channels or "y" not in channels:
        raise _invalid("The InkML traceFormat has no X and Y channels.")
    return channels | {"y": channels["y"] * context.stretch}


def _decode(text: str, context: _Context, number: int) -> Floats:
    """The prefixes !, ' and " select values, first or second differences, and stay in force for their channel."""
    width = len(context.channels)
    modes, value, velocity, acceleration = ["!"] * width, [0.0] * width, [0.0] * width, [0.0] * width
    rows: list[list[float]] = []
    for place, point in enumerate(text.strip().rstrip(",").split(","), 1):
        tokens: list[tuple[str, ...]] = []
        position, point = 0, point.rstrip()
        while len(tokens) < min(width + context.intermittent, _MOST_CHANNELS) and (
            token := _VALUE.match(point, position)
        ):
            tokens.append(token.groups())
            position = token.end()
        if position < len(point) or len(tokens) < width:
            source = "its traceFormat lists" if context.declared else "are X and Y when there is no traceFormat"
            raise _invalid(f"Point {place} of InkML trace {number} is not the {width} numbers that {source}.")
        for i, (prefix, word) in enumerate(tokens[:width]):
            modes[i] = prefix or modes[i]
            held = {"!": value, "'": velocity, '"': acceleration}[modes[i]][i]
            given = held if word in "*?" else _number(word)
            moved = given - value[i] if modes[i] == "!" else given if modes[i] == "'" else velocity[i] + given
            value[i] = given if modes[i] == "!" else value[i] + moved
            acceleration[i], velocity[i] = moved - velocity[i], moved if rows else 0.0
        rows.append(value.copy())
    return np.array(rows)


def _number(word: str) -> float:
    if word in "TF":
        return float(word == "T")
    return float(int(word.replace("#", ""), 16)) if "#" in word else float(word)


def _invalid(message: str) -> SignatureError:
    return SignatureError("invalid_pen_data", message)


def element(pen: PenSignature, synthetic: bool) -> str:
    letters = {name: letter for letter, name in _NAMES.items()}
    units = {"t": ' units="ms"'}
    layout = "".join(f'<channel name="{letters[name]}" type="decimal"{units.get(name, "")}/>' for name in pen.channels)
    points = [" ".join(row) for row in zip(*map(decimals, pen.channels.values()), strict=True)]
    return "\n".join(
        [
            '<ink xmlns="http://www.w3.org/2003/InkML">',
            *([f'<annotation type="source">{MARK}</annotation>'] if synthetic else []),
            f"<context><traceFormat>{layout}</traceFormat></context>",
            *(f"<trace>{', '.join(points[stroke])}</trace>" for stroke in pen.strokes),
            "</ink>\n",
        ]
    )


def decimals(values: Floats) -> list[str]:
    """InkML's decimal type has no exponents."""
    return [np.format_float_positional(n, trim="-") if "e" in (text := str(n)) else text for n in plain(values)]


def write(pen: PenSignature, synthetic: bool) -> bytes:
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{element(pen, synthetic)}'.encode()

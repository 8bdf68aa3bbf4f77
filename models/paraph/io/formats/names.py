"""The names that people give to the columns or keys of pen data."""

import re
from functools import lru_cache

from paraph.io.options import TimeUnit

_ALIASES = {
    "x": "x posx xpos positionx xposition xcoord xcoordinate coordx penx clientx offsetx locationx",
    "y": "y posy ypos positiony yposition ycoord ycoordinate coordy peny clienty offsety locationy",
    "t": "t time timestamp elapsed elapsedtime tstamp timecount",
    "pressure": "pressure p f force press pres penpressure",
    "azimuth": "azimuth az azimuthangle",
    "altitude": "altitude alt elevation altitudeangle",
    "stroke": "stroke strokeid strokeindex strokeno strokenumber strokenum trace traceid",
    "down": "down pendown isdown pen button buttonstatus penstatus penstate status state contact touch sw "
    "event type action phase",
    "up": "up penup hover inair eos endofstroke endpts",
    "signature": "signature signatureid writer writerid user userid",
    "velocityx": "velocityx",
    "velocityy": "velocityy",
    "synthetic": "synthetic",
}
_MEANINGS = {alias: meaning for meaning, aliases in _ALIASES.items() for alias in aliases.split()}
_TIME_UNITS: dict[str, TimeUnit] = {
    **dict.fromkeys(("s", "sec", "secs", "seconds"), "s"),
    **dict.fromkeys(("ms", "msec", "millis", "milliseconds"), "ms"),
    **dict.fromkeys(("us", "μs", "micros", "microseconds"), "us"),
    **dict.fromkeys(("ns", "nanos", "nanoseconds"), "ns"),
}
_WITH_UNIT = re.compile(rf"(.+?)({'|'.join(_TIME_UNITS)}|px|pixels|mm|cm|pt|deg|rad|raw)")


@lru_cache(maxsize=256)
def _parsed(name: str) -> tuple[str | None, TimeUnit | None]:
    label, _, bracketed = name.casefold().replace("[", "(").partition("(")
    label, unit = re.sub(r"[\W_]", "", label), re.sub(r"[\W_]", "", bracketed)
    if label not in _MEANINGS and (suffixed := _WITH_UNIT.fullmatch(label)):
        label, unit = suffixed.groups()
        if unit == "s" and not re.search(r"[\W_]s\W*$", name, re.IGNORECASE):  # a plural
            unit = ""
    return _MEANINGS.get(label), _TIME_UNITS.get(unit)


def meaning(name: str) -> str | None:
    """`Pos X`, `x_mm` and `X [px]` all mean x."""
    return _parsed(name[:60])[0]


def time_unit(name: str) -> TimeUnit | None:
    """The unit in a name such as `Time (s)` or `t_ms`."""
    return _parsed(name[:60])[1]

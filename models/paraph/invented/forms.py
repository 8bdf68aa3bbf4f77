"""Letter-like forms, as points that the pen passes through.

The baseline is y = 0, small letters are 1 high, and y points up. In a path, `!` marks a point where the pen stops and
turns, and `|` a lift.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from paraph.types import Floats

# The columns of a route: position, whether the pen stops there, and the chance that it lifts on the way there.
X, Y, STOP, LIFT = range(4)


def route(path: str) -> Floats:
    rows = []
    for stroke_index, stroke in enumerate(path.split("|")):
        for index, point in enumerate(stroke.split()):
            x, y = point.rstrip("!").split(",")
            rows.append((float(x), float(y), point.endswith("!"), index == 0 and stroke_index > 0))
    return np.array(rows, dtype=float)


@dataclass(frozen=True, eq=False)
class Form:
    """The next form starts `advance` further right. A `mark` is added above the form once the word is written."""

    points: Floats
    advance: float
    joins: bool = True
    mark: Literal["dot", "cross"] | None = None


def _small(path: str, mark: Literal["dot", "cross"] | None = None) -> Form:
    points = route(path)
    return Form(points, float(points[-1, X]) + 0.3, mark=mark)


def _capital(advance: float, path: str, *, joins: bool = False) -> Form:
    return Form(route(path), advance, joins)


OPEN = (
    _small(".12,.7 .66,.93! .36,.96 .06,.42 .2,0 .52,.4 .72,.95! .7,.3 .9,0"),
    _small(".3,.85 .55,1! .18,.8 .08,.25 .32,0 .64,.4 .6,.95 .42,.85 .6,.62 .9,.62"),
    _small(".25,.55 .45,.88 .3,1.02 .1,.6 .18,.14 .45,0"),
    _small(".25,.55 .45,.88 .3,1.02 .1,.6 .18,.14 .45,0"),
    _small(".25,1! .22,.3 .42,0", "dot"),
    _small(".25,1! .2,.3 .38,0 .66,.4 .85,1! .8,.3 1,0"),
)

SHORT = (
    _small(".15,.85 .32,.92 .33,0! .56,.7 .82,.95 .88,.4 1.06,0"),
    _small(".15,.85 .3,.92 .3,0! .52,.7 .76,.93 .8,0! 1,.68 1.24,.9 1.3,.35 1.48,0"),
    _small(".26,1.12! .36,.88 .66,.9! .6,.3 .8,0"),
    _small(".34,1.1! .5,.6 .56,.2 .32,0 .1,.14! .55,0"),
    _small(".25,.8 .66,.9! .4,.98 .1,.5 .22,.08 .55,0"),
    _small(".16,.95! .26,.3 .42,0 .66,.45 .7,1! .8,.74 1,.7"),
)

LONG = (
    _small(".28,1.05 .54,1.95 .42,2.4 .2,1.8 .16,.6 .42,0"),
    _small(".28,1.1 .52,2 .4,2.4 .2,1.7 .16,0! .42,.7 .7,.95 .76,.4 .95,0"),
    _small(".2,1.1 .34,2.05! .24,.9 .26,.25 .52,0", "cross"),
    _small(".12,.7 .62,.92! .34,.94 .05,.4 .2,0 .56,.6 .86,2.3! .72,.9 .74,.25 .96,0"),
    _small(".28,1.1 .52,2 .4,2.4 .2,1.7 .14,.45 .38,0 .68,.4 .62,.95! .76,.72 .98,.7"),
    _small(".12,.7 .62,.93! .34,.96 .05,.42 .2,.02 .52,.4 .72,.95! .66,-.5 .4,-1.5 .1,-1.3 .36,-.55 .8,0"),
    _small(".22,1! .18,.3 .34,0 .6,.4 .8,1! .72,-.5 .46,-1.5 .16,-1.3 .42,-.55 .86,0"),
    _small(".28,1.1 .54,2 .42,2.4 .22,1.6 .14,-.6 .26,-1.4 .48,-.8 .22,.05! .6,.1"),
    _small(".28,1.1 .52,2 .4,2.4 .2,1.7 .16,0! .4,.75 .76,.95 .68,.6 .36,.48! .66,.2 .95,0"),
)

CAPITALS = (
    _capital(2.3, "-.2,.3 .25,0 1.05,1.3 1.9,3! 1.85,1.4 2,0! 1.5,.8 .6,1.15! 1.5,1.1 2.4,1.3"),
    _capital(2.4, "1.7,2.7 1.2,3 .35,2.1 .05,.7 .55,0 1.35,1 1.8,2.7! 1.7,.8 2,0", joins=True),
    _capital(2.3, ".9,2.7 .7,1.3 .45,0 | -.1,2.1 .5,2.8 1.5,3 1.85,2.35 .95,1.6! 1.85,1.3 2,.5 1.3,0 .75,.3"),
    _capital(1.7, "0,2 1.1,2.05 1.75,2.65 1.35,3 .5,2.2 .15,.9 .6,.05 1.25,.05", joins=True),
    _capital(2.5, "1.1,2.6 .9,1.2 .4,.05 -.05,.15 .35,.4 1.3,0 2.15,.9 2.2,2.3 1.2,3 .05,2.6 -.15,1.8"),
    _capital(1.7, "1.6,2.55 1.2,3 .5,2.55 .65,1.9 1.15,1.7! .4,1.4 .1,.6 .6,.02 1.25,.08", joins=True),
    _capital(1.6, "1.25,2.8 1.1,1.3 .7,.1 0,.35 | -.5,2.3 .2,2.85 1.6,2.95 3.3,3.25"),
    _capital(2.1, "1.7,2.6 1.2,3 .3,2.2 .1,.9 .65,.35 1.35,.9 1.7,1.6! 1.5,-.2 1,-1.5 .45,-1.3 1,-.45", joins=True),
    _capital(2.2, "0,2.6 .7,3! .55,1.4 .3,0 | 1.9,3.05 1.65,1.5 1.55,0! 1.2,.9 .3,1.35! 1.3,1.3 2.3,1.5"),
    _capital(1.6, ".85,.1 .15,1.3 .45,2.65 1.05,3 1.25,1.8 1,-.4 .5,-1.6 -.05,-1.25 .6,-.4", joins=True),
    _capital(2.3, ".7,3 .55,1.4 .3,0 | 2.05,3 1.35,2 .5,1.4! 1.1,1.1 1.5,.25 1.9,0", joins=True),
    _capital(2.1, "-.1,1.7 .9,1.9 1.6,2.6 1.35,3 .95,2.2 .7,.7 .25,0 -.2,.18 .3,.42 1.1,.05 1.7,0", joins=True),
    _capital(3, "-.2,.25 .2,0 .7,1.3 1.1,3! 1.2,1.6 1.4,.4! 1.9,1.7 2.4,2.9! 2.35,1.1 2.6,0", joins=True),
    _capital(2.9, "-.1,2.4 .45,3 .6,2 .45,0! .9,2 1.4,2.7 1.45,1.5 1.35,.1! 1.75,1.7 2.2,2.2 2.25,1 2.5,0", joins=True),
    _capital(2.1, "0,0 .35,1.4 .6,2.9! 1,1.3 1.5,0! 1.8,1.7 2.25,2.9 2.9,3.25"),
    _capital(2.2, "1.3,3 .4,2.3 .1,.9 .8,0 1.7,.9 1.9,2.3 1.4,2.85 .9,2.3 1.3,1.6 2.3,1.7"),
    _capital(1.5, ".9,2.7 .7,1.2 .4,-.4 | -.2,2 .4,2.8 1.5,3 2,2.35 1.4,1.6 .5,1.45"),
    _capital(2.4, ".85,2.6 .65,1.2 .4,0 | -.2,2 .4,2.8 1.5,3 1.85,2.3 .8,1.5! 1.3,1.1 1.6,.3 2,0", joins=True),
    _capital(2, "1.75,2.5 1.45,3 .6,2.7 .55,1.95 1.35,1.25 1.55,.5 .8,0 -.1,.35 .1,.9"),
    _capital(2, "-.3,0 .9,1.3 1.55,2.55 1.3,3 .9,2.4 1.35,1.3 1.45,.5 .85,0 .15,.55! 1,.3 1.6,.25", joins=True),
    _capital(1.7, "-.2,2.5 .35,3 .55,1.6 .75,0! 1.3,1.7 1.9,2.9 2.6,3.3"),
    _capital(2.7, "-.1,2.6 .4,3! .35,1.3 .55,0 1.05,.9 1.35,2.1! 1.4,.8 1.75,0 2.35,1.2 2.5,2.6 2.2,3"),
)

# What is left of letters written in a hurry.
SCRAWLS = (
    _small(".25,.8! .3,.25 .55,0"),
    _small(".2,.65 .38,.7 .52,.05"),
    _small(".3,.6 .42,.85 .22,.6 .3,.12 .55,0"),
)

"""What a writer means to write: initials, words that decay into a scrawl, marks and a flourish."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from paraph.invented.forms import CAPITALS, LIFT, LONG, OPEN, SCRAWLS, SHORT, Form, X, Y, route
from paraph.types import Floats

Choice = TypeVar("Choice")


@dataclass(frozen=True)
class Style:
    """`haste` is how far a word's end flattens. `lifts` is the chance of a break between two letters."""

    capital_height: float
    capital_width: float
    reach: float
    spacing: float
    haste: float
    lifts: float

    @classmethod
    def draw(cls, rng: Generator) -> "Style":
        return cls(
            capital_height=rng.uniform(0.95, 1.5),
            capital_width=rng.uniform(0.9, 1.4),
            reach=rng.uniform(0.85, 1.45),
            spacing=rng.uniform(0, 0.3),
            haste=rng.uniform(0.15, 0.7),
            lifts=rng.uniform(0, 0.2),
        )


def design(rng: Generator) -> Floats:
    """A route through a whole signature, in the units and columns of `forms`."""
    style = Style.draw(rng)
    # No first name, an initial, or this many small letters.
    first_name = _pick(rng, [None, 0, 0, int(rng.integers(2, 6)), int(rng.integers(2, 6))])
    lengths = [int(rng.integers(5, 9))] if first_name is None else [first_name, int(rng.integers(4, 8))]
    parts: list[Floats] = []
    left = 0.0
    for length in lengths:
        body, marks, right = _word(rng, style, length, left)
        parts += [body, *marks]
        left = right + rng.uniform(0.3, 1)
    underlined = rng.random() < 0.2
    ending = _tail(rng, body[-1, X]) if underlined or rng.random() < 0.35 else _flourish(rng, body[-1, X], right)
    parts.insert(len(parts) - len(marks), ending)
    if underlined:
        parts.append(_underline(rng, right))
    return np.concatenate(parts)


def _word(rng: Generator, style: Style, length: int, left: float) -> tuple[Floats, list[Floats], float]:
    """The word's body, the dots and crosses that follow it, and where it ends."""
    capital = _pick(rng, CAPITALS)
    scale = np.array([style.capital_width, style.capital_height]) * rng.uniform(0.9, 1.1, 2)
    body = [_lifted(_personal(rng, capital.points, scale, (left, rng.uniform(-0.35, 0.05))))]
    left += capital.advance * scale[0]
    if not length:
        return body[0], [_dot(left, 0.05)] if rng.random() < 0.6 else [], left

    marks = []
    legible = rng.integers(max(2, length - 3), length + 1)
    opens = rng.random() < 0.85
    for index in range(length):
        consonants = LONG if rng.random() < 0.55 else SHORT
        form = _pick(rng, SCRAWLS if index >= legible else OPEN if opens else consonants)
        opens = form not in OPEN and rng.random() < 0.8
        fade = style.haste * (index / length) ** 1.5
        scale = np.array([1 + 0.4 * fade, 1 - fade]) * rng.uniform(0.88, 1.15, 2)
        points = _personal(rng, form.points, scale, (left, 0))
        beyond = form.points[:, Y] - form.points[:, Y].clip(0, 1)
        points[:, Y] += beyond * (style.reach - scale[1])
        if index == 0 and not capital.joins:
            points = np.concatenate([route(f"{left - 0.25},0.15"), points])
            points[0, LIFT] = 1
        elif rng.random() < style.lifts and index < legible:
            points[0, LIFT] = rng.uniform(0.6, 1.4)
        body.append(points)
        if form.mark:
            marks.append(_mark(rng, form, left, style))
        left += form.advance * scale[0] + style.spacing
    return np.concatenate(body), marks, left


def _pick(rng: Generator, choices: Sequence[Choice]) -> Choice:
    return choices[int(rng.integers(len(choices)))]


def _personal(rng: Generator, points: Floats, scale: Floats, origin: tuple[float, float]) -> Floats:
    """The writer's own version of a form."""
    own = points.copy()
    size = np.ptp(points[:, :2], axis=0)
    bend = np.sin(points[:, [Y, X]] / size[::-1] * rng.uniform(2, 5, 2) + rng.uniform(0, 2 * np.pi, 2))
    own[:, :2] = (points[:, :2] + 0.07 * size * bend + rng.normal(0, 0.02, (len(points), 2))) * scale + origin
    return own


def _lifted(points: Floats) -> Floats:
    points[0, LIFT] = 1
    return points


def _dot(x: float, y: float) -> Floats:
    return _lifted(route(f"{x},{y + 0.04} {x + 0.12},{y - 0.04}"))


def _mark(rng: Generator, form: Form, left: float, style: Style) -> Floats:
    if form.mark == "dot":
        return _dot(left + rng.uniform(0.2, 0.5), rng.uniform(1.5, 2))
    y, length = 1 + 0.5 * style.reach, rng.uniform(1.2, 3.2)
    start = left + 0.3 - 0.35 * length
    return _lifted(route(f"{start},{y - 0.08} {start + length / 2},{y + 0.05} {start + length},{y + 0.1 * length}"))


def _tail(rng: Generator, x: float) -> Floats:
    """The last letter, which ends at `x`, running out."""
    run = rng.uniform(0.8, 3)
    tails = (
        f"{x + 0.5 * run},.15 {x + run},{rng.uniform(0.3, 1.2)}",
        f"{x + 0.5},.35 {x + 0.9},.15 {x + 1 + run / 2},.15 {x + 1 + run},.3",
        f"{x + 0.45},.6! {x + 0.7},-.2 {x + 0.6 + 0.2 * run},{-0.6 * run}",
    )
    return route(_pick(rng, tails))


def _flourish(rng: Generator, x: float, right: float) -> Floats:
    """A sweep from the last letter, which ends at `x`, back under or over the name."""
    run, depth, bulge = rng.uniform(0.5, 3), rng.uniform(0.7, 1.5), rng.uniform(0.7, 2)
    back = right * rng.uniform(0, 0.5)
    middle = (back + x) / 2 + 1
    turn = f"{x + 0.45 * bulge},.25 {x + bulge},.2 {x + 0.8 * bulge},{-0.35 * depth}"
    flourishes = (
        f"{turn} {middle},{-0.75 * depth} {back},{-1.2 * depth}",
        f"{x + bulge},.5! {middle},{-0.6 * depth} {back},{-1.4 * depth}",
        f"{turn} {middle},{-0.6 * depth} {back},{-depth}! {middle},{-1.15 * depth} {x + run - 2},{-1.4 * depth}",
        f"{x + 0.6 * bulge},.5 {x + bulge},1.5 {x + 0.4 * bulge},2.1 {middle},2 {(back + middle) / 2},1.6",
        f"{x + 0.5},.9! {x + 0.4},-.6 {x - 0.4},{-1 - depth} {x - 1.3},{-0.7 - depth} {x - 0.2},-.5 {x + run + 1},.5",
    )
    return route(_pick(rng, flourishes))


def _underline(rng: Generator, right: float) -> Floats:
    depth, start = rng.uniform(0.6, 1.1), right * rng.uniform(0, 0.25)
    return _lifted(route(f"{start},{-depth - 0.35} {(start + right) / 2},{-depth} {right},{-depth + 0.1}"))

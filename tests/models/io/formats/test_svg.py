import base64
from itertools import pairwise

import cv2
import numpy as np
import pytest

from paraph.ink.rendering import grey
from paraph.io.reading import view_page
from paraph.limits import MAX_SIDE
from tests.support.signature_files import assert_same_pen, likeness, reading_of, refusal, saved, scan, small_pen

PEN = small_pen()
STROKES = [[f"{x} {y}" for x, y in zip(PEN.x[s], PEN.y[s], strict=True)] for s in PEN.strokes]
PATH = "".join("M" + "L".join(stroke) for stroke in STROKES)
STEPS = [step for stroke in STROKES for step in pairwise(stroke if len(stroke) > 1 else stroke * 2)]
CONTOURS = cv2.findContours(
    np.uint8(cv2.resize(scan(), None, fx=4, fy=4) < 170), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE
)
OUTLINE = "".join("M" + "L".join(f"{x / 4} {y / 4}" for [[x, y]] in contour) + "Z" for contour in CONTOURS[0])
HEIGHT, WIDTH = scan().shape


def svg(body, attributes=""):
    """One unit is drawn as one pixel."""
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f'<svg {namespaces} viewBox="0 0 {MAX_SIDE} {HEIGHT}" {attributes}>{body}</svg>'


STROKED = {
    "inherited": svg(f'<path stroke="black" d="{PATH}"/>', 'fill="none"'),
    "style": svg(f'<g fill="red"><path style="fill: none; stroke: #000" d="{PATH}"/></g>'),
    "class": svg(f'<defs><style>/* a */.a,.b{{fill:none;stroke:#000}}</style></defs><path class="b" d="{PATH}"/>'),
    "background": svg(f'<rect width="9" height="9" fill="#fff"/><path fill="none" stroke="#000" d="{PATH}"/>'),
    "invisible shapes": svg(
        f'<path d="M0 0H9V9Z"/><g display="none"><path fill="red" d="M0 0H9V9Z"/></g><path stroke="red" d="{PATH}"/>',
        'fill="none"',
    ),
    "an arc a step": svg("".join(f'<path d="M{a} A 0 0, 6.28, 0, 0, {b}"/>' for a, b in STEPS), 'fill="none"'),
    "a line a step": svg(
        "".join('<line x1="{}" y1="{}" x2="{}" y2="{}"/>'.format(*f"{a} {b}".split()) for a, b in STEPS)
    ),
}


@pytest.mark.parametrize("form", STROKED)
def test_strokes_are_pen_data(form):
    assert_same_pen(reading_of(STROKED[form]).signature, PEN, "xy")


def test_an_arc_with_a_radius_is_a_curve():
    pen = reading_of('<svg><path fill="none" d="M0 0A10 10 0 0 1 20 0"/></svg>').signature
    np.testing.assert_allclose(np.hypot(pen.x - 10, pen.y), 10, atol=0.01)
    assert (pen.x[-1], pen.y.min()) == pytest.approx((20, -10))


EMBEDDED = "data:image/png;base64," + base64.b64encode(saved(scan())).decode()
FILLED = {
    "figma": svg(f'<path fill="black" fill-rule="evenodd" d="{OUTLINE}"/>', 'fill="none"'),
    "illustrator": svg(
        f'<style>.a{{fill:#111;fill-rule:evenodd}}.b{{fill:none}}</style><path class="a" d="{OUTLINE}"/>'
    ),
    "inkscape": svg(f'<g transform="translate(90)"><path style="fill-rule:evenodd;stroke:none" d="{OUTLINE}"/></g>'),
    "embedded": svg(f'<image width="{WIDTH}" height="{HEIGHT}" xlink:href="{EMBEDDED}"/>'),
}


@pytest.mark.parametrize("form", FILLED)
def test_filled_shapes_are_an_image(form):
    reading = reading_of(FILLED[form])
    assert (reading.format, reading.modality) == ("svg", "image")
    assert likeness(reading, scan()) > 0.7


@pytest.mark.parametrize(
    "other", ['<path fill="#000" d="M300 90q9 -9 19 0q-9 9 -19 0"/>', '<g transform="scale(1)">{}</g>']
)
def test_strokes_beside_anything_else_are_drawn_with_it(other):
    stroke = '<path stroke="#000" stroke-width="4" d="M20 90C90 -60 190 190 290 30"/>'
    assert (
        np.ptp(np.nonzero(grey(reading_of(svg(stroke + other.format(stroke), 'fill="none"')).signature) < 99)[1]) > 265
    )


def test_a_drawn_svg_can_be_viewed_for_a_crop():
    assert view_page(FILLED["figma"].encode())[0].shape[:2] == (HEIGHT, MAX_SIDE)


@pytest.mark.parametrize(
    "element", ['<image href="{}"/>', '<image xlink:href="{}"/>', '<filter><feImage href="{}"/></filter>']
)
def test_another_file_is_never_opened(tmp_path, element):
    (tmp_path / "scan.png").write_bytes(saved(scan()))
    assert "never opened" in refusal(svg('<path d="M0 0H9V9Z"/>' + element.format(tmp_path / "scan.png"))).message


def test_nor_by_an_svg_that_is_embedded_as_a_picture(tmp_path):
    (tmp_path / "scan.png").write_bytes(saved(scan()))
    inner = base64.b64encode(svg(f'<image href="{tmp_path / "scan.png"}"/>').encode()).decode()
    assert refusal(svg(f'<image href="data:image/png;base64,{inner}"/>')).code == "blank"
    assert "never opened" in refusal(svg(f'<image href="data:image/svg+xml;base64,{inner}"/>')).message


def test_typed_text_and_an_impossible_size_are_named():
    assert "typed text" in refusal(svg('<text y="40">writer-1</text>')).message
    assert refusal('<svg width="0" height="0"><path d="M0 0H9V9Z"/></svg>').code == "damaged"

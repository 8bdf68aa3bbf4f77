import re

import pytest

from paraph.io.writing import write
from tests.support.signature_files import assert_same_pen, reading_of, refusal, small_pen


def ink(body):
    return f'<ink xmlns="http://www.w3.org/2003/InkML">{body}</ink>'


def layout(*channels):
    return "<traceFormat>" + "".join(f"<channel {channel}/>" for channel in channels) + "</traceFormat>"


def test_prefixes_stick_to_their_channel_and_separators_may_be_absent():
    pen = reading_of(ink("""<trace>10 50,'2'-3,4-1,"1"0,**,!7 2,#A 0</trace>""")).signature
    assert pen.x.tolist() == [10, 12, 16, 21, 27, 7, 10]
    assert pen.y.tolist() == [50, 47, 46, 45, 44, 45, 46]


def test_a_context_gives_order_units_orientation_and_resolution():
    channels = layout('name="T" units="s"', 'name="Y" orientation="-ve"', 'name="X"', 'name="F"')
    resolutions = "".join(f'<channelProperty channel="{c}" name="resolution" value="{v}"/>' for c, v in ("X4", "Y2"))
    source = f"<inkSource>{channels}<channelProperties>{resolutions}</channelProperties></inkSource>"
    traces = '<traceGroup contextRef="#c"><trace>0 1 5 9, 0.25 2 6 8</trace></traceGroup>'
    pen = reading_of(ink(f'<definitions><context xml:id="c">{source}</context></definitions>{traces}')).signature
    assert {name: values.tolist() for name, values in pen.channels.items()} == {
        "x": [5, 6],
        "y": [-2, -4],
        "t": [0, 250],
        "pressure": [9, 8],
    }


def test_hover_traces_are_dropped_and_continued_traces_joined():
    traces = '<trace>0 0, 5 5</trace><trace continuation="end">9 0</trace><trace type="penUp">9 9</trace>'
    pen = reading_of(ink(traces + "<trace>7 7, 8 3</trace>")).signature
    assert (pen.x.tolist(), pen.starts.tolist()) == ([0, 5, 9, 7, 8], [0, 3])


def test_times_count_from_each_traces_offset():
    traces = '<trace timeOffset="0">0 0 0, 5 5 10</trace><trace timeOffset="300">6 0 0, 9 5 10</trace>'
    pen = reading_of(ink(layout('name="X"', 'name="Y"', 'name="T"') + traces)).signature
    assert pen.t.tolist() == [0, 10, 300, 310]


def test_an_entity_is_never_expanded(tmp_path):
    (tmp_path / "points.txt").write_text("1 2, 3 4")
    for entity in ('"1 2, 3 4"', f'SYSTEM "{(tmp_path / "points.txt").as_uri()}"'):
        assert "entities" in refusal(f"<!DOCTYPE ink [<!ENTITY e {entity}>]>" + ink("<trace>&e;</trace>")).message


def test_our_svg_still_gives_the_shape_without_its_metadata():
    bare = re.sub(r"<metadata>.*</metadata>", "", write(small_pen(), "svg").data.decode(), flags=re.DOTALL)
    pen = reading_of(bare).signature
    assert pen.t is None
    assert_same_pen(pen, small_pen(), "xy")


def test_signature_pads_svg_joins_curves_into_strokes():
    curves = "".join(f'<path d="M {x},0 C {x},9 {x + 8},9 {x + 8},0" fill="none"/>' for x in (0, 8))
    pen = reading_of(f'<svg>{curves}<circle r="1" cx="8" cy="-2"/></svg>').signature
    assert (pen.starts.tolist(), pen.x[2], pen.y[2], pen.y[-1]) == ([0, 9], 4, 6.75, -2)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ink(""), "no points"),
        (ink("<trace>1 2 3, 4 5 6</trace>"), "no traceFormat"),
        (ink("<trace>1 2, 4</trace>"), "Point 2 of InkML trace 1"),
        (ink("<trace>1 2"), "invalid"),
        (ink('<context xml:id="c" contextRef="#c"/>'), "levels"),
        ("<note/>", "not InkML or SVG"),
    ],
)
def test_the_message_names_the_cause(content, cause):
    assert cause in refusal(content).message

"""Plots are read back as a student reads them: against the printed ticks."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest

from regquiz.authoring.figures import to_svg
from regquiz.authoring.plots import Axis, Curve, Guide, Note, Plot, Points, Region

SVG = "{http://www.w3.org/2000/svg}"


def drawn(plot):
    return ElementTree.fromstring(to_svg(plot))


def plotted(root, tag):
    return list(root.find(f"{SVG}g[@clip-path]").iter(SVG + tag))


def ticks(root, anchor, place):
    texts = [each for each in root.iter(SVG + "text") if each.get("text-anchor") == anchor]
    numbers = [each for each in texts if re.fullmatch(r"−?[\d.]+", each.text or "")]
    return np.array([(float(each.get(place)), float(each.text.replace("−", "-"))) for each in numbers]).T


@pytest.mark.parametrize("shape", ["wide", "square", "small"])
def test_points_stand_where_the_ticks_say(shape):
    rng = np.random.default_rng(1)
    for _ in range(20):
        x, y = rng.normal(rng.normal(0, 50), 10 ** rng.uniform(-1, 2), 9), 10 ** rng.uniform(-3, 3, 9)
        root = drawn(Plot([Points(x, y)], Axis("x"), Axis("y", log=True), shape))
        across, down = np.array([(float(each.get("x")), float(each.get("y"))) for each in plotted(root, "use")]).T
        places, values = ticks(root, "middle", "x")
        assert 1 <= len(values) <= 7
        if len(values) > 1:
            assert np.polyval(np.polyfit(values, places, 1), x) == pytest.approx(across, abs=0.05)
        baselines, values = ticks(root, "end", "y")
        half_a_digit = 3.3
        read = np.polyval(np.polyfit(np.log10(values), baselines - half_a_digit, 1), np.log10(y))
        assert read == pytest.approx(down, abs=0.05)


def test_a_square_plot_keeps_circles_round():
    root = drawn(Plot([Region([-1, 1, 1], [-1, -1, 1])], Axis("", (-2, 2)), Axis("", (-2, 2)), "square"))
    left, bottom, right, _, _, top = map(float, re.findall(r"[\d.]+", plotted(root, "path")[0].get("d")))
    assert right - left == pytest.approx(bottom - top)


def test_a_value_with_no_place_breaks_a_line():
    svg = to_svg(Plot([Guide([1, 2, 3, 4, 5, 6, 7], [1, 2, np.nan, 3, 4, 0, 5])], Axis("x"), Axis("y", log=True)))
    assert plotted(ElementTree.fromstring(svg), "path")[0].get("d").count("M") == 3
    assert "nan" not in svg and "inf" not in svg


def test_every_text_stays_text():
    words = [f'<b>{name}</b> & "{{{{ 1 }}}}"' for name in ("legend", "note", "x", "tick", "y", "title")]
    layers = [Curve([0, 1], [0, 1], words[0]), Note(0.5, 0.5, words[1])]
    root = drawn(Plot(layers, Axis(words[2], ticks={0.5: words[3]}), Axis(words[4]), title=words[5]))
    assert set(words) <= {each.text for each in root.iter(SVG + "text")}


def test_a_long_legend_takes_more_rows_and_stays_in_the_picture():
    root = drawn(Plot([Curve([0, 1], [0, n], f"feature {n}") for n in range(8)], Axis("x"), Axis("y"), "small"))
    _, top, width, _ = map(float, root.get("viewBox").split())
    labels = [each for each in root.iter(SVG + "text") if each.text.startswith("feature")]
    assert len({(each.get("x"), each.get("y")) for each in labels}) == 8
    assert all(float(each.get("x")) + 42 < width and float(each.get("y")) - 9 >= top for each in labels)


@pytest.mark.parametrize("value", [0, 3, 1e20])
def test_a_single_point_can_be_plotted(value):
    assert len(plotted(drawn(Plot([Points(value, value)], Axis("x"), Axis("y"))), "use")) == 1


def test_an_axis_with_nothing_to_show_is_named():
    with pytest.raises(ValueError, match="'MSE' has no range"):
        to_svg(Plot([Curve([1, 2], [0, -1])], Axis("x"), Axis("MSE", log=True)))

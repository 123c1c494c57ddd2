import math
import xml.etree.ElementTree as ET

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.plots import Axis, Plot, Series
from autograder.reports.drawing import draw

pytestmark = pytest.mark.filterwarnings("error")


def words(plot):
    return ["".join(text.itertext()) for text in ET.fromstring(draw(plot)).findall(".//{*}text")]


def curve(values, label="yours", **axis):
    series = Series.of(label, range(len(values)), values)
    return Plot("title", "caption", Axis("step"), Axis("cost", **axis), (series,))


def test_points_that_cannot_be_drawn_are_marked():
    marks = {"above the chart", "below the chart", "inf or NaN"}
    assert marks <= set(words(curve([1, 1e308, -1, math.inf], log=True, high=1e6)))
    assert not marks & set(words(curve([1, 1e5], log=True, high=1e6)))


def test_a_log_axis_is_labelled_with_the_values():
    assert {"1", "10", "100", "1000"} <= set(words(curve([1, 1000], log=True)))


def test_labels_stay_text():
    assert "<b>$x^$" in words(curve([1, 2], "<b>$x^$"))


def test_a_drawing_holds_nothing_of_the_one_before():
    bars = Series.of("a classmate", [0, 1], [5, math.nan], style="bars")
    first = draw(curve([3, 2, 1]))
    draw(Plot("", "", Axis("x", names=("a", "b")), Axis("y"), (bars,)))
    assert draw(curve([3, 2, 1])) == first


def test_numpy_numbers_survive_json():
    plot = curve(np.array([1.234567, np.nan, -np.inf]), high=np.float64(7), low=np.inf)
    assert msgspec.json.decode(msgspec.json.encode(plot), type=Plot) == plot
    assert plot.series[0].y == (1.2346, None, None)


values = st.lists(st.floats(), max_size=4)
styles = st.sampled_from(["line", "points", "path", "bars"])
limits = st.none() | st.floats()
axes = st.builds(Axis, st.just("axis"), st.booleans(), limits, limits)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(values, values, styles, axes, axes)
def test_any_numbers_can_be_drawn(x, y, style, across, up):
    assert "yours" in words(Plot("", "", across, up, (Series.of("yours", x, y, style=style),)))

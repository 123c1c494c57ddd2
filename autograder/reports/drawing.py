"""Draws a Plot as SVG. Series differ in dash and marker as well as in colour."""

import functools
import io
from collections import Counter
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis as Ruler
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from autograder.checking.values import Array
from autograder.plots import Axis, Plot, Series

# Past this, the width of an axis overflows.
LARGEST = 1e150
MAX_EDGE_MARKS = 8
INK, ORANGE, BLUE, GREY = "#1d2530", "#c2410c", "#1d5fa8", "#8a94a0"
# Colour, dash and marker of the first, second ... series of each owner.
LOOKS = {
    "student": [(ORANGE, "-", "o"), (INK, "-.", "^")],
    "reference": [(BLUE, "--", "s"), (BLUE, ":", "D")],
    "background": [(GREY, "-", "o"), (GREY, ":", "d"), (GREY, "--", "+")],
}
STYLE: Any = {
    "font.size": 10.5,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "svg.fonttype": "none",  # text stays text, which is far smaller and quicker than outlines
    "svg.hashsalt": "same every time",
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "legend.frameon": False,
    "legend.fontsize": 9.5,
    "legend.columnspacing": 1.2,
}


class Scale:
    """Places values along one axis. Logarithms are taken here: matplotlib's overflow near 1e308."""

    def __init__(self, axis: Axis, values: list[float | None], from_zero: bool = False) -> None:
        self._axis = axis
        self._whole = all(value % 1 == 0 for value in values if value is not None)
        placed = self.place([*values, 0.0] if from_zero else values)
        limits = self.place([axis.low, axis.high])
        floor, ceiling = np.where(np.abs(limits) < LARGEST, limits, [-LARGEST, LARGEST])
        placed = placed[np.isfinite(placed)].clip(floor, ceiling)
        if axis.names:
            spare = max(0.4, (3 - len(axis.names)) / 2)
            placed = np.array([-spare, len(axis.names) - 1 + spare])
        low, high = (placed.min(), placed.max()) if placed.size else (0.0, 1.0)
        margin = 0.05 * (high - low) if high - low > 1e-9 * max(abs(high), 1e-90) else 0.0
        margin = margin or max(0.1 * abs(high), 0.5)
        self.low, self.high = low - margin, high + margin

    def place(self, values: Any) -> Array:
        """NaN for a value that is no number, and -inf for one that has no logarithm."""
        array = np.array(values, dtype=float)
        if not self._axis.log:
            return array.clip(-10 * LARGEST, 10 * LARGEST)
        with np.errstate(divide="ignore"):
            return np.log10(array.clip(0))

    def near(self, placed: Array) -> Array:
        """Far points brought close enough to draw a line towards."""
        reach = 1000 * (self.high - self.low)
        return placed.clip(self.low - reach, self.high + reach)

    def label(self, ruler: Ruler) -> None:
        names, log = self._axis.names, self._axis.log
        if names:
            ticks, labels = list(range(len(names))), list(names)
        else:
            ends = np.array([self.low, self.high])
            ticks = _round_values(ends, self._whole or log)
            if log and self.high - self.low < 2:  # too few powers of ten
                ticks = list(self.place(_round_values(10 ** ends.clip(-300, 300), self._whole)))
            ticks = [tick for tick in ticks if self.low <= tick <= self.high]
            labels = [_number(10 ** min(tick, 308) if log else tick) for tick in ticks]
        ruler.set_ticks(ticks, labels)
        ruler.set_label_text(self._axis.label + (" (log scale)" if log else ""))


def draw(plot: Plot) -> bytes:
    with matplotlib.rc_context(matplotlib.rcParamsDefault), matplotlib.rc_context(STYLE):
        axes = _axes()
        for artist in [*axes.lines, *axes.patches]:
            artist.remove()
        axes.containers.clear()
        _fill(axes, plot)
        svg = io.BytesIO()
        figure: Any = axes.figure
        figure.canvas.print_svg(svg, metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))
    return svg.getvalue()


@functools.cache
def _axes() -> Axes:
    """One for all plots, since making axes and their ticks costs as much as drawing them."""
    figure = Figure((5.2, 3.7))
    FigureCanvasSVG(figure)
    axes = figure.add_axes((0.17, 0.135, 0.8, 0.67))
    axes.xaxis.set_label_coords(0.5, -0.125)
    axes.yaxis.set_label_coords(-0.16, 0.5)
    return axes


def _fill(axes: Axes, plot: Plot) -> None:
    bars = [series for series in plot.series if series.style == "bars"]
    across = Scale(plot.x, [value for series in plot.series for value in series.x])
    up = Scale(plot.y, [value for series in plot.series for value in series.y], bool(bars))
    drawn: Counter[str] = Counter()
    for series in plot.series:
        looks = LOOKS[series.whose]
        colour, dash, marker = looks[drawn[series.whose] % len(looks)]
        drawn[series.whose] += bool(series.label)
        x, y = across.place(series.x), up.place(series.y)
        if series.style == "bars":
            width, position = 0.76 / len(bars), bars.index(series)
            x = np.nan_to_num(across.near(x)) + (position - (len(bars) - 1) / 2) * width
            fill = "white" if position % 2 else colour
            heights = np.nan_to_num(up.near(y))
            hatch = "////" if position % 2 else None
            axes.bar(x, heights, width, label=series.label, fc=fill, ec=colour, hatch=hatch)
        else:
            _line(axes, series, across.near(x), up.near(y), colour, dash, marker)
        if series.label and series.whose != "background":
            _mark_edges(axes, x.clip(across.low, across.high), y, up, colour)
    across.label(axes.xaxis)
    up.label(axes.yaxis)
    axes.set(xlim=(across.low, across.high), ylim=(up.low, up.high))
    handles, labels = axes.get_legend_handles_labels()
    entries = dict(zip(labels[::-1], handles[::-1], strict=True))
    labels = list(dict.fromkeys(labels))
    place: Any = {"loc": "lower left", "bbox_to_anchor": (-0.2, 1.01), "ncols": 2}
    axes.legend([entries[label] for label in labels], labels, **place)


def _line(
    axes: Axes, series: Series, x: Array, y: Array, colour: str, dash: str, marker: str
) -> None:
    behind, lone = series.whose == "background", len(x) == 1
    axes.plot(
        x,
        y,
        label=series.label or None,
        color=colour,
        linestyle="none" if series.style == "points" else dash,
        linewidth=0.8 if behind else 1.8,
        marker=marker if series.style != "line" or lone else "",
        markersize=9 if lone else 7 if series.style == "points" else 4.5,
        markerfacecolor="none" if series.whose == "reference" else colour,
        zorder={"background": 1, "reference": 3, "student": 2}[series.whose],
    )


def _mark_edges(axes: Axes, x: Array, y: Array, up: Scale, colour: str) -> None:
    """A point that cannot be drawn is the news, so it is marked and never just left out."""
    for chosen, height, marker, label in (
        (y > up.high, up.high, "^", "above the chart"),
        (y < up.low, up.low, "v", "below the chart"),
        (np.isnan(y), up.high, "x", "inf or NaN"),
    ):
        if (places := x[chosen & ~np.isnan(x)]).size:
            places = places[:: -(-places.size // MAX_EDGE_MARKS)]
            heights = np.full(places.size, height)
            axes.plot(places, heights, marker, color=colour, label=label, clip_on=False, mew=1.6)


def _round_values(ends: Array, whole: bool) -> list[Any]:
    return list(MaxNLocator(6, steps=[1, 2, 5, 10], integer=whole).tick_values(*ends))


def _number(value: float) -> str:
    text = f"{value + 0:.5g}"
    digits, _, exponent = text.partition("e")
    return (f"{digits}e{int(exponent)}" if exponent else text).replace("-", "\N{MINUS SIGN}")

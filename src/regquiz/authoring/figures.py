"""Plots to SVG with matplotlib. Making a figure costs more than drawing on it, so each shape's figure is reused."""

import io
import math
import re
import threading
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis as DrawnAxis
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.text import Annotation, Text
from matplotlib.textpath import text_to_path
from matplotlib.ticker import FixedFormatter, FixedLocator, MaxNLocator
from matplotlib.transforms import IdentityTransform
from numpy.typing import ArrayLike, NDArray

from regquiz.authoring.plots import Axis, Curve, Guide, Layer, Note, Plot, Points, Region
from regquiz.decimals import to_text

# Colour is never the only cue: each style also has its own dashes and marker.
COLOURS = ["#0b5fa5", "#c2410c", "#1a7f4b", "#7b3fa0", "#222222", "#a16207", "#be185d", "#0e7490"]
DASHES = [(), (5, 2), (1, 1.5), (6, 2, 1, 2), (10, 2), (3, 3), (6, 1.5, 1, 1.5, 1, 1.5), (2, 1)]
MARKERS = ["o", "^", "s", "D", "v", "P", "X", "*"]
# The figure's size, then the plotting area's left, bottom, width and height, in inches.
SHAPES = {
    "wide": ((5.4, 3.3), (0.72, 0.52, 4.45, 2.4)),
    "square": ((4.0, 4.05), (0.68, 0.52, 3.1, 3.1)),
    "small": ((2.9, 2.45), (0.62, 0.5, 2.1, 1.62)),
}
SIDES = {
    "left": ((-6, 0), "right", "center"),
    "right": ((6, 0), "left", "center"),
    "above": ((0, 6), "center", "bottom"),
    "below": ((0, -7), "center", "top"),
}
SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
STYLE: dict[Any, object] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "regquiz",
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "font.size": 9,
    "text.parse_math": False,
    "text.usetex": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titley": 1.0,
    "grid.color": "#e2e2e2",
    "grid.linewidth": 0.6,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
}
_SAMPLE = 22  # a legend's sample of a line, in points
_ONE_AT_A_TIME = threading.Lock()


def to_svg(plot: Plot) -> str:
    with _ONE_AT_A_TIME, matplotlib.rc_context(STYLE):
        figure, axes = _canvas(plot.shape)
        styled = list(zip(plot.layers, _styles(plot.layers), strict=True))
        artists = [_artist(layer, style, _place(layer.x, plot.x), _place(layer.y, plot.y)) for layer, style in styled]
        drawn = [layer for layer in plot.layers if not isinstance(layer, Note)]
        axes.set_xlim(_set_axis(axes.xaxis, plot.x, [layer.x for layer in drawn], plot.shape))
        axes.set_ylim(_set_axis(axes.yaxis, plot.y, [layer.y for layer in drawn], plot.shape))
        axes.title.set_text(plot.title)
        legend = list(_legend(axes, styled))
        text = io.StringIO()
        try:
            for artist in artists + legend:
                axes.add_artist(artist)
                artist.set_clip_on(artist in artists and isinstance(artist, Line2D | Polygon))
            renderer = _Renderer(*figure.bbox.size, text, metadata=NO_METADATA)
            figure.draw(renderer)
            renderer.finalize()
        finally:
            for artist in artists + legend:
                artist.remove()
    svg = text.getvalue()
    return re.sub(r"\s*\n\s*", " ", svg[svg.index("<svg") :]).replace("> <", "><")


class _Renderer(RendererSVG):
    """matplotlib forgets the size of each label with every new document; a class's plots share nearly all of theirs."""

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: object) -> tuple[float, float, float]:
        return _text_size(s, prop)


@lru_cache(maxsize=4096)
def _text_size(text: str, font: FontProperties) -> tuple[float, float, float]:
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)


@cache
def _canvas(shape: str) -> tuple[Figure, Axes]:
    (width, height), (left, bottom, across, up) = SHAPES[shape]
    figure = Figure(figsize=(width, height), dpi=72, facecolor="white")
    axes = figure.add_axes((left / width, bottom / height, across / width, up / height))
    # Fixed label positions spare matplotlib from measuring every tick label.
    axes.xaxis.set_label_coords(0.5, -0.28 / up)
    axes.yaxis.set_label_coords(-(left - 0.2) / across, 0.5)
    for axis in (axes.xaxis, axes.yaxis):  # which it would still do, to place an offset that these axes never show
        vars(axis)["_get_ticklabel_bboxes"] = lambda *_: ([], [])
    axes.set_title("", y=1.0, fontsize=10, fontweight="bold")
    return figure, axes


def _styles(layers: Sequence[Layer]) -> list[int]:
    styles, following = [], 0
    for layer in layers:
        chosen = layer.style if isinstance(layer, Curve | Points) else 0
        styles.append((following if chosen is None else chosen) % len(COLOURS))
        following += chosen is None
    return styles


def _place(values: ArrayLike, axis: Axis) -> NDArray[np.float64]:
    """A log axis is a linear axis of logarithms, so that the reused figure never changes scale."""
    places = np.asarray(values, dtype=float)
    return np.log10(places) if axis.log else places


def _artist(layer: Layer, style: int, x: NDArray[np.float64], y: NDArray[np.float64]) -> Artist:
    if isinstance(layer, Note):
        offset, across, up = SIDES[layer.side]
        return Annotation(
            layer.text,
            (float(x), float(y)),
            offset,
            textcoords="offset points",
            ha=across,
            va=up,
            annotation_clip=False,
        )
    if isinstance(layer, Region):
        return Polygon(np.column_stack([x, y]), facecolor="#9db7d566", edgecolor="#33506e", zorder=1)
    if isinstance(layer, Guide):
        return Line2D(x, y, color="#6b6b6b", linewidth=0.8, zorder=1.5)
    line = Line2D(np.atleast_1d(x), np.atleast_1d(y), color=COLOURS[style], linewidth=1.6, markersize=5)
    if isinstance(layer, Points):
        line.set(linestyle="none", marker=MARKERS[style], zorder=3)
        if layer.faint:
            line.set(markersize=3, markeredgewidth=0, alpha=0.5, zorder=1)
    else:
        line.set_linestyle((0, DASHES[style]) if DASHES[style] else "solid")
        line.set_marker(MARKERS[style] if layer.markers else "none")
    return line


def _set_axis(drawn: DrawnAxis, axis: Axis, data: Sequence[ArrayLike], shape: str) -> tuple[float, float]:
    if axis.limits:
        low, high = _place(axis.limits, axis).tolist()
    else:
        places = np.concatenate([_place(values, axis).ravel() for values in data])
        low, high = float(np.nanmin(places)), float(np.nanmax(places))
        margin = 0.06 * (high - low) or 1.0
        low, high = low - margin, high + margin
    if isinstance(axis.ticks, Mapping):
        ticks = dict(axis.ticks)
    else:
        values = _round_places(low, high, axis.log, 4 if shape == "small" else 6) if axis.ticks is None else axis.ticks
        ticks = {value: _tick_label(value) for value in values}
    drawn.set_major_locator(FixedLocator(_place(list(ticks), axis).tolist()))
    drawn.set_major_formatter(FixedFormatter(list(ticks.values())))
    drawn.label.set_text(axis.label)
    return low, high


def _round_places(low: float, high: float, log: bool, most: int) -> list[float]:
    low, high = sorted((low, high))
    if not log:
        places = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high)
        return [float(f"{place:.10g}") for place in places if low <= place <= high]
    decades = range(math.floor(low), math.ceil(high) + 1, math.ceil((high - low) / (most + 1)))
    steps = [1] if high - low > 2.5 else [1, 2, 5] if high - low > 0.9 else [1, 1.5, 2, 3, 5, 7]
    values = [float(f"{step}e{decade}") for decade in decades for step in steps]
    return [value for value in values if low <= math.log10(value) <= high]


def _tick_label(value: float) -> str:
    if value and not 0.0001 <= abs(value) < 100_000:
        digits, power = f"{value:e}".split("e")
        factor = "" if float(digits) == 1 else f"{float(digits):g}×"
        return f"{factor}10{str(int(power)).translate(SUPERSCRIPT)}".replace("-", "−")
    return to_text(value).replace("-", "−")


def _legend(axes: Axes, styled: Sequence[tuple[Layer, int]]) -> Iterator[Artist]:
    """One row above the plot, placed in points. matplotlib's general legend would take a third of the drawing time."""
    entries = [(layer, style) for layer, style in styled if not isinstance(layer, Note) and layer.label]
    widths = [_SAMPLE + _text_size(layer.label, FontProperties())[0] + 14 for layer, _ in entries]
    left, middle = max(2, min(axes.bbox.x0, axes.figure.bbox.x1 - sum(widths))), axes.bbox.y1 + 9
    for (layer, style), width in zip(entries, widths, strict=True):
        across, up = np.array([0, 0.5, 1]), np.zeros(3)
        if isinstance(layer, Region):
            across, up = np.array([0, 1, 1, 0]), np.array([-3, -3, 3, 3])
        sample = _artist(layer, style, left + _SAMPLE * across, middle + up)
        if isinstance(sample, Line2D):
            sample.set_markevery([1])
        for artist in (sample, Text(left + _SAMPLE + 4, middle - 3, layer.label)):
            artist.set_transform(IdentityTransform())
            yield artist
        left += width

"""Plots to SVG. This module places everything, in points from the top left, and templates/plots/plot.svg draws it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain, count, groupby, islice
from typing import NamedTuple

import msgspec
import numpy as np
from jinja2 import FileSystemLoader, Template
from numpy.typing import ArrayLike, NDArray

from regquiz.authoring.plots import Axis, Curve, Guide, Layer, Note, Plot, Points
from regquiz.decimals import to_text
from regquiz.render.jinja import QuickEnvironment
from regquiz.render.template_cache import TemplateCache
from regquiz.resources import TEMPLATES

# Colour is never the only cue: each style also has its own dashes, and its own marker in the template.
COLOURS = ["#0b5fa5", "#c2410c", "#1a7f4b", "#7b3fa0", "#222222", "#a16207", "#be185d", "#0e7490"]
DASHES = [(), (5, 2), (1, 1.5), (6, 2, 1, 2), (10, 2), (3, 3), (6, 1.5, 1, 1.5, 1, 1.5), (2, 1)]  # in line widths
_DASH_ARRAYS = [" ".join(f"{1.6 * length:g}" for length in dashes) or "none" for dashes in DASHES]
# The figure's width and height, then the plotting area's left, right, bottom and top.
_FRAMES = {
    "wide": (389, 238, 52, 372, 200, 27),
    "square": (288, 292, 49, 272, 254, 31),
    "small": (209, 176, 45, 196, 140, 24),
}
# Where a note stands from its point, and which end of its text is there.
_SIDES = {"left": (-6, 3, "end"), "right": (6, 3, "start"), "above": (0, -8, "middle"), "below": (0, 14, "middle")}
_BACK_TO_FRONT = {"region": 0, "faint": 0, "guide": 1, "curve": 2, "points": 3}
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SAMPLE = 22  # the length of a legend's sample
_LINE_HEIGHT = 11
_FAR = 100_000  # a viewer works out every dash of a line, even the part that is out of sight

Places = list[float]
Point = tuple[float, float]


class _Pen(NamedTuple):
    kind: str  # one of _BACK_TO_FRONT
    style: int = 0
    has_markers: bool = False


class _Shape(NamedTuple):
    pen: _Pen
    path: str
    markers: list[Point]


class _Text(NamedTuple):
    words: str
    x: float
    y: float
    anchor: str


class _Scale:
    """An axis laid on the page, with its lower limit at `start` and its upper limit at `end`."""

    def __init__(self, axis: Axis, data: Sequence[ArrayLike], start: int, end: int, most_ticks: int) -> None:
        """`data` has each layer's values along this axis, and `layers` gets their places."""
        self.axis, self.start, self.end, self.middle = axis, start, end, (start + end) / 2
        layers = [np.asarray(each, dtype=float).ravel() for each in data]
        self._low, self._high = self._limits(np.concatenate([[], *layers]))
        values = _round_values(self._low, self._high, axis.log, most_ticks) if axis.ticks is None else axis.ticks
        labels = values if isinstance(values, Mapping) else {value: _tick_label(value) for value in values}
        # All are placed in one step, since a step of numpy costs the same for one value as for a hundred.
        places = iter(self.place(np.concatenate([*layers, list(labels)])))
        self.layers = [list(islice(places, len(each))) for each in layers]
        ticks = zip(places, labels.values(), strict=True)
        self.ticks = [(at, label) for at, label in ticks if min(start, end) <= at <= max(start, end)]

    def place(self, values: ArrayLike) -> Places:
        """NaN for a value that has no place, such as 0 on a log axis."""
        places = self.start + (self._linear(values) - self._low) * ((self.end - self.start) / (self._high - self._low))
        if not np.abs(places).max(initial=0) < _FAR:
            places = np.where(np.isfinite(places), places.clip(-_FAR, _FAR), np.nan)
        return list(places.round(2).tolist())

    def _linear(self, values: ArrayLike) -> NDArray[np.float64]:
        numbers = np.asarray(values, dtype=float).ravel()
        return np.log10(numbers) if self.axis.log else numbers

    def _limits(self, data: ArrayLike) -> tuple[float, float]:
        values = self._linear(self.axis.limits or data)
        values = values[np.isfinite(values)]
        if len(values) < (2 if self.axis.limits else 1):
            raise ValueError(f"the axis '{self.axis.label}' has no range: its values or limits cannot be drawn on it")
        if self.axis.limits and values[0] != values[1]:
            return float(values[0]), float(values[1])
        low, high = float(values.min()), float(values.max())
        is_flat = math.isclose(low, high, rel_tol=1e-9)
        margin = max(1.0, 0.06 * abs(high)) if is_flat else 0.06 * (high - low)
        return low - margin, high + margin


@np.errstate(divide="ignore", invalid="ignore")
def to_svg(plot: Plot) -> str:
    width, height, left, right, bottom, top = _FRAMES[plot.shape]
    drawn = [layer for layer in plot.layers if not isinstance(layer, Note)]
    styled = list(zip(drawn, _pens(drawn), strict=True))
    most_ticks = 4 if plot.shape == "small" else 6
    x = _Scale(plot.x, [layer.x for layer in drawn], left, right, most_ticks)
    y = _Scale(plot.y, [layer.y for layer in drawn], bottom, top, most_ticks)
    shapes = [_shape(pen, across, down) for (_, pen), across, down in zip(styled, x.layers, y.layers, strict=True)]
    legend = _legend(tuple((layer.label, pen) for layer, pen in styled if layer.label), width, left, top)
    svg = _template().render(
        width=width,
        height=height,
        headroom=max([0, *(12 - label.y for _, label in legend)]),
        x=x,
        y=y,
        title=plot.title,
        layers=sorted(shapes, key=lambda shape: _BACK_TO_FRONT[shape.pen.kind]),
        samples=[sample for sample, _ in legend],
        texts=[*_axis_texts(x, y), *_notes(plot.layers, x, y), *(label for _, label in legend)],
        marker_styles=sorted({(pen.kind == "faint", pen.style) for _, pen in styled if pen.has_markers}),
    )
    return svg.replace(">\n", ">")


@cache
def _template() -> Template:
    """Not autoescaped, which would double the cost of a plot's many numbers. The template escapes each text."""
    environment = QuickEnvironment(
        loader=FileSystemLoader(TEMPLATES), bytecode_cache=TemplateCache("plots"), trim_blocks=True, lstrip_blocks=True
    )
    return environment.get_template("plots/plot.svg", globals={"colours": COLOURS, "dashes": _DASH_ARRAYS})


def _pens(layers: Sequence[Layer]) -> Iterator[_Pen]:
    following = count()
    for layer in layers:
        if not isinstance(layer, Curve | Points):
            yield _Pen("guide" if isinstance(layer, Guide) else "region")
            continue
        style = (next(following) if layer.style is None else layer.style) % len(COLOURS)
        if isinstance(layer, Curve):
            yield _Pen("curve", style, layer.markers)
        else:
            yield _Pen("faint" if layer.faint else "points", style, has_markers=True)


def _shape(pen: _Pen, x: Places, y: Places) -> _Shape:
    """A lone x or y is shared by all the points. A point that has no place is left out, and breaks the line."""
    points = list(zip(x * len(y) if len(x) == 1 else x, y * len(x) if len(y) == 1 else y, strict=True))
    runs = [points]
    if math.isnan(sum(x) + sum(y)):
        runs = [list(run) for is_gap, run in groupby(points, lambda point: math.isnan(sum(point))) if not is_gap]
    path = "" if pen.kind in ("points", "faint") else "".join(_path(run) for run in runs if run)
    return _Shape(pen, path, list(chain.from_iterable(runs)) if pen.has_markers else [])


def _path(points: Sequence[Point]) -> str:
    # A JSON list of numbers, less its brackets, is path data, and is written several times quicker than by str().
    return "M" + msgspec.json.encode(points).translate(None, b"[]").decode()


def _axis_texts(x: _Scale, y: _Scale) -> Iterator[_Text]:
    yield from (_Text(label, at, y.start + 11, "middle") for at, label in x.ticks)
    yield from (_Text(label, x.start - 4, round(at + 3.3, 2), "end") for at, label in y.ticks)
    yield _Text(x.axis.label, x.middle, y.start + 27, "middle")


def _notes(layers: Sequence[Layer], x: _Scale, y: _Scale) -> Iterator[_Text]:
    for note in (layer for layer in layers if isinstance(layer, Note)):
        across, down, anchor = _SIDES[note.side]
        at_x, at_y = x.place(note.x)[0] + across, y.place(note.y)[0] + down
        lines = [] if math.isnan(at_x + at_y) else note.text.splitlines()
        first = 1 - len(lines) if note.side == "above" else 0
        for number, line in enumerate(lines, first):
            yield _Text(line, round(at_x, 2), round(at_y + _LINE_HEIGHT * number, 2), anchor)


@lru_cache(maxsize=256)
def _legend(entries: tuple[tuple[str, _Pen], ...], width: int, left: int, top: int) -> list[tuple[_Shape, _Text]]:
    """Each entry's sample and label, in as many rows above the plot as they need."""
    places, row, used = [], 0, 0
    for label, _ in entries:
        needed = _SAMPLE + 4 + _text_width(label)
        if used and used + needed > width - 4:
            row, used = row + 1, 0
        places.append((used, row))
        used += needed + 10
    start, legend = 2 if row else max(2, min(left, width - used + 2)), []
    for (label, pen), (offset, its_row) in zip(entries, places, strict=True):
        at_x, at_y = start + offset, top - 9 - _LINE_HEIGHT * (row - its_row)
        across, down = ([0, 1, 1, 0], [-3, -3, 3, 3]) if pen.kind == "region" else ([0, 0.5, 1], [0, 0, 0])
        sample = _shape(pen, [at_x + _SAMPLE * float(each) for each in across], [at_y + float(each) for each in down])
        legend.append(
            (sample._replace(markers=sample.markers[1:2]), _Text(label, at_x + _SAMPLE + 4, at_y + 3, "start"))
        )
    return legend


def _text_width(text: str) -> int:
    """An estimate, since the font is the reader's own."""
    return round(
        sum(3.2 if each in " .,:;()'fijlrt" else 7 if each.isupper() or each in "mw=+" else 5.6 for each in text)
    )


def _round_values(low: float, high: float, log: bool, most: int) -> list[float]:
    """Round values that cover the range. On a log axis, the range is that of the logarithms."""
    low, high = sorted((low, high))
    if log:
        decades = range(math.floor(low), math.ceil(high) + 1, math.ceil((high - low) / (most + 1)))
        steps = [1] if high - low > 2.5 else [1, 2, 5] if high - low > 0.9 else [1, 1.5, 2, 3, 5, 7]
        return [float(f"{step}e{decade}") for decade in decades for step in steps]
    least = (high - low) / most
    unit = 10.0 ** math.floor(math.log10(least))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least * (1 - 1e-9))
    return [float(f"{step * multiple:.12g}") for multiple in range(math.floor(low / step), math.ceil(high / step) + 1)]


@lru_cache(maxsize=1024)
def _tick_label(value: float) -> str:
    if value and not 0.0001 <= abs(value) < 100_000:
        digits, power = f"{value:e}".split("e")
        factor = "" if float(digits) == 1 else f"{float(digits):g}×"
        return f"{factor}10{str(int(power)).translate(_SUPERSCRIPT)}".replace("-", "−")
    return to_text(value).replace("-", "−")

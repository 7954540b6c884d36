"""Plots as descriptions. They cost nothing until a kept variant is drawn, and are all readable in greyscale."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Axis:
    """Labels are plain Unicode, not LaTeX. `ticks` is a list of places, or a mapping from places to their labels."""

    label: str
    limits: tuple[float, float] | None = None
    ticks: Sequence[float] | Mapping[float, str] | None = None
    log: bool = False


@dataclass(frozen=True)
class Curve:
    """A line. `style` (0 to 7) picks colour, dashes and marker together; by default each layer takes the next."""

    x: ArrayLike
    y: ArrayLike
    label: str = ""
    style: int | None = None
    markers: bool = False


@dataclass(frozen=True)
class Points:
    """`faint` ones are small and pale, and lie under the curves."""

    x: ArrayLike
    y: ArrayLike
    label: str = ""
    style: int | None = None
    faint: bool = False


@dataclass(frozen=True)
class Guide:
    """A thin grey line, for contours, axes, error bars and cut-offs. NaN breaks it into pieces."""

    x: ArrayLike
    y: ArrayLike
    label: str = ""


@dataclass(frozen=True)
class Region:
    """A shaded polygon."""

    x: ArrayLike
    y: ArrayLike
    label: str = ""


@dataclass(frozen=True)
class Note:
    """Text on one side of a point."""

    x: float
    y: float
    text: str
    side: Literal["left", "right", "above", "below"] = "right"


Layer = Curve | Points | Guide | Region | Note


@dataclass(frozen=True)
class Plot:
    """Layers with a label appear in a legend above the plot, so give a `title` only to a plot that has none.

    A "square" plot with equal ranges keeps circles round. "small" plots written in one paragraph sit side by side.
    """

    layers: Sequence[Layer]
    x: Axis
    y: Axis
    shape: Literal["wide", "square", "small"] = "wide"
    title: str = ""

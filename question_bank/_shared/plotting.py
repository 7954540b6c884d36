"""Pieces that recur in the bank's plots."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from regquiz.authoring.datasets import Floats
from regquiz.authoring.plots import Axis, Curve, Plot

NEUTRAL = 4  # the style of data points and landmarks, apart from the styles that curves take first


def lambda_axis(ticks: Sequence[float] | None = None) -> Axis:
    return Axis("λ (log scale)", ticks=ticks, log=True)


def named_curves(x: ArrayLike, heights: Mapping[str, ArrayLike], markers: bool = False) -> list[Curve]:
    return [Curve(x, y, name, markers=markers) for name, y in heights.items()]


def circle(count: int) -> Floats:
    """Points round the unit circle, a row each. Rounding puts those on an axis exactly on it."""
    angles = np.linspace(0, 2 * np.pi, count)
    return np.column_stack([np.cos(angles), np.sin(angles)]).round(12)


def ellipse(A: ArrayLike, count: int) -> Floats:
    """Points w with ‖Aw‖ = 1, a row each: a contour of the bowl wᵀAᵀAw."""
    return np.asarray(circle(count) @ np.linalg.inv(np.asarray(A, float)).T)


def errors_plot(lambdas: Sequence[float], errors: Mapping[str, ArrayLike]) -> Plot:
    return Plot(named_curves(lambdas, errors, markers=True), lambda_axis(), Axis("MSE (log scale)", log=True))

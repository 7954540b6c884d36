"""The diamond and the disc: one bowl of squared error meeting lasso's budget at a corner, and ridge's off the axes."""

import numpy as np

from regquiz import solver
from regquiz.authoring.datasets import Floats
from regquiz.authoring.plots import Axis, Guide, Layer, Note, Plot, Points, Region

from .plotting import NEUTRAL, circle, ellipse

DESIGN, LEAST_SQUARES = np.array([[1.0, 0.15], [0.0, 1.3]]), np.array([1.4, 2.7])


def budget_plots() -> dict[str, Plot]:
    y = DESIGN @ LEAST_SQUARES
    lasso, ridge = (
        solver.lasso(DESIGN, y, 4.4, intercept="none").coef,
        solver.ridge(DESIGN, y, 1.8, intercept="none").coef,
    )
    return {
        "diamond": _plot("Lasso", abs(lasso).sum() * circle(5), lasso),
        "disc": _plot("Ridge", np.linalg.norm(ridge) * circle(49), ridge),
    }


def _plot(title: str, budget: Floats, fit: Floats) -> Plot:
    touching = ellipse(DESIGN, 49) * np.linalg.norm(DESIGN @ (fit - LEAST_SQUARES))
    across, up = (-2.4, 4.0), (-1.7, 4.7)
    layers: list[Layer] = [
        Region(*budget.T),
        Guide([*across, np.nan, 0, 0], [0, 0, np.nan, *up]),
        *(Guide(*(LEAST_SQUARES + size * touching).T) for size in (0.5, 1)),
        Points(LEAST_SQUARES[:1], LEAST_SQUARES[1:], style=NEUTRAL),
        Points(fit[:1], fit[1:], style=1),
        Note(LEAST_SQUARES[0], LEAST_SQUARES[1], "least squares", "above"),
        Note(fit[0], fit[1], "fit", "below"),
    ]
    return Plot(layers, Axis("w₁", across), Axis("w₂", up), "square", title)

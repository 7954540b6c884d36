"""Ridge fits of a polynomial to noisy points on a curve."""

from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np
from numpy.random import Generator

from regquiz import datasets, solver
from regquiz.authoring.conventions import PLAIN, Objective
from regquiz.authoring.datasets import Floats, Sample
from regquiz.authoring.plots import Axis, Curve, Layer, Plot, Points

from .plotting import NEUTRAL


class RidgePolynomials:
    """One fit for each λ. Every result has an entry, or a row, for each fit."""

    def __init__(
        self,
        train: Sample,
        degree: int,
        lambdas: Sequence[float] | Floats,
        intercept: Literal["free", "penalized"] = "free",
        objective: Objective = PLAIN,
    ) -> None:
        self.train, self.degree = train, degree
        self._X = solver.polynomial_features(train.x, degree)
        plain = objective.factor_on(train.y) * np.asarray(lambdas, float)
        self.grid = solver.ridge_grid(self._X, train.y, plain, intercept=intercept)

    def predict(self, x: Floats) -> Floats:
        return self.grid.predict(solver.polynomial_features(x, self.degree))

    def errors(self, sample: Sample) -> Floats:
        return self.grid.mse(solver.polynomial_features(sample.x, self.degree), sample.y)

    def training_errors(self) -> Floats:
        return self.grid.mse(self._X, self.train.y)

    def norms(self) -> Floats:
        """The size of the weights, without the intercept."""
        return np.asarray(np.linalg.norm(self.grid.coefs, axis=1))


def noisy_curve(rng: Generator, noise: float) -> datasets.Curve:
    """A wave on [-1, 1] that stays well within 0 to 100. `noise` is a share of its amplitude."""
    amplitude = rng.uniform(8, 13)
    curve = datasets.smooth_curve(rng, noise=noise * amplitude, amplitude=amplitude)
    curve.coefficients[0] += rng.integers(40, 62)
    return curve


def curve_for(rng: Generator, place: int) -> datasets.Curve:
    """More noise calls for a larger λ, so the grids stay in one range wherever their best λ stands."""
    return noisy_curve(rng, 0.15 + 0.055 * place)


def fits_plot(fits: RidgePolynomials, shown: Mapping[str, int], held_out: Sample | None = None) -> Plot:
    """Some of the fits, by their labels and positions, with the points."""
    x, y = fits.train
    along = np.linspace(x.min(), x.max(), 61)
    heights, reach = fits.predict(along), 0.4 * np.ptp(y)
    layers: list[Layer] = [Curve(along, heights[at], label) for label, at in shown.items()]
    layers.append(Points(x, y, "training", style=NEUTRAL))
    if held_out:
        layers.append(Points(held_out.x, held_out.y, "validation", style=NEUTRAL + 1))
    return Plot(layers, Axis("x"), Axis("y", limits=(y.min() - reach, y.max() + reach)))

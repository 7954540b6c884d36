"""Ridge fits of a polynomial to noisy points on a curve."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.random import Generator

from regquiz import datasets, solver
from regquiz.authoring.conventions import PLAIN, Objective
from regquiz.authoring.datasets import Floats, Sample

RETRIALS = 60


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


def curve_suiting(rng: Generator, lam: float) -> datasets.Curve:
    """A curve on [-1, 1], noisy enough that a polynomial fit tends to do best near this λ.

    The best λ is about the noise variance over the variance of the true weights.
    """
    ratio = 1.5 * lam**0.5
    amplitude = 12 / (1 + ratio**2) ** 0.5
    curve = datasets.smooth_curve(rng, noise=ratio * amplitude * 0.7, amplitude=amplitude)
    curve.coefficients[0] += rng.integers(35, 70)
    return curve


class Retrials(NamedTuple):
    """Many held-out sets at the same x, each a row of `y`, and each fit's MSE on each."""

    x: Floats
    y: Floats
    errors: Floats


def retrials(rng: Generator, curve: datasets.Curve, fits: RidgePolynomials, rows: int) -> Retrials:
    """Few held-out sets have a planned winner, and trying many against the same fits costs little."""
    x = curve.sample(rng, rows, inside=fits.train.x).x
    y = datasets.rounded(curve(x) + curve.noise * datasets.normal(rng, RETRIALS, rows), 2)
    return Retrials(x, y, ((y[:, None] - fits.predict(x)) ** 2).mean(axis=2))

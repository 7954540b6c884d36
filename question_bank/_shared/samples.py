"""Data that several families draw in the same way."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from regquiz import datasets, require, solver
from regquiz.decimals import to_figures

Floats = NDArray[np.float64]


def decade_grid(rng: Generator, count: int, lowest_power: int) -> list[float]:
    """`count` values of λ, each ten times the last, starting at 1, 2, 3 or 5 times that power of ten."""
    factor = (1, 2, 3, 5)[rng.integers(4)]
    return [float(f"{factor}e{lowest_power + step}") for step in range(count)]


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

    def winners(self, margin: float) -> NDArray[np.intp]:
        """The best fit on each set, or -1 where the runner-up is within the margin."""
        ranked = np.sort(self.errors)
        return np.where(ranked[:, 1] > (1 + margin) * ranked[:, 0], self.errors.argmin(axis=1), -1)


def retrials(rng: Generator, curve: datasets.Curve, train_x: Floats, fits: solver.Grid, rows: int) -> Retrials:
    """Few held-out sets have a planned winner, and trying many against one polynomial fit costs little."""
    x = curve.sample(rng, rows, inside=train_x).x
    y = datasets.rounded(curve(x) + curve.noise * datasets.normal(rng, 60, rows), 2)
    predictions = fits.predict(solver.polynomial_features(x, fits.coefs.shape[1]))
    return Retrials(x, y, ((y[:, None] - predictions) ** 2).mean(axis=2))


def standardised(X: Floats, decimals: int = 2) -> Floats:
    require(np.ptp(X, axis=0).all(), "a column is constant in this sample")
    return datasets.rounded(solver.standardize(X), decimals)


def require_well_conditioned(X: Floats) -> None:
    """On nearly dependent features, lasso software at its default tolerance stops far from the solution."""
    require(np.linalg.cond(X - X.mean(axis=0)) < 8, "the features are too strongly correlated")


def to_significant(values: Floats, figures: int) -> Floats:
    """As a table will print them."""
    return np.array([float(to_figures(value, figures)) for value in values.tolist()])

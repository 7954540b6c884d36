"""Fitted weights, in the original units of the data."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from regquiz.solver import inputs
from regquiz.solver.features import rows_of
from regquiz.solver.inputs import Floats


@dataclass(frozen=True, eq=False)
class Fit:
    intercept: float
    coef: Floats

    def predict(self, X: ArrayLike) -> Floats:
        return rows_of(X, len(self.coef)) @ self.coef + self.intercept

    def residuals(self, X: ArrayLike, y: ArrayLike) -> Floats:
        predicted = self.predict(X)
        return inputs.targets(y, len(predicted)) - predicted

    def rss(self, X: ArrayLike, y: ArrayLike) -> float:
        return float(np.sum(self.residuals(X, y) ** 2))

    def mse(self, X: ArrayLike, y: ArrayLike) -> float:
        return float(np.mean(self.residuals(X, y) ** 2))


@dataclass(frozen=True, eq=False)
class Grid:
    """A fit for each λ. Every array here, and every result, has λ along its first axis."""

    lambdas: Floats
    intercepts: Floats
    coefs: Floats

    def __len__(self) -> int:
        return len(self.lambdas)

    def __getitem__(self, index: int) -> Fit:
        return Fit(float(self.intercepts[index]), self.coefs[index])

    def __iter__(self) -> Iterator[Fit]:
        return (self[index] for index in range(len(self)))

    def predict(self, X: ArrayLike) -> Floats:
        return self.coefs @ rows_of(X, self.coefs.shape[1]).T + self.intercepts[:, None]

    def residuals(self, X: ArrayLike, y: ArrayLike) -> Floats:
        predicted = self.predict(X)
        return inputs.targets(y, predicted.shape[1]) - predicted

    def rss(self, X: ArrayLike, y: ArrayLike) -> Floats:
        return np.asarray((self.residuals(X, y) ** 2).sum(axis=1))

    def mse(self, X: ArrayLike, y: ArrayLike) -> Floats:
        squares = self.residuals(X, y) ** 2
        return np.asarray(squares.sum(axis=1) / squares.shape[1])

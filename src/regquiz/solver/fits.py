"""Fitted weights, in the original units of the data."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from regquiz.solver import inputs, precise
from regquiz.solver.features import rows_of
from regquiz.solver.inputs import Floats


@dataclass(frozen=True, eq=False)
class Fit:
    intercept: float
    coef: Floats
    # A fit that needed high precision keeps its digits: its huge weights may cancel in a prediction.
    _unrounded: Floats | None = field(default=None, repr=False, kw_only=True)

    def predict(self, X: ArrayLike) -> Floats:
        rows = rows_of(X, len(self.coef))
        if self._unrounded is not None:
            return precise.predict(rows, self._unrounded)
        return rows @ self.coef + self.intercept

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
    _unrounded: dict[int, Floats] = field(default_factory=dict, repr=False, kw_only=True)

    def __len__(self) -> int:
        return len(self.lambdas)

    def __getitem__(self, index: int) -> Fit:
        unrounded = self._unrounded.get(range(len(self))[index])
        return Fit(float(self.intercepts[index]), self.coefs[index], _unrounded=unrounded)

    def __iter__(self) -> Iterator[Fit]:
        return (self[index] for index in range(len(self)))

    def predict(self, X: ArrayLike) -> Floats:
        rows = rows_of(X, self.coefs.shape[1])
        predicted = self.coefs @ rows.T + self.intercepts[:, None]
        for index, weights in self._unrounded.items():
            predicted[index] = precise.predict(rows, weights)
        return predicted

    def residuals(self, X: ArrayLike, y: ArrayLike) -> Floats:
        predicted = self.predict(X)
        return inputs.targets(y, predicted.shape[1]) - predicted

    def rss(self, X: ArrayLike, y: ArrayLike) -> Floats:
        return np.asarray((self.residuals(X, y) ** 2).sum(axis=1))

    def mse(self, X: ArrayLike, y: ArrayLike) -> Floats:
        squares = self.residuals(X, y) ** 2
        return np.asarray(squares.sum(axis=1) / squares.shape[1])

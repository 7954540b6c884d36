"""Lasso, elastic net and the lasso path."""

from dataclasses import dataclass, field
from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from regquiz.solver import inputs, knots
from regquiz.solver.design import Intercept, Problem
from regquiz.solver.fits import Fit, Grid
from regquiz.solver.inputs import Floats
from regquiz.solver.l2 import solve_grid


@overload
def soft_threshold(z: float, threshold: float) -> float: ...
@overload
def soft_threshold(z: ArrayLike, threshold: float) -> Floats: ...
def soft_threshold(z: ArrayLike, threshold: float) -> Floats | float:
    """sign(z)·max(|z| − threshold, 0). With orthonormal columns, lasso is this with threshold λ/2."""
    values, cut = inputs.numbers(z, "z"), inputs.penalty(threshold, "The threshold")
    shrunk = values - np.clip(values, -cut, cut) + 0.0
    return shrunk if values.ndim else float(shrunk)


def lasso(
    X: ArrayLike, y: ArrayLike, lam: float, intercept: Intercept = "free", standardize: bool = False, ddof: int = 0
) -> Fit:
    """Minimise RSS + λ·Σ|w|. Zeros are exactly 0.0. Raises NonUniqueSolution if other weights do as well."""
    return lasso_grid(X, y, [inputs.penalty(lam)], intercept, standardize, ddof)[0]


def lasso_grid(
    X: ArrayLike,
    y: ArrayLike,
    lambdas: ArrayLike,
    intercept: Intercept = "free",
    standardize: bool = False,
    ddof: int = 0,
) -> Grid:
    """Lasso at every λ, in the order given, from one pass down the path."""
    return _grid(Problem(*inputs.data(X, y), intercept, standardize, ddof), inputs.penalties(lambdas), 0)


def elastic_net(
    X: ArrayLike,
    y: ArrayLike,
    l1: float,
    l2: float,
    intercept: Intercept = "free",
    standardize: bool = False,
    ddof: int = 0,
) -> Fit:
    """Minimise RSS + l1·Σ|w| + l2·Σw²."""
    problem = Problem(*inputs.data(X, y), intercept, standardize, ddof)
    return _grid(problem, np.array([inputs.penalty(l1, "l1")]), inputs.penalty(l2, "l2"))[0]


def _grid(problem: Problem, lambdas: Floats, l2: float) -> Grid:
    positive = lambdas > 0
    intercepts, coefs = np.zeros(len(lambdas)), np.zeros((len(lambdas), problem.X.shape[1]))
    if not positive.all():
        # With no L1 penalty, this is ridge.
        smooth = solve_grid(problem, np.array([l2], np.float64))
        intercepts[:], coefs[:] = smooth.intercepts, smooth.coefs
    if positive.any():
        sparse = knots.solve(problem, l2, lambdas[positive])
        intercepts[positive], coefs[positive] = sparse.intercepts, sparse.coefs
    return Grid(lambdas, intercepts, coefs)


def lambda_max(
    X: ArrayLike, y: ArrayLike, intercept: Intercept = "free", standardize: bool = False, ddof: int = 0
) -> float:
    """The least λ at which lasso makes every penalised weight zero: 2·max|xⱼᵀy|."""
    return knots.first(Problem(*inputs.data(X, y), intercept, standardize, ddof))


@dataclass(frozen=True, eq=False)
class LassoPath(Grid):
    """The fit at every knot, from lambda_max down to 0. The weights are linear in λ between knots.

    If least squares is singular, the last row is the limit as λ falls to 0.
    """

    _problem: Problem = field(repr=False)

    def at(self, lam: float) -> Fit:
        lam = inputs.penalty(lam)
        if lam == 0:
            return solve_grid(self._problem, np.zeros(1))[0]
        below = int(np.argmax(self.lambdas <= lam * (1 + knots.SAME_KNOT)))
        if below == 0 or lam <= self.lambdas[below] * (1 + knots.SAME_KNOT):
            return self[below]
        low, high = self[below], self[below - 1]
        share = float((lam - self.lambdas[below]) / (self.lambdas[below - 1] - self.lambdas[below]))
        return Fit((1 - share) * low.intercept + share * high.intercept, (1 - share) * low.coef + share * high.coef)

    @property
    def events(self) -> list[tuple[float, int, bool]]:
        """(λ, column, whether it enters) each time a column enters or leaves, as λ falls."""
        signs = np.sign(self.coefs[:-1] + self.coefs[1:])
        before = np.vstack([np.zeros(self.coefs.shape[1]), signs])[:-1]
        changes = np.argwhere((signs != 0) != (before != 0))
        return [(float(self.lambdas[k]), int(j), bool(signs[k, j])) for k, j in changes]

    @property
    def entry_order(self) -> list[int]:
        """Columns (from 0) in the order they first enter. Those that enter together are in column order."""
        return list(dict.fromkeys(column for _, column, enters in self.events if enters))


def lasso_path(
    X: ArrayLike, y: ArrayLike, intercept: Intercept = "free", standardize: bool = False, ddof: int = 0
) -> LassoPath:
    """The exact path, with variables leaving and returning. Raises NonUniqueSolution if any part is not unique."""
    features, targets = inputs.data(X, y)
    problem = Problem(features.copy(), targets.copy(), intercept, standardize, ddof)
    path = knots.solve(problem, 0, None)
    return LassoPath(path.lambdas, path.intercepts, path.coefs, problem)

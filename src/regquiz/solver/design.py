"""Reducing every intercept and scaling option to one problem: minimise ‖y − Aw‖² + penalty(w).

This works alike on arrays of doubles and of Decimals (see precise.py). That is why zeros and ones are made from the
data, as in `y * 0 + 1`: they then have the data's type.
"""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from regquiz.solver.errors import SolverError
from regquiz.solver.features import deviations, varying
from regquiz.solver.inputs import Floats

Intercept = Literal["free", "penalized", "none"]
INTERCEPTS = get_args(Intercept)


def check_intercept(intercept: Intercept) -> None:
    if intercept not in INTERCEPTS:
        raise SolverError(f'intercept is {intercept!r}. Use "free", "penalized" or "none".')


@dataclass(frozen=True, eq=False)
class Problem:
    X: Floats
    y: Floats
    intercept: Intercept
    standardize: bool
    ddof: int

    def __post_init__(self) -> None:
        check_intercept(self.intercept)


class Design:
    """A problem's A and y. Columns that would be all zeros are left out of A, since any penalty gives them weight 0."""

    def __init__(self, problem: Problem) -> None:
        X, y = problem.X, problem.y
        rows, self.features = X.shape
        self.free = problem.intercept == "free"
        self.penalized = problem.intercept == "penalized"
        centred = self.free or (self.penalized and problem.standardize)

        self.kept = varying(X) if centred else np.asarray((X != 0).any(axis=0))
        self.complete = bool(self.kept.all())
        if not self.complete:
            X = X[:, self.kept]
        mean = X.sum(axis=0) / rows
        self.centre: Floats = mean if centred else mean * 0
        self.A: Floats = X - self.centre
        # The lengths of the columns and of y before centring, since that is what rounding errors are relative to.
        self.sizes: Floats = np.sqrt((X * X).sum(axis=0))
        self.y_size: float = np.sqrt((y * y).sum())
        self.scale: Floats | None = None
        if problem.standardize:
            self.scale = deviations(X - mean, varying(X), problem.ddof)
            self.A, self.sizes, self.centre = self.A / self.scale, self.sizes / self.scale, self.centre / self.scale
        if self.penalized:
            ones = y * 0 + 1
            self.A = np.column_stack([ones, self.A])
            self.sizes = np.append(np.sqrt(ones.sum()), self.sizes)
            self.centre = np.append(y[0] * 0, self.centre)
        self.y_centre = y.sum() / rows if self.free else y[0] * 0
        self.y: Floats = y - self.y_centre
        independent_rows = rows - 1 if self.free else rows  # Centred rows sum to zero.
        self.greatest_rank = min(independent_rows, self.A.shape[1])

    @property
    def underdetermined(self) -> bool:
        """Whether a dropped column, or too few rows, already shows that least squares is singular."""
        return not self.complete or self.greatest_rank < self.A.shape[1]

    def in_original_units(self, weights: Floats) -> tuple[Floats, Floats]:
        """Intercepts and coefficients, from a row of weights per fit."""
        intercepts = self.y_centre - weights @ self.centre
        if self.penalized:
            intercepts, weights = intercepts + weights[:, 0], weights[:, 1:]
        coefs = np.zeros((len(weights), self.features), weights.dtype)
        coefs[:, self.kept] = weights if self.scale is None else weights / self.scale
        return intercepts, coefs

    def restore(self, weights: Floats) -> tuple[Floats, Floats]:
        """`in_original_units`, as doubles. Adding 0.0 turns -0.0 into 0.0."""
        intercepts, coefs = self.in_original_units(weights)
        return np.asarray(intercepts, np.float64) + 0.0, np.asarray(coefs, np.float64) + 0.0

"""Making and rescaling features."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from regquiz.solver import inputs
from regquiz.solver.errors import SolverError
from regquiz.solver.inputs import Floats


def polynomial_features(x: ArrayLike, degree: int) -> Floats:
    """The columns x, x², …, x^degree. There is no column of ones."""
    column = inputs.matrix(x)
    if column.shape[1] != 1:
        raise SolverError(f"x has {column.shape[1]} columns. Polynomial features are made from one.")
    if not isinstance(degree, int | np.integer) or degree < 1:
        raise SolverError(f"The degree is {degree!r}. Use a whole number, 1 or more.")
    return np.float_power(column, np.arange(1, degree + 1))


@dataclass(frozen=True, eq=False)
class Scaling:
    """Column means and standard deviations. A constant column has scale 1, so it standardises to zeros."""

    mean: Floats
    scale: Floats

    def apply(self, X: ArrayLike) -> Floats:
        """The z-scores of X, in X's own shape."""
        given = inputs.numbers(X, "X")
        return ((rows_of(given, len(self.mean)) - self.mean) / self.scale).reshape(given.shape)


def scaling(X: ArrayLike, ddof: int = 0) -> Scaling:
    """Learn a scaling from X. The variance is divided by n − ddof."""
    columns = inputs.matrix(X)
    varies = varying(columns)
    mean = np.where(varies, columns.sum(axis=0) / len(columns), columns[0])
    return Scaling(mean, deviations(columns - mean, varies, ddof))


def standardize(X: ArrayLike, ddof: int = 0) -> Floats:
    """The z-scores of X by its own means and standard deviations."""
    return scaling(X, ddof).apply(X)


def varying(X: Floats) -> NDArray[np.bool_]:
    # Compared directly, since the computed variance of 0.1, 0.1, 0.1 is not zero.
    return np.asarray((X[0] != X).any(axis=0))


def deviations(centred: Floats, varies: NDArray[np.bool_], ddof: int) -> Floats:
    if ddof not in (0, 1) or len(centred) <= ddof:
        raise SolverError("ddof must be 0 (divide by n) or, with two or more rows, 1 (divide by n − 1).")
    scale = np.ones(len(varies), centred.dtype)
    scale[varies] = np.sqrt((centred[:, varies] ** 2).sum(axis=0) / (len(centred) - ddof))
    if not scale.all():
        raise SolverError("A column of X varies too little to be squared. Rescale it.")
    return scale


def rows_of(X: ArrayLike, features: int) -> Floats:
    """New rows for something fitted on `features` columns. A flat list is one row, unless there is one feature."""
    rows = inputs.numbers(X, "X")
    if rows.ndim < 2:
        rows = rows.reshape((-1, 1) if features == 1 else (1, -1))
    if rows.shape[1:] != (features,):
        raise SolverError(f"X has shape {rows.shape} but the fit has {features} features. Give the same columns.")
    return rows

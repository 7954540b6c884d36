"""Turning what a caller passes into checked arrays of doubles."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from regquiz.solver.errors import SolverError

Floats = NDArray[np.float64]

EPSILON = 2.0**-52
LARGEST = 1e100  # Products of two sums of squares must not overflow.


def numbers(values: ArrayLike, name: str) -> Floats:
    try:
        given = np.asarray(values)
        if given.dtype.kind == "c":
            raise TypeError("complex")
        array = given.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise SolverError(f"{name} must hold real numbers only, in rows of equal length.") from error
    if array.size == 0:
        raise SolverError(f"{name} is empty. Give at least one value.")
    if not np.abs(array).max() <= LARGEST:
        place = np.argwhere(~(np.abs(array) <= LARGEST))[0].tolist()
        raise SolverError(
            f"{name}{place or ''} is {array[tuple(place)]}. "
            f"Every value must be a finite number no larger than {LARGEST:g}: fill it in, rescale it or remove it."
        )
    return array


def matrix(X: ArrayLike) -> Floats:
    """A row per observation. A flat list is one feature."""
    array = numbers(X, "X")
    if array.ndim not in (1, 2):
        raise SolverError(f"X has shape {array.shape}. Give a row per observation and a column per feature.")
    return array.reshape(len(array), -1)


def targets(y: ArrayLike, rows: int) -> Floats:
    array = numbers(y, "y")
    if array.shape not in ((rows,), (rows, 1)):
        raise SolverError(f"X has {rows} rows but y has shape {array.shape}. Give one value of y for each row.")
    return array.reshape(rows)


def data(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    features = matrix(X)
    return features, targets(y, len(features))


def penalties(lambdas: ArrayLike, name: str = "λ") -> Floats:
    array = numbers(lambdas, name)
    if array.ndim > 1:
        raise SolverError(f"{name} has shape {array.shape}. Give a flat list of values.")
    if array.min() < 0:
        raise SolverError(f"{name} is {array.min():g}, but a penalty cannot be negative. Use 0 or more.")
    return array.flatten()


def penalty(lam: float, name: str = "λ") -> float:
    array = penalties(lam, name)
    if len(array) != 1:
        raise SolverError(f"{name} must be one number. For several, use ridge_grid or lasso_grid.")
    return float(array[0])

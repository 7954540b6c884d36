"""Hand-sized problems in fractions. A float means its shortest decimal, so 0.1 is 1/10."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from regquiz.solver.design import Intercept, check_intercept
from regquiz.solver.errors import SingularProblem, SolverError

Scalar = int | float | str | Fraction | Decimal | np.integer[Any] | np.floating[Any]
Vector = Iterable[Scalar]
Matrix = Iterable[Vector]


def fraction(value: Scalar) -> Fraction:
    if isinstance(value, int | np.integer | np.bool_):
        return Fraction(int(value))
    if isinstance(value, Fraction):  # It may have been built from numpy integers, which overflow.
        return Fraction(int(value.numerator), int(value.denominator))
    try:
        return Fraction(str(value))
    except (ValueError, ZeroDivisionError):
        raise SolverError(f"{value!r} is not a finite number. Replace or remove it.") from None


def vector(values: Vector) -> list[Fraction]:
    return [fraction(value) for value in values]


def matrix(rows: Matrix | Vector) -> list[list[Fraction]]:
    """A flat list is one column."""
    table = [vector(row) if isinstance(row, Iterable) and not isinstance(row, str) else [fraction(row)] for row in rows]
    if not table or not table[0] or any(len(row) != len(table[0]) for row in table):
        raise SolverError("A matrix needs at least one value, and rows of equal length.")
    return table


def dot(a: Vector, b: Vector) -> Fraction:
    return _dot(vector(a), vector(b))


def soft_threshold(z: Scalar, threshold: Scalar) -> Fraction:
    value, cut = fraction(z), _penalty(threshold)
    return value - max(-cut, min(value, cut))


def ridge_slope(x: Vector, y: Vector, lam: Scalar) -> Fraction:
    """Σxy / (Σx² + λ): one feature and no intercept."""
    feature = vector(x)
    denominator = _dot(feature, feature) + _penalty(lam)
    if not denominator:
        raise SingularProblem
    return _dot(feature, vector(y)) / denominator


@dataclass(frozen=True)
class Fit:
    intercept: Fraction
    coef: list[Fraction]

    def predict(self, X: Matrix | Vector) -> list[Fraction]:
        return [self.intercept + dot(row, self.coef) for row in matrix(X)]

    def rss(self, X: Matrix | Vector, y: Vector) -> Fraction:
        predicted, targets = self.predict(X), vector(y)
        _same_length(len(predicted), len(targets))
        residuals = [target - value for target, value in zip(targets, predicted, strict=True)]
        return _dot(residuals, residuals)

    def mse(self, X: Matrix | Vector, y: Vector) -> Fraction:
        targets = vector(y)
        return self.rss(X, targets) / len(targets)


def ridge(X: Matrix | Vector, y: Vector, lam: Scalar, intercept: Intercept = "free") -> Fit:
    """Minimise RSS + λ·Σw² by the normal equations."""
    check_intercept(intercept)
    rows, targets, strength = matrix(X), vector(y), _penalty(lam)
    if intercept != "none":
        rows = [[Fraction(1), *row] for row in rows]
    columns = list(zip(*rows, strict=True))
    gram = [[_dot(a, b) for b in columns] for a in columns]
    first_penalised = 1 if intercept == "free" else 0
    for j in range(first_penalised, len(gram)):
        gram[j][j] += strength
    if rank(gram) < len(gram):
        raise SingularProblem
    weights = solve(gram, [_dot(column, targets) for column in columns])
    return Fit(Fraction(0), weights) if intercept == "none" else Fit(weights[0], weights[1:])


def solve(A: Matrix, b: Vector) -> list[Fraction]:
    """The w with Aw = b, for a square A."""
    return [row[0] for row in _divide(_square(A), matrix(b))]


def inverse(A: Matrix) -> list[list[Fraction]]:
    rows = _square(A)
    return _divide(rows, [[Fraction(1 if i == j else 0) for j in range(len(rows))] for i in range(len(rows))])


def determinant(A: Matrix) -> Fraction:
    rows = _square(A)
    pivots, product = _reduce(rows, len(rows))
    return product if pivots == len(rows) else Fraction(0)


def rank(A: Matrix) -> int:
    rows = matrix(A)
    return _reduce(rows, len(rows[0]))[0]


def _dot(left: Sequence[Fraction], right: Sequence[Fraction]) -> Fraction:
    _same_length(len(left), len(right))
    return sum((u * v for u, v in zip(left, right, strict=True)), Fraction(0))


def _divide(left: list[list[Fraction]], right: list[list[Fraction]]) -> list[list[Fraction]]:
    size = len(left)
    _same_length(size, len(right))
    rows = [a + b for a, b in zip(left, right, strict=True)]
    if _reduce(rows, size)[0] < size:
        raise SingularProblem("The matrix is singular, so it has no inverse. Add λ > 0 to its diagonal or change it.")
    return [row[size:] for row in rows]


def _reduce(rows: list[list[Fraction]], columns: int) -> tuple[int, Fraction]:
    """Gauss–Jordan elimination in place. Returns the number of pivots and their product, signed by the row swaps."""
    done, product = 0, Fraction(1)
    for j in range(columns):
        found = next((i for i in range(done, len(rows)) if rows[i][j]), None)
        if found is None:
            continue
        rows[done], rows[found] = rows[found], rows[done]
        pivot = rows[done][j]
        product *= pivot if found == done else -pivot
        rows[done] = [value / pivot for value in rows[done]]
        for i, row in enumerate(rows):
            if i != done and row[j]:
                rows[i] = [value - row[j] * unit for value, unit in zip(row, rows[done], strict=True)]
        done += 1
    return done, product


def _square(A: Matrix) -> list[list[Fraction]]:
    rows = matrix(A)
    if len(rows) != len(rows[0]):
        raise SolverError(f"The matrix is {len(rows)} × {len(rows[0])}. Give a square one.")
    return rows


def _same_length(first: int, second: int) -> None:
    if first != second:
        raise SolverError(f"The lengths {first} and {second} do not match. Give one value for each row.")


def _penalty(lam: Scalar) -> Fraction:
    value = fraction(lam)
    if value < 0:
        raise SolverError(f"The penalty is {lam}, but it cannot be negative. Use 0 or more.")
    return value

"""Arithmetic to a hundred digits or more, for problems that doubles cannot settle.

The arrays hold Decimal objects. They keep the annotation Floats so that one algorithm serves both kinds of number.
"""

import decimal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import cast

import numpy as np

from regquiz.solver.design import Design, Problem
from regquiz.solver.errors import SingularProblem
from regquiz.solver.inputs import EPSILON, Floats

DIGITS = 100


def is_written(values: Floats) -> bool:
    """Whether these look typed or rounded, and so exact, as against computed and carrying rounding error."""
    return all(
        float(f"{value:.13g}") == value or (value.is_integer() and abs(value) <= 2**53)
        for value in values.ravel().tolist()
    )


def decimals(values: Floats) -> Floats:
    """Written numbers mean what they print as (0.1 is a tenth); computed ones mean their binary value."""
    flat = values.ravel().tolist()
    exact = map(Decimal, map(repr, flat) if is_written(values) else flat)
    return np.array([+value for value in exact], object).reshape(values.shape)


def number(value: float) -> float:
    return cast(float, decimals(np.array([value]))[0])


@dataclass(frozen=True)
class Precise:
    design: Design
    negligible: float  # A relative size that can only be this arithmetic's own rounding.


@contextmanager
def precisely(problem: Problem, *penalties: float) -> Iterator[Precise]:
    """The problem in Decimals, with more digits the more orders of magnitude its numbers span."""
    magnitudes = np.abs(np.concatenate([problem.X.ravel(), problem.y, penalties, [1.0]]))
    digits = DIGITS + 4 * int(np.ptp(np.log10(magnitudes[magnitudes > 0])))
    with decimal.localcontext(decimal.Context(prec=digits)):
        design = Design(replace(problem, X=decimals(problem.X), y=decimals(problem.y)))
        yield Precise(design, cast(float, Decimal(10) ** -(digits * 3 // 5)))


def predict(rows: Floats, weights: Floats) -> Floats:
    """Predictions from a Decimal intercept and coefficients, using all their digits only if the terms cancel."""
    rough = np.asarray(weights, np.float64)
    predicted: Floats = rows @ rough[1:] + rough[0]
    if EPSILON * (np.abs(rows) @ np.abs(rough[1:])).max() <= 1e-12 * np.abs(predicted).max():
        return predicted
    with decimal.localcontext(decimal.Context(prec=DIGITS)):
        return np.asarray(decimals(rows) @ weights[1:] + weights[0], np.float64)


def gram(A: Floats) -> Floats:
    """AᵀA, computing each product once."""
    product = np.zeros((A.shape[1], A.shape[1]), A.dtype)
    for j in range(A.shape[1]):
        product[j, j:] = product[j:, j] = A[:, j] @ A[:, j:]
    return product


def eliminate(rows: Floats, count: int, negligible: float) -> Floats:
    """Clear below the first `count` pivots of a positive semi-definite matrix, which needs no row swaps."""
    reduced = rows.copy()
    for j in range(count):
        if reduced[j, j] <= negligible * rows[j, j]:
            raise SingularProblem
        reduced[j + 1 :, j:] -= np.outer(reduced[j + 1 :, j] / reduced[j, j], reduced[j, j:])
    return reduced


def solve(matrix: Floats, lam: float, right: Floats, negligible: float) -> Floats:
    """(matrix + λI)⁻¹ right, for a positive semi-definite matrix and a column per right-hand side."""
    size = len(matrix)
    rows = np.column_stack([matrix, right])
    rows[range(size), range(size)] += lam
    rows = eliminate(rows, size, negligible)
    solution = rows[:, size:]
    for j in reversed(range(size)):
        solution[j] = (solution[j] - rows[j, j + 1 : size] @ solution[j + 1 :]) / rows[j, j]
    return solution


def refuse_rounded_dependence(problem: Problem) -> None:
    """Refuse computed columns that only their rounding errors make independent: the fit would be to those errors."""
    X = problem.X if problem.intercept == "none" else np.column_stack([np.ones(len(problem.X)), problem.X])
    X = X / np.abs(X).max(axis=0)
    values = np.linalg.svd(X, compute_uv=False)
    if values[-1] <= 8 * EPSILON * values[0] and not is_written(problem.X):
        raise SingularProblem

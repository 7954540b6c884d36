import numpy as np
from numpy.random import Generator

from regquiz import Integer, Variant, Vector, datasets, fairness, require
from regquiz.authoring.conventions import Convention
from regquiz.solver import exact

from .._shared.matrices import determinant_and_adjugate
from .._shared.strengths import if_per_row, printed_strength

DESIGNS = 80  # drawn at once, since few have a friendly determinant
# Multiples of ten are easy to divide by, and so are the divisors of 6000 = 2⁴ × 3 × 5³.
FRIENDLY_DETERMINANTS = {number for number in range(20, 401) if 6000 % number == 0 or number % 10 == 0}


def design_and_strength(rng: Generator) -> tuple[datasets.Integers, int]:
    """Two correlated columns, and a λ that gives a determinant that is easy to divide by."""
    designs = datasets.small_integers(rng, (DESIGNS, int(rng.integers(3, 5)), 2), -2, 3)
    for X, lam in zip(designs, rng.integers(2, 7, DESIGNS).tolist(), strict=True):
        (a, b), (_, d) = (X.T @ X).tolist()
        usable = abs(b) >= 2 and a != d and a * d > b * b and X.any(axis=1).all()
        if usable and (a + lam) * (d + lam) - b * b in FRIENDLY_DETERMINANTS:
            return X, lam
    raise fairness.Unfair("no design has a friendly determinant")


def draw(rng: Generator, convention: Convention) -> Variant:
    X, lam = design_and_strength(rng)
    printed = printed_strength(convention.ridge, lam, len(X))
    y = X @ datasets.small_integers(rng, 2, -3, 3, zero=False) + datasets.small_integers(rng, len(X), -2, 2)
    gram, xy = X.T @ X, X.T @ y
    A = gram + lam * np.eye(2, dtype=int)
    (a, b), (_, d) = A.tolist()
    det, adjugate = determinant_and_adjugate(A)
    w = exact.solve(A, xy)
    require(xy.all() and min(map(abs, w)) >= 0.1, "an entry is near zero")
    ols = exact.solve(gram, xy)

    matrix = Vector(
        A,
        abs_tol=0,
        marks=2,
        mistakes={"every_entry": gram + lam, "no_penalty": gram, "subtracted": 2 * gram - A}
        | {"as_plain": if_per_row(convention.ridge, gram + float(printed) * np.eye(2))},
        credit={"every_entry": 0.5, "no_penalty": 0.5},
    )
    right_side = Vector(xy, abs_tol=0)
    (p, q), (r, s) = matrix.answer
    u, v = right_side.answer
    determinant = Integer(p * s - q * r, mistakes={"added": a * d + b * b, "diagonal": a * d})
    weights = Vector(
        [(s * u - q * v) / determinant.answer, (p * v - r * u) / determinant.answer],
        marks=2,
        mistakes={
            "diagonal": xy / A.diagonal(),
            "adjugate_sign": np.array([[d, b], [b, a]]) @ xy / det,
            "not_swapped": np.array([[a, -b], [-b, d]]) @ xy / det,
            "scaled": [each / (1 + lam) for each in ols],
            "no_penalty": ols,
        },
        credit={"adjugate_sign": 0.5, "not_swapped": 0.5},
    )
    return Variant(
        values={"X": X, "y": y, "lam": printed, "n": len(X)},
        working={"plain": lam, "gram": gram, "A": A, "xy": xy, "adjugate": adjugate, "top": adjugate @ xy},
        parts={"system": matrix, "right_side": right_side, "determinant": determinant, "weights": weights},
    )

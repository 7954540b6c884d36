"""Small whole-number matrices, for working by hand."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from regquiz.authoring.datasets import Integers


def gram_matrix(rng: Generator, size: int, diagonal: Sequence[int]) -> Integers:
    """Off the diagonal are ±1 and ±2, so it is positive definite if `diagonal` is all above 2(size − 1)."""
    upper = np.triu(rng.choice([-2, -1, 1, 2], (size, size)), 1)
    gram: Integers = upper + upper.T + np.diag(rng.choice(diagonal, size))
    return gram


def determinant_and_adjugate(matrix: Integers) -> tuple[int, Integers]:
    """Of a 2 × 2 matrix, whose inverse is the second over the first."""
    (a, b), (c, d) = matrix.tolist()
    return a * d - b * c, np.array([[d, -b], [-c, a]])

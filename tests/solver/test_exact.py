from fractions import Fraction

import numpy as np
import pytest
import sympy

from regquiz import solver
from regquiz.solver import exact


def test_floats_mean_their_shortest_decimal():
    assert exact.vector([0.1, np.float64(0.1), np.float32(0.1), "1/10"]) == [Fraction(1, 10)] * 4
    assert exact.soft_threshold(-0.3, 0.1) == Fraction(-1, 5)
    assert exact.soft_threshold(0.3, 0.3) == 0


def test_numpy_integers_neither_overflow_nor_leak():
    slope = exact.ridge_slope(np.array([2**40]), np.array([2**41]), Fraction(np.int64(1), np.int64(2)))
    assert slope == Fraction(2**82, 2**81 + 1)
    assert type(slope.numerator) is type(slope.denominator) is int


@pytest.mark.parametrize("seed", range(40))
def test_linear_algebra_agrees_with_sympy(seed):
    A = np.random.default_rng(seed).integers(-1, 2, (3, 3))
    M = sympy.Matrix(A)
    assert (exact.rank(A), exact.rank(A[:2]), exact.determinant(A)) == (M.rank(), M[:2, :].rank(), M.det())
    if M.det():
        assert exact.inverse(A) == M.inv().tolist()
        assert exact.solve(A, [1, 2, 3]) == list(M.solve(sympy.Matrix([1, 2, 3])))
    else:
        with pytest.raises(solver.SingularProblem):
            exact.inverse(A)


def test_ridge_by_hand():
    x, y = [1, 2, 3], [2, 4, 7]
    assert exact.ridge(x, y, 2) == exact.Fit(Fraction(11, 6), [Fraction(5, 4)])
    assert exact.ridge(x, y, 2, "none") == exact.Fit(0, [Fraction(31, 16)])
    assert exact.ridge(x, y, 2, "penalized") == exact.Fit(Fraction(1, 2), [Fraction(7, 4)])
    assert exact.ridge(x, y, 0).mse(x, y) == Fraction(1, 18)


@pytest.mark.parametrize(
    "arguments", [([1], [1, 2], 1), ([1], [1], -1), ([float("nan")], [1], 1), ([0], [1], 0), ([], [], 0)]
)
def test_bad_input(arguments):
    for method in (exact.ridge_slope, exact.ridge):
        with pytest.raises(solver.SolverError):
            method(*arguments)

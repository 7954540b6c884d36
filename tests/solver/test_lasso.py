from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from sklearn.datasets import load_diabetes
from sklearn.linear_model import ElasticNet, lars_path

from regquiz import solver
from regquiz.solver import exact, precise

HADAMARD = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])


def draw(seed, n, p):
    rng = np.random.default_rng(seed)
    X = (rng.normal(size=(n, p)) + rng.normal(size=(n, 1)) + 1).round(2)
    return X, (X[:, :3] @ rng.normal(size=min(p, 3)) + 3 + rng.normal(size=n)).round(2)


def assert_optimal(X, y, fit, l1, l2=0):
    residuals = y - fit.intercept - X @ fit.coef
    pull = 2 * residuals @ X - 2 * l2 * fit.coef
    room = 1e-9 * np.linalg.norm(X, axis=0) * np.linalg.norm(y)
    assert abs(residuals.mean()) < 1e-8
    assert (np.where(fit.coef == 0, np.abs(pull) - l1, np.abs(pull - l1 * np.sign(fit.coef))) <= room).all()


def corners(X, y, lam):
    """Every corner of the set of solutions, with no intercept, by trying each support and sign in fractions."""
    columns = exact.matrix(X.T)
    G = [[exact.dot(a, b) for b in columns] for a in columns]
    c, level, p = [exact.dot(a, y) for a in columns], exact.fraction(lam) / 2, len(columns)
    found = {(0,) * p} if max(map(abs, c)) <= level else set()
    for support in (s for size in range(1, p + 1) for s in combinations(range(p), size)):
        block = [[G[i][j] for j in support] for i in support]
        if not exact.determinant(block):
            continue
        inverse = exact.inverse(block)
        for signs in product([-1, 1], repeat=len(support)):
            right = [c[j] - level * s for j, s in zip(support, signs, strict=True)]
            values = [sum(a * b for a, b in zip(row, right, strict=True)) for row in inverse]
            if all(v * s > 0 for v, s in zip(values, signs, strict=True)):
                w = [dict(zip(support, values, strict=True)).get(j, 0) for j in range(p)]
                if all(abs(c[j] - exact.dot(G[j], w)) <= level for j in range(p)):
                    found.add(tuple(w))
    return [[float(value) for value in w] for w in found]


def check_against_enumeration(X, y, lam, fit):
    want = corners(X, y, lam)
    if len(want) > 1:
        with pytest.raises(solver.NonUniqueSolution):
            fit(lam)
    else:
        assert fit(lam).coef == pytest.approx(want[0], rel=1e-7, abs=0)


@pytest.mark.parametrize("seed", range(120))
def test_integer_designs_full_of_ties(seed):
    rng = np.random.default_rng(seed)
    n, p, unit = rng.integers(2, 6), rng.integers(2, 5), [1, 10][seed % 2]
    X, y = rng.integers(-1, 2, (n, p)) / unit, rng.integers(-3, 4, n)
    for lam in np.array([1, 2, 4]) / unit:
        check_against_enumeration(X, y, lam, lambda lam: solver.lasso(X, y, lam, "none"))
    try:
        path = solver.lasso_path(X, y, "none")
    except solver.NonUniqueSolution:
        assert exact.rank(X) < p
        return
    assert (np.diff(path.lambdas) < 0).all()
    for lam in (path.lambdas[1:] + path.lambdas[:-1]) / 2:
        check_against_enumeration(X, y, round(lam, 6), path.at)


@pytest.mark.parametrize("seed", range(12))
def test_wild_scales_and_near_copies(seed):
    X, y = draw(seed, 8, 4)
    if seed % 2:
        X = X * 10.0 ** np.random.default_rng(seed).integers(-12, 12, 4)
    else:
        X[:, 0] = (X[:, 1] + 1e-9 * X[:, 0]).round(11)
    knots = solver.lasso_path(X, y, "none").lambdas
    for lam in (knots[1:] + knots[:-1]) / 2:
        want = corners(X, y, lam)
        assert solver.lasso(X, y, lam, "none").coef == pytest.approx(want[0], rel=1e-5, abs=0)


@pytest.mark.parametrize("shape", [(6, 1), (40, 8), (12, 10), (8, 20), (50, 500), (2000, 100)])
def test_path_is_optimal_and_agrees_with_scikit_learn(shape):
    for seed in range(15 if np.prod(shape) < 1000 else 1):
        X, y = draw(seed, *shape)
        path = solver.lasso_path(X, y)
        assert path.lambdas[0] == pytest.approx(solver.lambda_max(X, y))
        assert path.lambdas[-1] == 0
        for lam, fit in zip(path.lambdas, path, strict=True):
            assert_optimal(X, y, fit, lam)
        alphas, _, coefs = lars_path(X - X.mean(0), y - y.mean(), method="lasso")
        for lam in path.lambdas[0] * np.array([1.1, 0.5, 0.1, 0.01]):
            want = [np.interp(lam / (2 * len(y)), alphas[::-1], row[::-1]) for row in coefs]
            assert solver.lasso(X, y, lam).coef == pytest.approx(want, abs=1e-7)
            assert path.at(lam).coef == pytest.approx(want, abs=1e-7)


@pytest.mark.parametrize("shape", [(30, 6), (6, 14)])
def test_elastic_net_agrees_with_scikit_learn_even_with_twins(shape):
    for seed in range(15):
        X, y = draw(seed, *shape)
        X = np.c_[X, X[:, 0]] if seed % 2 else X
        l1, l2, n = 4, 1.5, len(y)
        alpha = l1 / (2 * n) + l2 / n
        model = ElasticNet(alpha, l1_ratio=l1 / (2 * n) / alpha, tol=1e-13, max_iter=10**5).fit(X, y)
        fit = solver.elastic_net(X, y, l1, l2)
        assert fit.coef == pytest.approx(model.coef_, abs=1e-7)
        assert_optimal(X, y, fit, l1, l2)
        assert solver.elastic_net(X, y, 0, l2).coef == pytest.approx(solver.ridge(X, y, l2).coef)


def test_a_variable_leaves_and_returns():
    path = solver.lasso_path(*load_diabetes(return_X_y=True))
    assert [j + 1 for j in path.entry_order] == [3, 9, 4, 7, 2, 10, 5, 8, 6, 1]  # Efron et al. (2004)
    assert [(round(lam, 2), j, enters) for lam, j, enters in path.events[-2:]] == [(4.36, 6, False), (2.62, 6, True)]


@pytest.mark.parametrize("seed", range(10))
def test_zeros_are_exact_at_knots(seed):
    X, y = draw(seed, 15, 6)
    assert not solver.lasso(X, y, solver.lambda_max(X, y)).coef.any()
    path = solver.lasso_path(X, y)
    for lam, coef in zip(path.lambdas, path.coefs, strict=True):
        assert solver.lasso(X, y, lam).coef == pytest.approx(coef, rel=1e-7, abs=0)
        assert path.at(lam).coef == pytest.approx(coef, rel=1e-7, abs=0)


def test_variables_entering_together_share_a_knot():
    path = solver.lasso_path(HADAMARD, HADAMARD @ [2, -2, 1])
    assert path.lambdas.tolist() == [16, 8, 0]
    assert path.coefs.tolist() == [[0, 0, 0], [1, -1, 0], [2, -2, 1]]
    Q = np.linalg.qr(np.random.default_rng(0).normal(size=(9, 4)))[0]
    assert solver.lasso_path(Q, Q @ [2, -2, 1, 0], "none").lambdas == pytest.approx([4, 2, 0])
    assert solver.lasso(Q, Q @ [2, -2, 1, 0], 2, "none").coef == pytest.approx([1, -1, 0, 0], abs=0, rel=1e-12)


@pytest.mark.parametrize("seed", range(10))
def test_copies_matter_only_once_they_carry_weight(seed):
    X, y = draw(seed, 20, 4)
    path = solver.lasso_path(X, y, standardize=True)
    lam, last, _ = path.events[-1]
    for copy in (X[:, last], -X[:, last], X[:, last] / 3 + 7):
        doubled = np.c_[X, copy]
        for safe in (lam, 1.01 * lam):
            fit = solver.lasso(doubled, y, safe, standardize=True)
            assert fit.coef == pytest.approx([*path.at(safe).coef, 0], abs=0, rel=1e-7)
        with pytest.raises(solver.NonUniqueSolution, match="column"):
            solver.lasso(doubled, y, 0.99 * lam, standardize=True)
        with pytest.raises(solver.NonUniqueSolution):
            solver.lasso_path(doubled, y, standardize=True)


def test_a_longer_copy_takes_all_the_weight():
    path = solver.lasso_path([[1, 2], [2, 4]], [1, 2], "none")
    assert path.at(4).coef == pytest.approx([0, float(Fraction(2, 5))], abs=0, rel=1e-12)
    with pytest.raises(solver.SingularProblem):
        path.at(0)


def test_penalised_intercept_is_one_more_column():
    X, y = draw(0, 10, 3)
    fit = solver.lasso(X, y, 3, "penalized")
    assert [fit.intercept, *fit.coef] == pytest.approx(solver.lasso(np.c_[np.ones(10), X], y, 3, "none").coef)


def test_usual_paths_stay_in_doubles(monkeypatch):
    monkeypatch.setattr(precise, "precisely", None)
    for seed in range(50):
        X, y = draw(seed, 40, 8)
        assert_optimal(X, y, solver.lasso_path(X, y).at(5), 5)


def test_soft_threshold():
    assert str(solver.soft_threshold([-3, -0.5, 1, 2], 1).tolist()) == "[-2.0, 0.0, 0.0, 1.0]"
    assert solver.soft_threshold(3, 1) == 2


@pytest.mark.parametrize("unit", [1e-170, 1e-90, 1e-8, 1e8, 1e90])
def test_changing_units_only_rescales_the_answer(unit):
    X, y = draw(0, 12, 4)
    want = solver.lasso(X, y, 6).coef
    assert solver.lasso(X * unit, y, 6 * unit).coef * unit == pytest.approx(want, rel=1e-9, abs=0)
    assert solver.lasso(X, y * unit, 6 * unit).coef / unit == pytest.approx(want, rel=1e-9, abs=0)
    want = solver.least_squares(X, y).coef
    assert solver.least_squares(X * unit, y).coef * unit == pytest.approx(want, rel=1e-9, abs=0)
    assert solver.least_squares(X, y * unit).coef / unit == pytest.approx(want, rel=1e-9, abs=0)


def test_large_offsets_change_nothing():
    X, y = draw(0, 12, 4)
    shifted = solver.lasso_path((X + 1e9).round(2), (y + 1e9).round(2))
    assert shifted.coefs == pytest.approx(solver.lasso_path(X, y).coefs, rel=1e-9, abs=0)


@pytest.mark.parametrize("seed", range(10))
def test_a_noiseless_path_ends_at_the_true_weights(seed):
    X = np.random.default_rng(seed).normal(size=(20, 6))
    true = [1.5, 0, -2, 0, 0, 0.7]
    assert solver.lasso_path(X, X @ true + 3).coefs[-1] == pytest.approx(true, rel=1e-9, abs=0)

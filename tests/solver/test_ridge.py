from fractions import Fraction

import mpmath
import numpy as np
import pytest
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from regquiz import solver
from regquiz.errors import RegquizError
from regquiz.solver import precise

MODES = ["free", "penalized", "none"]


def draw(seed, n, p):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p)) + rng.normal(size=(n, 1)) + rng.normal(size=p)
    return X, X @ rng.normal(size=p) + 3 + rng.normal(size=n)


def weights(fit):
    return np.r_[fit.intercept, fit.coef]


def reference(X, y, lam, intercept):
    """The normal equations to 300 digits."""
    with mpmath.workdps(300):
        A = mpmath.matrix((X if intercept == "none" else np.c_[np.ones(len(X)), X]).tolist())
        G = A.T * A
        for j in range(1 if intercept == "free" else 0, A.cols):
            G[j, j] += lam
        solution = [float(w) for w in mpmath.lu_solve(G, A.T * mpmath.matrix(y.tolist()))]
        return [0.0, *solution] if intercept == "none" else solution


@pytest.mark.parametrize("shape", [(5, 1), (12, 10), (40, 8), (6, 15), (50, 500), (2000, 100)])
def test_agrees_with_scikit_learn(shape):
    for seed in range(20 if np.prod(shape) < 1000 else 1):
        X, y = draw(seed, *shape)
        lambdas = [3, 1e-3, 500]
        scaler = StandardScaler().fit(X)
        for k, lam in enumerate(lambdas):
            model = Ridge(lam, solver="svd").fit(X, y)
            fit = solver.ridge_grid(X, y, lambdas)[k]
            assert weights(fit) == pytest.approx(np.r_[model.intercept_, model.coef_], abs=1e-8)
            model = Ridge(lam, solver="svd").fit(scaler.transform(X), y)
            fit = solver.ridge(X, y, lam, standardize=True)
            assert fit.coef == pytest.approx(model.coef_ / scaler.scale_, abs=1e-8)
            assert fit.predict(X) == pytest.approx(model.predict(scaler.transform(X)), abs=1e-8)


@pytest.mark.parametrize("intercept", MODES)
@pytest.mark.parametrize("seed", range(12))
def test_every_weight_is_right_when_ill_conditioned(seed, intercept):
    rng = np.random.default_rng(seed)
    X, y = draw(seed, 14, 5)
    designs = [
        (solver.polynomial_features(rng.uniform(0, 3, 14), 10), [0, 1e-12, 1e-3]),
        (X * 10.0 ** rng.integers(-40, 40, 5), [0, 1]),
        (X + 1e9, [0, 1]),
        (np.c_[X, X[:, 0]], [1e-25, 1e-9, 1e20]),
        (rng.normal(size=(14, 16)), [1e-40]),
    ]
    A, lambdas = designs[seed % len(designs)]
    for lam, fit in zip(lambdas, solver.ridge_grid(A, y, lambdas, intercept), strict=True):
        assert weights(fit) == pytest.approx(reference(A, y, lam, intercept), rel=1e-7, abs=0)


def test_whole_numbers_are_solved_however_ill_conditioned():
    x = np.arange(20, 32)
    X = np.column_stack([x**k for k in range(1, 11)])
    y = x % 5
    want = solver.exact.ridge(X, y, 0)
    assert solver.least_squares(X, y).coef == pytest.approx([float(w) for w in want.coef], rel=1e-12)


def test_predictions_survive_huge_cancelling_weights():
    x = np.arange(20, 31)
    X, y = np.column_stack([x**k for k in range(1, 11)]), x % 5
    assert solver.least_squares(X, y).predict(X) == pytest.approx(y, abs=1e-9)
    assert solver.ridge_grid(X, y, [1, 0]).mse(X, y)[1] < 1e-18


def test_a_usual_sweep_stays_in_doubles(monkeypatch):
    monkeypatch.setattr(precise, "precisely", None)
    for seed in range(50):
        rng = np.random.default_rng(seed)
        x = rng.uniform(-1, 1, 12).round(2)
        X, y = solver.polynomial_features(x, 10), (np.sin(3 * x) + rng.normal(0, 0.3, 12)).round(2)
        assert (np.diff(solver.ridge_grid(X, y, [1e-4, 1e-2, 0.1, 1, 10]).mse(X, y)) > 0).all()


def test_singular_problems_are_named():
    X, y = draw(0, 9, 3)
    typed = X.round(1)
    for A in (
        np.c_[X, X[:, 0]],
        np.c_[X, X[:, 0] / 3 + X[:, 1]],
        np.c_[typed, (typed[:, 0] + typed[:, 1]).round(1)],
        np.c_[X, np.full(9, 0.1)],
        np.c_[X, X[:, 0] + 1000],
        draw(0, 9, 9)[0],
    ):
        for attempt in (lambda A: solver.least_squares(A, y), lambda A: solver.lasso(A, y, 0), solver.leverages):
            with pytest.raises(solver.SingularProblem):
                attempt(A)
        assert np.isfinite(solver.ridge(A, y, 1).coef).all()


@pytest.mark.parametrize("standardize", [False, True])
def test_constant_columns_and_targets(standardize):
    X, y = draw(1, 7, 2)
    for method in (solver.ridge, solver.lasso):
        fit = method(np.c_[np.full(7, 0.1), X], y, 2, standardize=standardize)
        assert fit.coef[0] == 0
        assert fit.coef[1:] == pytest.approx(method(X, y, 2, standardize=standardize).coef)
        assert weights(method(X, [0.1] * 7, 2, standardize=standardize)) == pytest.approx([0.1, 0, 0], abs=0, rel=1e-15)
        assert weights(method([5, 5], [1, 2], 2, standardize=standardize)).tolist() == [1.5, 0]


def test_standardising():
    assert solver.standardize([1, 2, 3], ddof=1).tolist() == [-1, 0, 1]
    assert solver.standardize([[0.1, 0], [0.1, 4]]).tolist() == [[0, -1], [0, 1]]
    assert solver.scaling([0, 4]).apply([6]).tolist() == [2]
    X, y = draw(2, 10, 3)
    Z = (X - X.mean(0)) / X.std(0, ddof=1)
    for intercept, scaled in (("free", Z), ("penalized", Z), ("none", X / X.std(0, ddof=1))):
        fit = solver.ridge(X, y, 2, intercept, standardize=True, ddof=1)
        assert fit.predict(X) == pytest.approx(solver.ridge(scaled, y, 2, intercept).predict(scaled))


def test_lists_integers_and_flat_input():
    fit = solver.ridge([1, 2, 3], np.array([2, 4, 7], np.int8), 2, "none")
    assert fit.coef[0] == pytest.approx(float(Fraction(31, 16)))
    assert fit.rss([16], [30]) == pytest.approx(1)
    assert fit.mse([16, 0], [30, 3]) == pytest.approx(5)
    assert solver.polynomial_features(np.array([100], np.int8), 10)[0, -1] == 1e20


def test_cross_validation_scales_inside_the_folds():
    X, y = draw(3, 24, 4)
    folds = np.arange(24) % 4
    for method, model in (("ridge", Ridge(5)), ("lasso", Lasso(5 / (2 * 18), tol=1e-13, max_iter=10**5))):
        pipeline = make_pipeline(StandardScaler(), model)
        want = -cross_val_score(pipeline, X, y, cv=PredefinedSplit(folds), scoring="neg_mean_squared_error")
        assert solver.fold_errors(X, y, folds, [1, 5], method, standardize=True)[1] == pytest.approx(want)
        assert solver.kfold_error(X, y, folds, [5], method, standardize=True) == pytest.approx([want.mean()])


@pytest.mark.parametrize("intercept", MODES)
def test_leverages_give_the_leave_one_out_error(intercept):
    X, y = draw(4, 14, 3)
    for A, lam in ((X, 2), (X * [1e-9, 1, 1e9], 0), (draw(4, 14, 20)[0] * np.logspace(0, 8, 20), 1e9)):
        shortcut = solver.ridge(A, y, lam, intercept).residuals(A, y) / (1 - solver.leverages(A, lam, intercept))
        assert solver.leave_one_out_error(A, y, [lam], intercept=intercept) == pytest.approx([np.mean(shortcut**2)])


def test_effective_df():
    assert solver.effective_df([[1, 0], [0, 3]], 1, "none") == pytest.approx(1 / 2 + 9 / 10)
    assert solver.effective_df([[1, 1, 2], [2, 2, 4]], 1e-40) == pytest.approx(1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, np.nan], [1, 2], 1), r"X\[1\] is nan"),
        (([1, 2], [1, np.inf], 1), r"y\[1\] is inf"),
        (([1, 2], [1, 2], -1), "negative"),
        (([1, 2], [1, 2], np.nan), "λ is nan"),
        (([1, 2], [1, 2], [1, 2]), "one number"),
        (([1, 2], [1, 2, 3], 1), "2 rows"),
        (([[1, 2], [1]], [1, 2], 1), "equal length"),
        (([1j, 2], [1, 2], 1), "real numbers"),
        (([], [], 1), "empty"),
        (([1, 2], [1, 2], 1, True), "intercept"),
    ],
)
def test_bad_input_is_explained(arguments, message):
    for method in (solver.ridge, solver.lasso):
        with pytest.raises(solver.SolverError, match=message) as caught:
            method(*arguments)
        assert isinstance(caught.value, RegquizError)
        assert isinstance(caught.value, ValueError)


def test_standardised_ridge_on_correlated_counts_in_mixed_units():
    X, y = draw(5, 263, 19)
    X = np.c_[np.abs(X[:, :16] * np.logspace(0.5, 3.5, 16)).round(), X[:, 16:] > 0]
    Z = (X - X.mean(0)) / X.std(0)
    for lam in (0.01, 400, 1e10):
        want = np.linalg.solve(Z.T @ Z + lam * np.eye(19), Z.T @ y) / X.std(0)
        fit = solver.ridge(X, y, lam, standardize=True)
        assert weights(fit) == pytest.approx([y.mean() - X.mean(0) @ want, *want], rel=1e-8, abs=0)

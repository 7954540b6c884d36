from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from regquiz import Code, Variant, datasets, require, solver
from regquiz.authoring.datasets import Floats, Integers, Sample

from .._shared.programs import fold_labels, told_apart
from .._shared.rounding import significant
from .._shared.screening import clear_winners

ROWS, TEST_ROWS, FEATURES, FOLDS, CANDIDATES = 24, 16, 30, 4, 5
# Lasso software stops short of the exact minimum.
LASSO_TOLERANCE = 0.005
GRIDS_TRIED = 4
CLEAR_MARGIN = 0.055  # by which the runner-up must exceed the least cross-validated error


class Search(NamedTuple):
    """A grid of λ with its lasso fits. Each array has a row for each λ."""

    lams: list[float]
    weights: Floats
    test_errors: Floats
    curve: Floats  # the cross-validated errors
    doubled_curve: Floats  # the same for a student whose penalty is twice too strong


def fair_search(rng: Generator, train: Sample, test: Sample, folds: Integers, ridge_error: float) -> Search:
    """Most grids are unfair in some way. Several are tried together, since one lasso path serves them all."""
    X, y = train
    tops = solver.lambda_max(X, y, intercept="none") * rng.uniform(0.5, 1, GRIDS_TRIED)
    grids = np.array([[significant(top / 2.5**step, 2) for step in reversed(range(CANDIDATES))] for top in tops])
    fits = solver.lasso_grid(X, y, grids.ravel(), intercept="none")
    weights, test_errors = fits.coefs.reshape(*grids.shape, FEATURES), fits.mse(*test).reshape(grids.shape)

    # Near a knot, a solver's stopping rule would decide which weights are zero.
    pulls = abs(2 * (y - weights @ X.T) @ X)
    is_clear = np.where(weights == 0, pulls < 0.97 * grids[:, :, None], abs(weights) > 0.01).all(axis=2)
    may_win = is_clear & (1.2 * test_errors < ridge_error)
    may_win[:, [0, -1]] = False
    require(may_win.any(), "no lasso inside a grid has clear zeros and clearly beats ridge")

    errors = solver.kfold_error(X, y, folds, np.ravel([grids, 2 * grids]), method="lasso", intercept="none")
    curves, doubled_curves = errors.reshape(2, *grids.shape)
    winners = clear_winners(curves, CLEAR_MARGIN)
    fair = [at for at, winner in enumerate(winners) if winner >= 0 and may_win[at, winner]]
    require(fair, "cross-validation does not clearly pick such a lasso")
    at = fair[0]
    return Search(grids[at].tolist(), weights[at], test_errors[at], curves[at], doubled_curves[at])


def draw(rng: Generator) -> Variant:
    rows, targets, truth = datasets.sparse_linear(rng, ROWS + TEST_ROWS, FEATURES, 4, 0.5, noise=1.5, decimals=1)
    X, y, X_test, y_test = rows[:ROWS], targets[:ROWS], rows[ROWS:], targets[ROWS:]
    given = {"X": X, "y": y, "X_test": X_test, "y_test": y_test}

    def errors(w: Floats, intercept: float = 0) -> Floats:
        return np.array([np.mean((b - intercept - A @ w) ** 2) for A, b in ((X, y), (X_test, y_test))]).round(12)

    def ridge_errors(strength: float, intercept: solver.Intercept = "none") -> Floats:
        fit = solver.ridge(X, y, strength, intercept=intercept)
        return errors(fit.coef, fit.intercept)

    lam = int(rng.integers(3, 13))
    plain, ridge = errors(X.T @ np.linalg.solve(X @ X.T, y)), ridge_errors(lam)
    require(plain[1] > 1.2 * ridge[1], "ridge does not clearly beat least squares")

    folds = fold_labels(rng, ROWS, FOLDS)
    search = fair_search(rng, Sample(X, y), Sample(X_test, y_test), folds, ridge[1])
    lams, curve, best = search.lams, search.curve, search.curve.argmin()
    outcomes = np.c_[lams, np.count_nonzero(search.weights, axis=1), search.test_errors]
    w = search.weights[best]

    square = np.r_[np.linalg.lstsq(X[:, :ROWS], y)[0], np.zeros(FEATURES - ROWS)]
    slips = {"columns_dropped": errors(square), "root": plain**0.5, "summed": plain * [ROWS, TEST_ROWS]}
    least = Code(plain, "least_squares_errors", given, marks=2, mistakes=told_apart(plain, slips))

    slips = {"mean_error": ridge_errors(ROWS * lam), "intercept": ridge_errors(lam, "free"), "root": ridge**0.5}
    shrunk = Code(ridge, "ridge_errors", given | {"lam": lam}, marks=2, mistakes=told_apart(ridge, slips))

    at = search.doubled_curve.argmin()
    strong = solver.lasso(X, y, 2 * lams[at], intercept="none")
    slips = {
        "tuned_on_test": outcomes[outcomes[:, 2].argmin()],
        "tuned_on_training": outcomes[0],
        "cross_validated_error": np.r_[outcomes[best, :2], curve[best]],
        "cut_at_lambda": np.r_[lams[at], np.count_nonzero(strong.coef), strong.mse(X_test, y_test)],
    }
    sparse = Code(
        outcomes[best],
        "lasso_by_cv",
        given | {"folds": folds, "lams": lams},
        rel_tol=LASSO_TOLERANCE,
        marks=4,
        mistakes=told_apart(outcomes[best], slips, gap=4 * LASSO_TOLERANCE),
        credit={"cross_validated_error": 0.5, "cut_at_lambda": 0.5},
    )
    return Variant(
        values={"lam": lam},
        working={
            "lams": lams,
            "curve": curve,
            "tests": [plain[1], ridge[1], outcomes[best, 2]],
            "kept": np.count_nonzero(w),
            "found": np.count_nonzero(w * truth),
        },
        parts={"least": least, "ridge": shrunk, "lasso": sparse},
    )

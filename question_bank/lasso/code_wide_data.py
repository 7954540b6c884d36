import numpy as np
from numpy.random import Generator

from regquiz import Code, Variant, datasets, fairness, require, solver
from regquiz.authoring.datasets import Floats

from .._shared.programs import fold_labels, told_apart
from .._shared.rounding import significant

ROWS, TEST_ROWS, FEATURES, FOLDS, CANDIDATES = 24, 16, 30, 4, 5
# Lasso software stops short of the exact minimum.
LASSO_TOLERANCE = 0.005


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

    top = solver.lambda_max(X, y, intercept="none") * rng.uniform(0.5, 1)
    lams = [significant(top / 2.5**step, 2) for step in reversed(range(CANDIDATES))]
    folds = fold_labels(rng, ROWS, FOLDS)
    fits = solver.lasso_grid(X, y, lams, intercept="none")
    outcomes = np.c_[lams, np.count_nonzero(fits.coefs, axis=1), fits.mse(X_test, y_test)]
    require(1.2 * outcomes[:, 2].min() < ridge[1], "no lasso clearly beats ridge")
    curve = solver.kfold_error(X, y, folds, lams, method="lasso", intercept="none")
    best = fairness.clear_winner(curve)
    require(0 < best < CANDIDATES - 1, "cross-validation picks an end of the grid")
    require(1.2 * outcomes[best, 2] < ridge[1], "the chosen lasso does not clearly beat ridge")
    w = fits.coefs[best]
    pulls = abs(2 * X.T @ (y - X @ w))
    is_clear = abs(w[w != 0]).min() > 0.01 and pulls[w == 0].max() < 0.97 * lams[best]
    require(is_clear, "a solver's stopping rule would decide which weights are zero")

    square = np.r_[np.linalg.lstsq(X[:, :ROWS], y)[0], np.zeros(FEATURES - ROWS)]
    slips = {"columns_dropped": errors(square), "root": plain**0.5, "summed": plain * [ROWS, TEST_ROWS]}
    least = Code(plain, "least_squares_errors", given, marks=2, mistakes=told_apart(plain, slips))

    slips = {"mean_error": ridge_errors(ROWS * lam), "intercept": ridge_errors(lam, "free"), "root": ridge**0.5}
    shrunk = Code(ridge, "ridge_errors", given | {"lam": lam}, marks=2, mistakes=told_apart(ridge, slips))

    doubled = [2 * each for each in lams]
    at = solver.kfold_error(X, y, folds, doubled, method="lasso", intercept="none").argmin()
    strong = solver.lasso(X, y, doubled[at], intercept="none")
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

import numpy as np
from numpy.random import Generator

from regquiz import Code, Variant, datasets, solver

from .._shared.programs import offset_data, told_apart

ROWS, NEW_ROWS, FEATURES = 15, 6, 3


def weights(fit: solver.Fit) -> datasets.Floats:
    return np.append(fit.intercept, fit.coef)


def draw(rng: Generator) -> Variant:
    all_X, all_y = offset_data(rng, ROWS + NEW_ROWS, FEATURES)
    X, y, X_new, y_new = all_X[:ROWS], all_y[:ROWS], all_X[ROWS:], all_y[ROWS:]
    lam = int(rng.integers(20, 80)) / 10
    given = {"X": X, "y": y, "lam": lam}

    def through_origin(strength: float) -> datasets.Floats:
        return solver.ridge(X, y, strength, intercept="none").coef

    slips = {
        "unpenalised": through_origin(0),
        "every_entry": np.linalg.lstsq(X.T @ X + lam, X.T @ y)[0],
        "mean_error": through_origin(ROWS * lam),
        "doubled": through_origin(2 * lam),
    }
    origin = Code(through_origin(lam), "ridge_origin", given, marks=2, mistakes=told_apart(through_origin(lam), slips))

    fit = solver.ridge(X, y, lam)
    slips = {
        "intercept_penalised": weights(solver.ridge(X, y, lam, intercept="penalized")),
        "mean_of_y": np.r_[y.mean(), fit.coef],
        "intercept_last": np.r_[fit.coef, fit.intercept],
        "mean_error": weights(solver.ridge(X, y, ROWS * lam)),
    }
    credit = {"mean_of_y": 0.5, "intercept_last": 0.75}
    free = Code(weights(fit), "ridge_fit", given, marks=3, mistakes=told_apart(weights(fit), slips), credit=credit)

    # Another fit's weights, so that this part neither needs the last one nor gives it away.
    w = datasets.rounded(weights(solver.least_squares(X, y)) * rng.uniform(0.7, 1.1, FEATURES + 1), 1)
    squares = (y_new - w[0] - X_new @ w[1:]) ** 2
    slips = {
        "root": squares.mean() ** 0.5,
        "summed": squares.sum(),
        "no_intercept": ((y_new - X_new @ w[1:]) ** 2).mean(),
    }
    held_out = {"w": w, "X_new": X_new, "y_new": y_new}
    error = Code(squares.mean(), "mse", held_out, mistakes=told_apart(squares.mean(), slips))
    return Variant(values={"lam": lam}, parts={"origin": origin, "free": free, "error": error})

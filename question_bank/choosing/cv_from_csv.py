import numpy as np
from numpy.random import Generator

from regquiz import Choice, Experiment, Number, Table, Variant, carry, datasets, fairness, solver
from regquiz.authoring.conventions import PLAIN, Convention, Objective
from regquiz.authoring.datasets import Floats
from regquiz.decimals import to_text

from .._shared.columns import require_varying
from .._shared.held_out import require_agreement, require_beats_flat_line
from .._shared.lambdas import grid_around, grid_for_own_data, inner_place, ladder
from .._shared.picks import plus_or_minus
from .._shared.plotting import errors_plot
from .._shared.raw_tables import ROWS, RawTable, as_levels, in_mixed_units, own_table
from .._shared.software import ridge_argument

FEATURES, TRAINING_ROWS, FOLDS = 12, 30, 5
FOLD_OF_ROW = np.repeat(np.arange(1, FOLDS + 1), TRAINING_ROWS // FOLDS)
FITTED_ROWS = TRAINING_ROWS - TRAINING_ROWS // FOLDS
TOLERANCE = 0.002  # tight enough to notice scaling that was learnt outside the folds
TOLD_APART = (fairness.MISTAKE_DISTANCE + 0.1) * TOLERANCE  # a nearer mistake is left unnamed, to save a redraw


def plan(rng: Generator) -> int:
    return inner_place(rng)


def simulated(rng: Generator, place: int) -> RawTable:
    """The best λ is about the noise variance, and it matters once the features are correlated enough to overfit.

    Both vary widely, so that no size of λ is the usual answer.
    """
    variance = 10 ** (1.2 * place - 4.7 + rng.uniform(0, 0.3))
    Z = datasets.sparse_linear(rng, ROWS, FEATURES, correlation=1 - min(0.2, variance / 10), decimals=4).X
    weights = datasets.normal(rng, FEATURES) + 0.7 * plus_or_minus(rng)
    return RawTable(in_mixed_units(rng, Z), as_levels(rng, Z @ weights + variance**0.5 * datasets.normal(rng, ROWS)))


def fold_errors(X: Floats, y: Floats, lambdas: Floats, ridge: Objective, standardize: bool = True) -> Floats:
    """A row for each λ and a column for each fold. Each fit scales its objective by its own rows."""
    columns = []
    for fold in range(1, FOLDS + 1):
        kept = fold != FOLD_OF_ROW
        fits = solver.ridge_grid(X[kept], y[kept], ridge.factor_on(y[kept]) * lambdas, standardize=standardize)
        columns.append(fits.mse(X[~kept], y[~kept]))
    return np.column_stack(columns)


def draw(rng: Generator, plan: int, data: datasets.Dataset | None, convention: Convention) -> Variant:
    raw, ridge = own_table(rng, data, FEATURES) if data else simulated(rng, plan), convention.software_ridge
    (X, X_test), (y, y_test) = np.split(raw.X, [TRAINING_ROWS]), np.split(raw.y, [TRAINING_ROWS])
    for fold in range(1, FOLDS + 1):
        require_varying(np.column_stack([X, y])[fold != FOLD_OF_ROW])
    factor = ridge.factor_on(y)
    rungs = ladder(-6, 12, factor)
    on_ladder = fold_errors(X, y, rungs, ridge)
    grid = (grid_for_own_data if data else grid_around)(rng, on_ladder.mean(axis=1), plan)
    strengths, by_fold = rungs[grid], on_ladder[grid]
    lambdas, means = strengths.tolist(), by_fold.mean(axis=1)
    winner = int(means.argmin())
    refits = solver.ridge_grid(X, y, factor * strengths, standardize=True)
    on_test = refits.mse(X_test, y_test)
    if not data:
        require_beats_flat_line(means[winner], y, y)
        require_agreement(means[winner], on_test[winner])
    # Dividing by n − 1 in the SD is the same as multiplying λ by n/(n − 1).
    sample_sd = fold_errors(X, y, strengths * FITTED_ROWS / (FITTED_ROWS - 1), ridge).mean(axis=1)
    spreads = y.reshape(FOLDS, -1).var(axis=1)

    errors = Table(
        means,
        rows=[to_text(lam) for lam in lambdas],
        columns=["Cross-validation MSE"],
        corner=r"$\lambda$",
        rel_tol=TOLERANCE,
        marks=4,
        mistakes={
            "scaled_outside": fold_errors(solver.standardize(X), y, strengths, ridge, standardize=False).mean(axis=1),
            "as_plain": fold_errors(X, y, strengths, PLAIN).mean(axis=1) if ridge.changes_strength else None,
            "sample_sd": sample_sd if abs(sample_sd / means - 1).max() > TOLD_APART else None,
            "summed": FOLDS * means,
            "negated": -means,
            "r_squared": 1 - (by_fold / spreads).mean(axis=1) if spreads.min() > 1e-9 else None,
        },
        credit={"scaled_outside": 0.5, "sample_sd": 0.75, "summed": 0.5, "negated": 0.75},
    )
    best = Choice(carry.position_of_least(errors.answer), options=lambdas)
    kept = FOLD_OF_ROW != FOLDS
    last_fit = solver.ridge(X[kept], y[kept], ridge.factor_on(y[kept]) * lambdas[winner], standardize=True)
    test = Number(
        carry.pick(best.answer, on_test),
        rel_tol=TOLERANCE,
        marks=2,
        mistakes={
            "no_refit": last_fit.mse(X_test, y_test),
            "cv_error": means[winner],
            "r_squared": 1 - on_test[winner] / y_test.var() if np.ptp(y_test) else None,
        },
        credit={"no_refit": 0.5},
    )
    return Variant(
        values={"raw": raw, "L2": ridge},
        working={"lambdas": lambdas, "by_fold": by_fold, "means": means, "winner": winner, "mse": on_test[winner]}
        | {"in_folds": ridge_argument(convention, FITTED_ROWS), "refitted": ridge_argument(convention, TRAINING_ROWS)},
        parts={"errors": errors, "best": best, "test": test},
        plots={"curve": errors_plot(lambdas, {"cross-validation": means, "training": refits.mse(X, y)})},
        data={
            "split": ["train"] * len(y) + ["test"] * len(y_test),
            "fold": FOLD_OF_ROW.tolist() + [0] * len(y_test),
            **raw.columns(),
        },
        experiment=Experiment(
            "ridge", lambdas[winner], (X, y), (X_test, y_test), "test", names=raw.names, standardize=True, factor=factor
        ),
    )

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from regquiz import Choice, Experiment, Number, Table, Variant, carry, datasets, fairness, require, solver
from regquiz.authoring.datasets import Floats
from regquiz.authoring.plots import Axis, Plot
from regquiz.decimals import to_text

from .._shared.columns import require_varying
from .._shared.picks import one_of
from .._shared.plotting import lambda_axis, named_curves
from .._shared.raw_tables import ROWS, RawTable, in_mixed_units, own_table
from .._shared.screening import clear_winners

FEATURES, CANDIDATES, TRAINING_ROWS, FOLDS = 6, 4, 30, 5
FOLD = np.repeat(np.arange(1, FOLDS + 1), TRAINING_ROWS // FOLDS)
TARGETS = 40  # drawn at once, since few have the planned winner
TOLERANCE = 0.002  # tight enough to notice scaling that was learnt outside the folds
TOLD_APART = (fairness.MISTAKE_DISTANCE + 0.1) * TOLERANCE  # a nearer mistake is left unnamed, to save a redraw


class Plan(NamedTuple):
    lambdas: list[float]
    winner: int


def grid(rng: Generator, scale: int = 1) -> list[float]:
    tenths = scale * one_of(rng, [2, 3, 4, 5, 6, 8])
    return [tenths * 5**step / 10 for step in range(CANDIDATES)]


def plan(rng: Generator) -> Plan:
    return Plan(grid(rng), int(rng.integers(CANDIDATES)))


def screen(X: Floats, targets: Floats, lambdas: list[float]) -> Floats:
    """Cross-validation errors for many targets at once, a row for each. The key itself comes from the solver."""
    total = np.zeros((len(lambdas), targets.shape[1]))
    for fold in range(1, FOLDS + 1):
        kept = fold != FOLD
        Z, Y = (X - X[kept].mean(axis=0)) / X[kept].std(axis=0), targets - targets[kept].mean(axis=0)
        matrices = Z[kept].T @ Z[kept] + np.multiply.outer(lambdas, np.eye(FEATURES))
        total += ((Y[~kept] - Z[~kept] @ np.linalg.inv(matrices) @ Z[kept].T @ Y[kept]) ** 2).sum(axis=1)
    return total.T / TRAINING_ROWS


def simulated(rng: Generator, plan: Plan) -> RawTable:
    Z = datasets.sparse_linear(rng, ROWS, FEATURES, correlation=0.7).X
    X = in_mixed_units(rng, Z)
    # The best λ is about the noise variance over the variance of the true weights.
    targets = Z @ datasets.normal(rng, FEATURES, TARGETS)
    targets += plan.lambdas[plan.winner] ** 0.5 * datasets.normal(rng, ROWS, TARGETS)
    targets = datasets.rounded(rng.integers(50, 90) + rng.uniform(8, 15) * targets / targets.std(axis=0), 1)
    errors = screen(X[:TRAINING_ROWS], targets[:TRAINING_ROWS], plan.lambdas)
    suitable = np.flatnonzero(clear_winners(errors, margin=0.06) == plan.winner)
    require(len(suitable), "another λ wins")
    return RawTable(X, targets[:, suitable[0]])


def draw(rng: Generator, plan: Plan, data: datasets.Dataset | None) -> Variant:
    if data:
        # A real table's best λ cannot be steered, so the grid is redrawn until one value stands out.
        raw, lambdas = own_table(rng, data, FEATURES), grid(rng, scale=one_of(rng, [1, 10]))
    else:
        raw, lambdas = simulated(rng, plan), plan.lambdas
    (X, X_test), (y, y_test) = np.split(raw.X, [TRAINING_ROWS]), np.split(raw.y, [TRAINING_ROWS])
    for fold in range(1, FOLDS + 1):
        require_varying(X[fold != FOLD])
    # Dividing by n − 1 in the SD is the same as multiplying λ by n/(n − 1).
    fitted = TRAINING_ROWS - TRAINING_ROWS // FOLDS
    both_divisors = [*lambdas, *(lam * fitted / (fitted - 1) for lam in lambdas)]
    by_fold, with_sample_sd = np.split(solver.fold_errors(X, y, FOLD, both_divisors, standardize=True), 2)
    means = by_fold.mean(axis=1)
    winner = fairness.clear_winner(means)
    sample_sd = with_sample_sd.mean(axis=1)
    spreads = y.reshape(FOLDS, -1).var(axis=1)

    errors = Table(
        means,
        rows=[to_text(lam) for lam in lambdas],
        columns=["Cross-validation MSE"],
        corner=r"$\lambda$",
        rel_tol=TOLERANCE,
        marks=4,
        mistakes={
            "scaled_outside": solver.kfold_error(solver.standardize(X), y, FOLD, lambdas),
            "sample_sd": sample_sd if abs(sample_sd / means - 1).max() > TOLD_APART else None,
            "summed": FOLDS * means,
            "negated": -means,
            "r_squared": 1 - (by_fold / spreads).mean(axis=1) if spreads.min() > 1e-9 else None,
        },
        credit={"scaled_outside": 0.5, "sample_sd": 0.75, "summed": 0.5, "negated": 0.75},
    )
    best = Choice(carry.position_of_least(errors.answer), options=lambdas)
    refits = solver.ridge_grid(X, y, lambdas, standardize=True)
    on_test = refits.mse(X_test, y_test)
    last_fit = solver.ridge(X[FOLD != FOLDS], y[FOLD != FOLDS], lambdas[winner], standardize=True)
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
    curves = named_curves(lambdas, {"cross-validation": means, "training": refits.mse(X, y)}, markers=True)
    return Variant(
        values={"raw": raw},
        working={"lambdas": lambdas, "by_fold": by_fold, "means": means, "winner": winner, "mse": on_test[winner]},
        parts={"errors": errors, "best": best, "test": test},
        plots={"curve": Plot(curves, lambda_axis(lambdas), Axis("MSE"))},
        data={
            "split": ["train"] * len(y) + ["test"] * len(y_test),
            "fold": FOLD.tolist() + [0] * len(y_test),
            **raw.columns(),
        },
        experiment=Experiment(
            "ridge", lambdas[winner], (X, y), (X_test, y_test), "test", names=raw.names, standardize=True
        ),
    )

from fractions import Fraction

import numpy as np
from numpy.random import Generator

from regquiz import Choice, Table, Variant, carry, datasets, fairness, require
from regquiz.authoring.plots import Axis, Curve, Plot, Points
from regquiz.decimals import to_text

from .._shared.lambdas import decade_grid
from .._shared.picks import one_of
from .._shared.plotting import lambda_axis

CANDIDATES = 4


def plan(rng: Generator) -> int:
    return int(rng.integers(CANDIDATES))


def draw(rng: Generator, plan: int) -> Variant:
    lambdas, folds = decade_grid(rng, CANDIDATES, int(rng.integers(-2, 1))), int(rng.integers(4, 6))
    # In tenths. Some folds are harder than others for every λ, as in real data.
    level = rng.integers(40, 300) * (1 + rng.uniform(0.12, 0.2) * abs(np.arange(CANDIDATES) - plan))
    scatter = 0.12 * datasets.normal(rng, folds) + 0.1 * datasets.normal(rng, CANDIDATES, folds)
    tenths = np.rint(level[:, None] * np.exp(scatter)).astype(int)
    # A neighbour of the winner has one lucky fold.
    neighbour = one_of(rng, [at for at in (plan - 1, plan + 1) if 0 <= at < CANDIDATES])
    tenths[neighbour, tenths[neighbour].argmin()] = int(tenths[plan].min() * rng.uniform(0.88, 0.97))
    sums = [Fraction(int(row.sum()), 10) for row in tenths]
    require(fairness.clear_winner(sums) == plan, "another λ wins")
    lucky = int(tenths.min(axis=1).argmin())

    errors, averages = tenths / 10, [total / folds for total in sums]
    means = Table(
        averages,
        rows=[to_text(lam) for lam in lambdas],
        columns=["Cross-validation error"],
        corner=r"$\lambda$",
        marks=2,
        mistakes={
            "summed": sums,
            "one_fold_short": [total / (folds - 1) for total in sums],
            "wrong_axis": errors.mean(axis=0) if folds == CANDIDATES else None,
        },
        credit={"summed": 0.5},
    )
    best = Choice(carry.position_of_least(means.answer), options=lambdas, mistakes={"best_single_fold": lambdas[lucky]})
    plot = Plot(
        [
            Curve(lambdas, errors.mean(axis=1), "mean of the folds", markers=True),
            Points(np.repeat(lambdas, folds), errors.ravel(), "single folds"),
        ],
        lambda_axis(lambdas),
        Axis("Held-out MSE"),
    )
    return Variant(
        values={"lambdas": lambdas, "folds": folds, "errors": errors, "total": folds * int(rng.integers(10, 41))},
        working={"sums": sums, "averages": averages, "winner": plan, "lucky": lucky},
        parts={"means": means, "best": best},
        plots={"folds": plot},
    )

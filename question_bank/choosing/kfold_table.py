from fractions import Fraction

import numpy as np
from numpy.random import Generator

from regquiz import Choice, Table, Variant, carry, datasets, fairness, require
from regquiz.authoring.plots import Axis, Curve, Plot, Points
from regquiz.decimals import to_text

from .._shared.lambdas import CANDIDATES, ENDS_ABOVE, decade_grid, inner_place
from .._shared.picks import one_of
from .._shared.plotting import lambda_axis


def plan(rng: Generator) -> int:
    return inner_place(rng)


def draw(rng: Generator, plan: int) -> Variant:
    lambdas, folds = decade_grid(rng, CANDIDATES, int(rng.integers(-4, -1))), int(rng.integers(4, 6))
    # In tenths. Some folds are harder than others for every λ, as in real data.
    level = rng.integers(40, 300) * (1 + rng.uniform(0.28, 0.4) * abs(np.arange(CANDIDATES) - plan) ** 0.8)
    scatter = 0.12 * datasets.normal(rng, folds) + 0.08 * datasets.normal(rng, CANDIDATES, folds)
    tenths = np.rint(level[:, None] * np.exp(scatter)).astype(int)
    # A neighbour of the winner has one lucky fold.
    neighbour = one_of(rng, (plan - 1, plan + 1))
    tenths[neighbour, tenths[neighbour].argmin()] = int(tenths[plan].min() * rng.uniform(0.88, 0.97))
    sums = [Fraction(int(row.sum()), 10) for row in tenths]
    require(fairness.clear_winner(sums) == plan, "another λ wins")
    require(min(sums[0], sums[-1]) >= ENDS_ABOVE * sums[plan], "the error hardly rises at one end")
    lucky = int(tenths.min(axis=1).argmin())

    errors, averages = tenths / 10, [total / folds for total in sums]
    means = Table(
        averages,
        rows=[to_text(lam) for lam in lambdas],
        columns=["Cross-validation error"],
        corner=r"$\lambda$",
        abs_tol=0,
        marks=2,
        mistakes={
            "summed": sums,
            "one_fold_short": [total / (folds - 1) for total in sums],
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

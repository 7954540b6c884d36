from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from regquiz import Choice, Experiment, Number, Table, Variant, carry, datasets, fairness, require
from regquiz.decimals import to_text

from .._shared.columns import standardised
from .._shared.lambdas import decade_grid
from .._shared.polynomials import RidgePolynomials, curve_suiting, retrials
from .._shared.screening import clear_winners

DEGREE, ROWS, CANDIDATES = 10, 12, 5


class Plan(NamedTuple):
    lambdas: list[float]
    winner: int


def plan(rng: Generator) -> Plan:
    return Plan(decade_grid(rng, CANDIDATES, -4), int(rng.integers(CANDIDATES)))


def own_samples(rng: Generator, data: datasets.Dataset) -> tuple[datasets.Sample, datasets.Sample, str]:
    """One feature, rescaled to [-1, 1], with both ends in the training set so that nothing is extrapolated."""
    table = data.sample(rng, 2 * ROWS, 1)
    x = standardised(table.X, 6)[:, 0]
    x = datasets.rounded(2 * (x - x.min()) / np.ptp(x) - 1, 2)
    require(len(set(x.tolist())) >= ROWS, "the feature takes too few different values")
    order = np.argsort(x, kind="stable")
    order[-2:] = order[-2:][::-1].copy()
    y = datasets.rounded(table.y, max(0, 3 - int(np.log10(np.ptp(table.y) or 1))))
    train, held_out = order[::2], order[1::2]
    return datasets.Sample(x[train], y[train]), datasets.Sample(x[held_out], y[held_out]), table.features[0]


def draw(rng: Generator, plan: Plan, data: datasets.Dataset | None) -> Variant:
    lambdas, feature = plan.lambdas, ""
    if data:
        train, held_out, feature = own_samples(rng, data)
    else:
        curve = curve_suiting(rng, lambdas[plan.winner])
        train = curve.sample(rng, ROWS)
    fits = RidgePolynomials(train, DEGREE, lambdas)
    if not data:  # a real table has its own best λ, which cannot be steered
        trials = retrials(rng, curve, fits, ROWS)
        suiting = trials.y[clear_winners(trials.errors, margin=0.06) == plan.winner]
        require(len(suiting), "another λ wins")
        held_out = datasets.Sample(trials.x, suiting[0])

    def errors_of(models: RidgePolynomials) -> datasets.Floats:
        return np.column_stack([models.training_errors(), models.errors(held_out)])

    errors = errors_of(fits)
    winner = fairness.clear_winner(errors[:, 1])
    fit, norms = fits.grid[winner], fits.norms()

    table = Table(
        errors,
        rows=[to_text(lam) for lam in lambdas],
        columns=["Training MSE", "Validation MSE"],
        corner=r"$\lambda$",
        marks=5,
        mistakes={
            "intercept_penalised": errors_of(RidgePolynomials(train, DEGREE, lambdas, intercept="penalized")),
            "summed": ROWS * errors,
            "root": np.sqrt(errors),
        },
        credit={"summed": 0.5, "root": 0.5},
    )
    best = Choice(
        carry.position_of_least(table.answer[:, 1]),
        options=lambdas,
        mistakes={"least_training_error": lambdas[0] if winner else None},
    )
    norm = Number(
        carry.pick(best.answer, norms),
        mistakes={"squared": norms[winner] ** 2, "intercept_included": np.hypot(norms[winner], fit.intercept)},
    )
    return Variant(
        values={"train": train, "held_out": held_out, "lambdas": lambdas, "feature": feature, "data": data},
        working={"fit": fit, "mse": errors, "norms": norms, "winner": winner},
        parts={"errors": table, "best": best, "norm": norm},
        data={
            "split": ["train"] * ROWS + ["validation"] * ROWS,
            "x": np.r_[train.x, held_out.x],
            "y": np.r_[train.y, held_out.y],
        },
        experiment=Experiment("ridge", lambdas[winner], train, held_out, degree=DEGREE),
    )

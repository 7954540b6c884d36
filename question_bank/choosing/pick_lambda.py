from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from regquiz import Choice, Experiment, Number, Variant, carry, fairness, require
from regquiz.authoring.plots import Axis, Plot

from .._shared.lambdas import decade_grid
from .._shared.plotting import lambda_axis, named_curves
from .._shared.polynomials import RidgePolynomials, curve_suiting, retrials
from .._shared.rounding import each_significant
from .._shared.screening import clear_winners

DEGREE, CANDIDATES = 9, 6
TRAINING_ROWS, HELD_OUT_ROWS = 12, 10
MARGIN = 0.1


class Plan(NamedTuple):
    lambdas: list[float]
    winner: int
    order: list[int]


def plan(rng: Generator) -> Plan:
    # The smallest λ never wins, or choosing on training error would score. The options are shuffled instead.
    winner = int(rng.integers(1, CANDIDATES))
    return Plan(decade_grid(rng, CANDIDATES, -5), winner, rng.permutation(CANDIDATES).tolist())


def draw(rng: Generator, plan: Plan) -> Variant:
    lambdas, winner, order = plan
    curve = curve_suiting(rng, lambdas[winner])
    train = curve.sample(rng, TRAINING_ROWS)
    fits = RidgePolynomials(train, DEGREE, lambdas)

    trials = retrials(rng, curve, fits, HELD_OUT_ROWS)
    winners, errors = clear_winners(trials.errors, MARGIN), trials.errors
    validating, testing = np.flatnonzero(winners == winner), np.flatnonzero((winners > 0) & (winners != winner))
    require(len(validating) and len(testing), "no two sets have the planned winners")
    chosen, test_winner = validating[0], winners[testing[0]]
    columns = {"training": fits.training_errors(), "validation": errors[chosen], "test": errors[testing[0]]}
    columns = {name: each_significant(column, 3) for name, column in columns.items()}
    require(columns["training"][0] < columns["training"][1], "the two least training errors print alike")

    choice = Choice(
        lambdas[fairness.clear_winner(columns["validation"])],
        options=[lambdas[position] for position in order],
        marks=2,
        mistakes={"least_training_error": lambdas[0], "least_test_error": lambdas[test_winner]},
    )
    report = Number(
        carry.pick(choice.answer, columns["test"][order]),
        mistakes={"validation_error": columns["validation"][winner], "best_test_error": columns["test"][test_winner]},
    )
    curves = named_curves(lambdas, columns, markers=True)
    plot = Plot(curves, lambda_axis(lambdas), Axis("MSE (log scale)", log=True))
    held_out = trials.x, trials.y[chosen]
    return Variant(
        values={"lambdas": lambdas, **columns},
        working={"winner": winner},
        parts={"choice": choice, "report": report},
        plots={"errors": plot},
        experiment=Experiment("ridge", lambdas[winner], train, held_out, degree=DEGREE),
    )

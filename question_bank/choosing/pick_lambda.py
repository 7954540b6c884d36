from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from regquiz import Choice, Experiment, Number, Variant, carry, fairness, require, solver
from regquiz.authoring.plots import Axis, Curve, Plot

from .._shared.samples import curve_suiting, decade_grid, retrials, to_significant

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
    X = solver.polynomial_features(train.x, DEGREE)
    fits = solver.ridge_grid(X, train.y, lambdas)

    trials = retrials(rng, curve, train.x, fits, HELD_OUT_ROWS)
    winners, errors = trials.winners(MARGIN), trials.errors
    validating, testing = np.flatnonzero(winners == winner), np.flatnonzero((winners > 0) & (winners != winner))
    require(len(validating) and len(testing), "no two sets have the planned winners")
    chosen, test_winner = validating[0], winners[testing[0]]
    columns = {"training": fits.mse(X, train.y), "validation": errors[chosen], "test": errors[testing[0]]}
    columns = {name: to_significant(column, 3) for name, column in columns.items()}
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
    curves = [Curve(lambdas, column, name, markers=True) for name, column in columns.items()]
    plot = Plot(curves, Axis("λ (log scale)", ticks=lambdas, log=True), Axis("MSE (log scale)", log=True))
    held_out = trials.x, trials.y[chosen]
    return Variant(
        values={"lambdas": lambdas, **columns},
        working={"winner": winner},
        parts={"choice": choice, "report": report},
        plots={"errors": plot},
        experiment=Experiment("ridge", lambdas[winner], train, held_out, degree=DEGREE),
    )

from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from regquiz import Choice, Matching, Number, Variant, datasets, require
from regquiz.authoring.conventions import Convention
from regquiz.authoring.plots import Axis, Curve, Guide, Plot, Points

from .._shared.picks import coin, one_of
from .._shared.plotting import NEUTRAL
from .._shared.polynomials import RidgePolynomials
from .._shared.rounding import significant

DEGREE, ROWS = 9, 11
REMEDIES = 12  # in the pool, each with a model of its own
DIAGNOSES = {"over": "It overfits.", "under": "It underfits.", "neither": "It does neither."}
OPPOSITE = {"over": "under", "under": "over"}


class Plan(NamedTuple):
    ranks: list[int]  # of each plot's λ
    diagnosis: str


class PoorFit(NamedTuple):
    overfits: bool
    training: Fraction
    validation: Fraction


def plan(rng: Generator) -> Plan:
    return Plan(rng.permutation(3).tolist(), one_of(rng, list(DIAGNOSES)))


def fitted_curves(
    rng: Generator, lambdas: datasets.Floats, ranks: list[int]
) -> tuple[dict[str, Plot], datasets.Floats]:
    """A plot for each λ, on shared axes, and the training MSEs."""
    truth = datasets.smooth_curve(rng, noise=4, amplitude=10)
    x = datasets.rounded(np.linspace(-1, 1, ROWS), 1)
    y = datasets.rounded(50 + truth(x) + truth.noise * datasets.normal(rng, ROWS), 1)
    fits, grid = RidgePolynomials(datasets.Sample(x, y), DEGREE, lambdas), np.linspace(-1, 1, 121)
    errors, heights = fits.training_errors(), fits.predict(grid)
    require(errors[1] > max(4 * errors[0], 6) and errors[2] > 3 * errors[1], "two curves look alike")
    travel = np.abs(np.diff(heights)).sum(axis=1)
    require(travel[0] > 1.6 * travel[1], "the least penalised curve hardly wiggles")
    require(np.ptp(heights) < 2 * np.ptp(y), "the wildest curve dwarfs the data")
    limits = (min(heights.min(), y.min()) - 3, max(heights.max(), y.max()) + 3)
    plots = {
        f"fit{number}": Plot(
            [Curve(grid, heights[rank], style=0), Points(x, y, style=NEUTRAL)],
            Axis("x"),
            Axis("y", limits=limits),
            shape="small",
            title=f"Fit {number}",
        )
        for number, rank in enumerate(ranks, 1)
    }
    return plots, errors


def learning_curves(rng: Generator, diagnosis: str, floor: int) -> tuple[Plot, float, float]:
    """The plot, and the last training and validation errors. The curves close on bias² + noise as rows are added."""
    share = np.linspace(0.2, 1, 9)
    level = floor * (rng.uniform(2.5, 4) if diagnosis == "under" else 1.02)
    flexibility = rng.uniform(1.2, 1.6) if diagnosis == "over" else rng.uniform(0.05, 0.08)
    spread = 1 + flexibility / share**0.8
    wobble = 1 + 0.01 * datasets.normal(rng, 2, len(share))
    training, validation = level / spread * wobble[0], level * spread * wobble[1]
    rows = share * one_of(rng, [100, 200, 500, 1000])
    layers = (
        Curve(rows, training, "training", markers=True),
        Curve(rows, validation, "validation", markers=True),
        Guide(rows[[0, -1]], [floor, floor], "noise variance"),
    )
    top = max(1.1 * validation.max(), floor * rng.uniform(2, 4))
    return Plot(layers, Axis("training rows"), Axis("MSE", limits=(0, top))), training[-1], validation[-1]


def poor_fit(rng: Generator, noise: int) -> PoorFit:
    """The errors of a model that plainly overfits or plainly underfits."""
    overfits, validation = coin(rng), noise * rng.uniform(2.5, 4.5)
    training = noise * rng.uniform(0.2, 0.5) if overfits else validation * rng.uniform(0.92, 0.97)
    return PoorFit(overfits, Fraction(round(10 * training), 10), Fraction(round(10 * validation), 10))


def draw(rng: Generator, plan: Plan, convention: Convention) -> Variant:
    factor = float(convention.ridge.factor(ROWS))
    lambdas = [
        significant(one_of(rng, each) / factor, 1)
        for each in ([1e-6, 2e-6, 5e-6], [0.02, 0.05, 0.1], [50.0, 100.0, 200.0])
    ]
    plots, errors = fitted_curves(rng, factor * np.array(lambdas), plan.ranks)
    floor = int(rng.integers(8, 40))
    plots["learning"], last_training, last_validation = learning_curves(rng, plan.diagnosis, floor)

    noise = int(rng.integers(4, 25))
    (_, training, validation), *cases = (poor_fit(rng, noise) for _ in range(1 + REMEDIES))

    curves = Matching(
        {f"Fit {number}": lambdas[rank] for number, rank in enumerate(plan.ranks, 1)},
        options=lambdas,
        marks=3,
        mistakes={"reversed": {f"Fit {number}": lambdas[2 - rank] for number, rank in enumerate(plan.ranks, 1)}},
    )
    diagnosis = Choice(
        plan.diagnosis,
        options=DIAGNOSES,  # "neither" must come last; the plan spreads the answer evenly
        mistakes={
            "swapped": OPPOSITE.get(plan.diagnosis),
            "close_so_underfit": "under" if plan.diagnosis == "neither" else None,
            "close_so_fine": "neither" if plan.diagnosis == "under" else None,
        },
    )
    room = Number(validation - noise, abs_tol=0, mistakes={"gap": validation - training, "to_zero": validation})
    return Variant(
        values={"floor": floor, "noise": noise, "training": training, "validation": validation},
        working={
            "lambdas": lambdas,
            "fit_of": [plan.ranks.index(rank) + 1 for rank in range(3)],
            "errors": errors,
            "state": plan.diagnosis,
            "last": [last_training, last_validation],
            "cases": cases,
        },
        parts={"curves": curves, "diagnosis": diagnosis, "room": room},
        plots=plots,
    )

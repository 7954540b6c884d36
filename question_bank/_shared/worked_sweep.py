"""A polynomial that overfits, with the ridge fits that tame it, for notes and questions that discuss one."""

import math
from typing import NamedTuple

from numpy.random import Generator

from regquiz import datasets, fairness, require
from regquiz.authoring.conventions import PLAIN, Objective

from .polynomials import RidgePolynomials
from .rounding import significant

DEGREE, ROWS, VALIDATION_ROWS = 10, 12, 200
LAMBDAS = [0, 0.0001, 0.01, 1, 100]


class Sweep(NamedTuple):
    train: datasets.Sample
    validation: datasets.Sample
    fits: RidgePolynomials
    training_errors: datasets.Floats
    validation_errors: datasets.Floats
    norms: datasets.Floats
    best: int
    lambdas: list[float]

    @property
    def values(self) -> dict[str, object]:
        return {"degree": DEGREE, "rows": ROWS, **self._asdict()}


def draw_sweep(rng: Generator, objective: Objective = PLAIN) -> Sweep:
    """The first λ clearly overfits, the last clearly underfits, and the best is clear."""
    curve = datasets.smooth_curve(rng, noise=3, amplitude=10)
    curve.coefficients[0] += 50  # the quantities in the stories are positive
    train = curve.sample(rng, ROWS, y_decimals=1)
    validation = curve.sample(rng, VALIDATION_ROWS, x_decimals=3, y_decimals=1, inside=train.x)
    shift = 10 ** round(math.log10(objective.factor(ROWS)))
    lambdas = [significant(lam / shift, 1) for lam in LAMBDAS]
    fits = RidgePolynomials(train, DEGREE, lambdas, objective=objective)
    training_errors, errors, norms = fits.training_errors(), fits.errors(validation), fits.norms()
    best = fairness.clear_winner(errors)
    require(3 * errors[best] < errors[0] < 30 * errors[best], "no overfitting, or too much to plot")
    require(errors[-1] > 2 * errors[best] and training_errors[-1] > 2 * errors[best], "no clear underfitting")
    require(training_errors[0] > 0.05 and training_errors[best] < errors[best], "an untypical training error")
    require(norms[0] > 10 * norms[best], "the unpenalised weights are not wild")
    return Sweep(train, validation, fits, training_errors, errors, norms, best, lambdas)

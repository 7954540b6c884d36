import numpy as np
from numpy.random import Generator

from regquiz import Variant, require
from regquiz.authoring.conventions import Convention
from regquiz.authoring.plots import Axis, Plot

from .._shared.plotting import lambda_axis, named_curves
from .._shared.polynomials import RidgePolynomials
from .._shared.worked_sweep import DEGREE, draw_sweep


def draw(rng: Generator, convention: Convention) -> Variant:
    sweep = draw_sweep(rng, convention.ridge)
    lambdas = np.geomspace(sweep.lambdas[1] / 10_000, sweep.lambdas[-1], 61)
    fits = RidgePolynomials(sweep.train, DEGREE, lambdas, objective=convention.ridge)
    errors = fits.errors(sweep.validation)
    curves = named_curves(lambdas, {"training": fits.training_errors(), "validation": errors})
    require(lambdas[errors.argmin()] >= sweep.lambdas[1], "the least error is in a stray dip")
    return Variant(sweep.values, plots={"errors": Plot(curves, lambda_axis(), Axis("MSE"))})

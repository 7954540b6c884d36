import numpy as np
from numpy.random import Generator

from regquiz import Variant, require
from regquiz.authoring.plots import Axis, Plot

from .._shared.plotting import lambda_axis, named_curves
from .._shared.polynomials import RidgePolynomials
from .._shared.worked_sweep import DEGREE, LAMBDAS, draw_sweep


def draw(rng: Generator) -> Variant:
    sweep = draw_sweep(rng)
    lambdas = np.geomspace(1e-8, LAMBDAS[-1], 61)
    fits = RidgePolynomials(sweep.train, DEGREE, lambdas)
    errors = fits.errors(sweep.validation)
    curves = named_curves(lambdas, {"training": fits.training_errors(), "validation": errors})
    require(lambdas[errors.argmin()] >= LAMBDAS[1], "the least error is in a stray dip")
    return Variant(sweep.values, plots={"errors": Plot(curves, lambda_axis(), Axis("MSE"))})

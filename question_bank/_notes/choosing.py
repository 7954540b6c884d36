import numpy as np
from numpy.random import Generator

from regquiz import Variant, require, solver
from regquiz.authoring.plots import Axis, Curve, Plot

from .._shared.worked_sweep import DEGREE, LAMBDAS, draw_sweep


def draw(rng: Generator) -> Variant:
    sweep = draw_sweep(rng)
    lambdas = np.geomspace(1e-8, LAMBDAS[-1], 61)
    fits = solver.ridge_grid(solver.polynomial_features(sweep.train.x, DEGREE), sweep.train.y, lambdas)
    curves = [
        Curve(lambdas, fits.mse(solver.polynomial_features(x, DEGREE), y), name)
        for name, (x, y) in (("training", sweep.train), ("validation", sweep.validation))
    ]
    require(lambdas[np.argmin(curves[1].y)] >= LAMBDAS[1], "the least error is in a stray dip")
    return Variant(sweep.values, plots={"errors": Plot(curves, Axis("λ (log scale)", log=True), Axis("MSE"))})

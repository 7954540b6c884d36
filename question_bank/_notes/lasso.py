import numpy as np
from numpy.random import Generator

from regquiz import Variant, datasets, solver
from regquiz.authoring.conventions import Convention
from regquiz.authoring.plots import Axis, Curve, Plot

from .._shared.budget_pictures import budget_plots
from .._shared.plotting import lambda_axis


def draw(rng: Generator, convention: Convention) -> Variant:
    X, y, _ = datasets.sparse_linear(rng, rows=30, features=5, nonzero=3, correlation=0.3, noise=2)
    lambdas = np.geomspace(1, 1000, 80)
    plots = budget_plots()
    for name, fits in (("ridge", solver.ridge_grid(X, y, lambdas)), ("lasso", solver.lasso_grid(X, y, lambdas))):
        objective = convention.ridge if name == "ridge" else convention.lasso
        curves = [Curve(lambdas / float(objective.factor(len(y))), weights) for weights in fits.coefs.T]
        plots[name] = Plot(curves, lambda_axis(), Axis("weight"), "small", name.capitalize())
    return Variant(plots=plots)

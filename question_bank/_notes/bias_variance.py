import numpy as np
from numpy.random import Generator

from regquiz import Variant
from regquiz.authoring.conventions import Convention
from regquiz.authoring.plots import Axis, Plot

from .._shared.plotting import named_curves

ROWS = 10


def draw(rng: Generator, convention: Convention) -> Variant:
    sxx, noise = int(rng.integers(8, 13)), int(rng.integers(3, 7))
    lambdas = np.linspace(0, 20, 81)
    squared_bias, variance = (lambdas / (sxx + lambdas)) ** 2, noise * sxx / (sxx + lambdas) ** 2
    errors = {"mean squared error": squared_bias + variance, "bias²": squared_bias, "variance": variance}
    plot = Plot(
        named_curves(lambdas / float(convention.ridge.factor(ROWS)), errors), Axis("λ"), Axis("error of the slope")
    )
    return Variant({"rows": ROWS, "sxx": sxx, "noise": noise}, plots={"trade_off": plot})

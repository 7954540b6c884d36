import numpy as np
from numpy.random import Generator

from regquiz import Variant
from regquiz.authoring.conventions import Convention
from regquiz.authoring.plots import Axis, Curve, Plot, Points

from .._shared.plotting import NEUTRAL
from .._shared.worked_sweep import draw_sweep


def draw(rng: Generator, convention: Convention) -> Variant:
    sweep = draw_sweep(rng, convention.ridge)
    x, y = sweep.train
    grid = np.linspace(x[0], x[-1], 200)
    fitted = sweep.fits.predict(grid)
    curves = [
        Curve(grid, fitted[at], f"λ = {sweep.lambdas[at]:g}", style) for at, style in ((0, 1), (sweep.best, 0), (-1, 2))
    ]
    heights = Axis("y", limits=(y.min() - 10, y.max() + 10))
    return Variant(sweep.values, plots={"fits": Plot([*curves, Points(x, y, "data", NEUTRAL)], Axis("x"), heights)})

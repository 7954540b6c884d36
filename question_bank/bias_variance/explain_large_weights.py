import numpy as np
from numpy.random import Generator

from regquiz import Variant, require

from .._shared.worked_sweep import draw_sweep


def draw(rng: Generator) -> Variant:
    sweep = draw_sweep(rng)
    largest, span = sorted(sweep.fits.grid[0].coef, key=abs, reverse=True)[:3], np.ptp(sweep.train.y)
    require(min(largest) < 0 < max(largest) and abs(largest[0]) > 30 * span, "the cancelling is not plain to see")
    require(sweep.training_errors[0] < 1.5, "the curve is not close to the points")
    return Variant({**sweep.values, "largest": largest, "span": span})

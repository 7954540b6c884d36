from numpy.random import Generator

from regquiz import Variant, require

from .._shared.cases import word
from .._shared.picks import in_random_order, one_of
from .._shared.worked_sweep import draw_sweep


def draw(rng: Generator) -> Variant:
    sweep = draw_sweep(rng)
    # Each move joins the best fit to one extreme, so that one explanation covers the whole of it.
    extreme = one_of(rng, (0, len(sweep.norms) - 1))
    start, end = in_random_order(rng, [extreme, sweep.best])
    for column in (sweep.norms, sweep.training_errors):
        require(abs(column[start] - column[end]) > 0.05, "a change is too small to see in the table")
    claim = word(rng, "training degree estimate between bounded")
    return Variant({**sweep.values, "start": start, "end": end, "claim": claim})

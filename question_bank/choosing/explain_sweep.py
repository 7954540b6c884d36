from numpy.random import Generator

from regquiz import Variant

from .._shared.worked_sweep import draw_sweep


def draw(rng: Generator) -> Variant:
    return Variant(draw_sweep(rng).values)

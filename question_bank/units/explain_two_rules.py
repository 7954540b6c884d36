from numpy.random import Generator

from regquiz import Variant


def draw(rng: Generator) -> Variant:
    return Variant({"method": ("ridge", "lasso")[rng.integers(2)]})

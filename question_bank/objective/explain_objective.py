from numpy.random import Generator

from regquiz import Variant


def draw(rng: Generator) -> Variant:
    return Variant({"features": int(rng.integers(5, 31)), "method": ("ridge", "lasso")[rng.integers(2)]})

from numpy.random import Generator

from regquiz import Variant

from .._shared.picks import one_of


def draw(rng: Generator) -> Variant:
    return Variant({"features": int(rng.integers(5, 31)), "method": one_of(rng, ("ridge", "lasso"))})

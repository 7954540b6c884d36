from numpy.random import Generator

from regquiz import Variant


def draw(rng: Generator) -> Variant:
    return Variant({"features": 5 * int(rng.integers(5, 19)), "sparse": rng.random() < 0.5})

from fractions import Fraction

import numpy as np

from regquiz import Experiment, Number, Variant


def draw(rng):
    """The slope is 31/17 whatever the seed, so that tests can work it out for themselves."""
    slope = Number(Fraction(31, 17), marks=2, mistakes={"no_penalty": Fraction(31, 14), "subtracted": Fraction(31, 11)})
    train = (np.array([1.0, 2, 3]), np.array([2.0, 4, 7]))
    return Variant(
        values={"lam": 3},
        parts={"slope": slope, "prediction": Number(slope.answer * 100, marks=2)},
        experiment=Experiment("ridge", 3, train, intercept="none"),
    )

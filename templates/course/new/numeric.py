from fractions import Fraction

from numpy.random import Generator

from regquiz import Number, Variant, require


def draw(rng: Generator) -> Variant:
    sxx, sxy, lam = (int(rng.integers(10, 90)) for _ in range(3))
    new_x = int(rng.integers(2, 10))
    require(sxy != sxx + lam, "a slope of 1 could be guessed")

    slope = Number(Fraction(sxy, sxx + lam), marks=2, mistakes={"no_penalty": Fraction(sxy, sxx)})
    prediction = Number(slope.answer * new_x)  # follows through from the student's own slope
    return Variant(
        values={"sxx": sxx, "sxy": sxy, "lam": lam, "new_x": new_x},
        parts={"slope": slope, "prediction": prediction},
    )

from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from math import isqrt

import numpy as np
from numpy.random import Generator

from regquiz import Number, Variant, Vector, require, solver

from .._shared.picks import one_of


@cache
def _spreads(n: int, divisor: int) -> dict[int, list[tuple[int, ...]]]:
    """Lists of whole deviations from the mean, by their SD, where that is whole too."""
    found: dict[int, list[tuple[int, ...]]] = {}
    for most in combinations_with_replacement(range(-11, 12), n - 1):
        deviations = (*most, -sum(most))
        if most[-1] <= deviations[-1] <= 11 and len(set(deviations)) >= n - 1:
            squares = sum(each * each for each in deviations)
            sd = isqrt(squares // divisor)
            if sd > 1 and sd * sd * divisor == squares:
                found.setdefault(sd, []).append(deviations)
    return found


def draw(rng: Generator, setting: Mapping[str, str | int]) -> Variant:
    n, ddof = int(rng.integers(4, 7)), int(rng.integers(2))
    spreads, step = _spreads(n, n - ddof), int(setting["step"])
    spread = one_of(rng, sorted(spreads))
    deviations = step * rng.permutation(one_of(rng, spreads[spread]))
    mu, s = int(setting["centre"]) + step * int(rng.integers(-6, 7)), step * spread
    new = mu + step * rng.choice([at for at in range(-12, 13) if at], 3, replace=False)
    b0 = int(setting["level"]) + int(rng.integers(-9, 10))
    b1 = Fraction(int(rng.integers(12, 96)) * int(setting["sign"]), 10)
    w1 = b1 / s
    require(abs(b0 - w1 * mu) > abs(w1 * mu) / 5, "the intercept is a small difference of large numbers")

    squares, other_divisor = int(deviations @ deviations), n if ddof else n - 1
    mean = Number(mu, abs_tol=0)
    sd = Number(
        s,
        abs_tol=0,
        mistakes={"variance": s * s, "other_divisor": (squares / other_divisor) ** 0.5, "no_divisor": squares**0.5},
    )
    scores = Vector(
        [(value - mean.answer) / sd.answer for value in new.tolist()],
        marks=2,
        mistakes={
            "test_statistics": solver.standardize(new[:, None], ddof=ddof)[:, 0],
            "variance": (new - mu) / s**2,
            "not_centred": new / s,
        },
    )
    slope = Number(b1 / sd.answer, mistakes={"multiplied": b1 * s, "unchanged": b1})
    intercept = Number(
        b0 - slope.answer * mean.answer,
        marks=2,
        mistakes={"not_adjusted": b0, "added": b0 + w1 * mu, "scaled_weight": b0 - b1 * mu},
        credit={"added": 0.5},
    )
    return Variant(
        values={"x": mu + deviations, "n": n, "ddof": ddof, "new": new, "b0": b0, "b1": b1},
        working={"mu": mu, "s": s, "deviations": deviations, "squares": squares, "w1": w1, "z": np.divide(new - mu, s)},
        parts={"mean": mean, "sd": sd, "scores": scores, "slope": slope, "intercept": intercept},
    )

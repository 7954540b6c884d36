from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from regquiz import Code, Variant, datasets, require, solver
from regquiz.authoring.datasets import Floats

from .._shared.picks import one_of
from .._shared.programs import offset_data, told_apart

ROWS, FEATURES = 20, 3


class Factors(NamedTuple):
    """The factors of the objective in LaTeX, and those of its gradient as numbers."""

    on_error: str
    on_penalty: str
    slope_of_error: int  # over n
    slope_of_penalty: int  # times λ


SCALINGS = (
    Factors(r"\frac{1}{n}", r"\lambda", 2, 2),
    Factors(r"\frac{1}{2n}", r"\frac{\lambda}{2}", 1, 1),
    Factors(r"\frac{1}{2n}", r"\lambda", 1, 2),
    Factors(r"\frac{1}{n}", r"\frac{\lambda}{2}", 2, 1),
)
OTHER_SLOPE = {1: 2, 2: 1}  # what a student gets who loses a factor of 2, or adds one


def draw(rng: Generator) -> Variant:
    X, y = offset_data(rng, ROWS, FEATURES)
    scaling, lam = one_of(rng, SCALINGS), int(rng.integers(2, 10)) / 10
    rate, steps = int(rng.integers(2, 6)) / 100, int(rng.integers(15, 41))
    w = datasets.rounded(rng.uniform(0.5, 2, FEATURES + 1) * rng.choice([-1, 1], FEATURES + 1), 1)
    A, slopes = np.c_[np.ones(ROWS), X], np.r_[0, np.ones(FEATURES)]
    error, decay = scaling.slope_of_error / ROWS, scaling.slope_of_penalty * lam
    require(rate * (error * np.linalg.norm(A, 2) ** 2 + 2 * lam) < 1, "the steps overshoot")

    def gradient_of(on_error: float, on_weights: Floats) -> Callable[[Floats], Floats]:
        return lambda at: on_error * A.T @ (A @ at - y) + on_weights * at

    def descended(gradient: Callable[[Floats], Floats], count: int = steps) -> Floats:
        at = w
        for _ in range(count):
            at = at - rate * gradient(at)
        return at

    right = gradient_of(error, decay * slopes)
    wrong = {
        "intercept_decayed": gradient_of(error, decay * np.ones_like(w)),
        "no_penalty": gradient_of(error, 0 * slopes),
        "penalty_factor": gradient_of(error, OTHER_SLOPE[scaling.slope_of_penalty] * lam * slopes),
        "error_factor": gradient_of(OTHER_SLOPE[scaling.slope_of_error] / ROWS, decay * slopes),
    }
    slips = {name: each(w) for name, each in wrong.items()}
    slips |= {"summed": gradient_of(error * ROWS, decay * slopes)(w), "sign": -right(w)}
    given = {"X": X, "y": y, "lam": lam}
    gradient = Code(right(w), "gradient", {"w": w, **given}, marks=3, mistakes=told_apart(right(w), slips))

    end = descended(right)
    slips = {name: descended(each) for name, each in wrong.items()}
    slips |= {"one_step_short": descended(right, steps - 1), "stale_gradient": w - steps * rate * right(w)}
    descend = Code(
        end,
        "descend",
        {"w": w, **given, "rate": rate, "steps": steps},
        marks=2,
        mistakes=told_apart(end, slips),
        credit=dict.fromkeys([*wrong, "one_step_short"], 0.5),
    )

    def minimum(strength: float, intercept: solver.Intercept = "free") -> Floats:
        fit = solver.ridge(X, y, strength, intercept=intercept)
        return np.append(fit.intercept, fit.coef)

    best = minimum(decay / error)
    slips = {"plain_ridge": minimum(lam), "intercept_penalised": minimum(decay / error, "penalized")}
    limit = Code(best, "limit", given, marks=2, mistakes=told_apart(best, slips))
    return Variant(
        values={"scaling": scaling, "lam": lam, "rate": rate, "steps": steps},
        working={"distance": float(np.linalg.norm(end - best))},
        parts={"gradient": gradient, "descend": descend, "limit": limit},
    )

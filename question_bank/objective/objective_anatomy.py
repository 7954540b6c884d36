from functools import cache

import sympy
from numpy.random import Generator

from regquiz import Formula, Variant
from regquiz.authoring.conventions import DEFAULT, Convention, Objective

from .._shared.picks import coin, one_of
from .._shared.strengths import symbolic_divisor

LETTERS = {"w": "w", "beta": r"\beta", "theta": r"\theta"}


@cache
def objectives(letter: str, lasso: bool, objective: Objective) -> dict[str, object]:
    rss, lam, intercept, *slopes = sympy.symbols(f"R lam {letter}0:3", real=True)
    rss, lam = rss / symbolic_divisor(objective.error), lam / symbolic_divisor(objective.penalty)
    charge, other = (sympy.Abs, lambda w: w**2) if lasso else (lambda w: w**2, sympy.Abs)
    penalty = sum(map(charge, slopes))
    return {
        "key": rss + lam * penalty,
        "subtracted": rss - lam * penalty,
        "on_error": lam * rss + penalty,
        "intercept_charged": rss + lam * (charge(intercept) + penalty),
        "other_penalty": rss + lam * sum(map(other, slopes)),
        "summed_first": rss + lam * charge(sum(slopes)),
    }


def draw(rng: Generator, convention: Convention) -> Variant:
    letter, lasso = one_of(rng, list(LETTERS)), coin(rng)
    if convention != DEFAULT:
        letter = "w"  # which becomes the course's own
    picked, other = (convention.lasso, convention.ridge) if lasso else (convention.ridge, convention.lasso)
    rows = ["n"] if other.uses_rows else []
    # The student picks one method's objective and writes the other's, so the options are no crib.
    mistakes = dict(objectives(letter, not lasso, other))
    written = Formula(
        mistakes.pop("key"),
        symbols=["R", "lam", *(f"{letter}{j}" for j in range(3)), *rows],
        positive=["R", "lam", *rows],
        marks=2,
        mistakes=mistakes,
        credit={"intercept_charged": 0.5},
    )
    w = LETTERS[letter]
    absolute, squared = f"|{w}_j|", f"{w}_j^2"
    return Variant(
        values={"w": w, "lasso": lasso, "large": coin(rng), "L": picked, "written": other},
        working={
            "charge": absolute if lasso else squared,
            "other": squared if lasso else absolute,
            "error": r"\sum_i (y_i - \hat y_i)^2",
        },
        parts={"write": written},
    )

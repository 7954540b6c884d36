from fractions import Fraction

import numpy as np
from numpy.random import Generator

from regquiz import Number, Table, Variant, datasets, require

from .._shared.picks import one_of


def plan(rng: Generator) -> str:
    """What stands before the sum of squared weights: λ, λ/2 or λ/(2n)."""
    return one_of(rng, ("plain", "half", "per_row"))


def draw(rng: Generator, plan: str) -> Variant:
    rate, rows = Fraction(one_of(rng, [5, 10, 20, 30, 40]), 100), one_of(rng, [10, 20, 50])
    slope = Fraction(int(rng.integers(2, 20)), 10)  # the penalty's gradient is slope × w
    require(0.04 <= rate * slope <= 0.35 and slope != 1, "the decay is too slight, or too severe")
    lam = {"plain": slope / 2, "half": slope, "per_row": slope * rows}[plan]
    require(lam != 1, "λ could be left out")
    kept, steps = 1 - rate * slope, int(rng.integers(4, 11))
    w = datasets.small_integers(rng, 3, 3, 12, distinct=True) * rng.choice([-1, 1], 3)
    weights = np.array([Fraction(each, 2) for each in w.tolist()])
    g = datasets.small_integers(rng, 3, -15, 15, distinct=True, zero=False)
    gradient = np.array([Fraction(each, 5) for each in g.tolist()])

    factor = Number(
        kept,
        abs_tol=0,
        marks=2,
        mistakes={
            "lost_two": 1 - rate * slope / 2 if plan == "plain" else None,
            "extra_two": 1 - 2 * rate * slope if plan != "plain" else None,
            "half_kept": 1 - rate * slope / 2 if plan != "plain" else None,
            "lost_rows": 1 - rate * lam if plan == "per_row" else None,
            "sign": 2 - kept,
            "removed": 1 - kept,
        },
        credit=dict.fromkeys(["lost_two", "extra_two", "half_kept", "lost_rows", "removed"], 0.5),
    )
    decayed = weights * [1, kept, kept]
    after = decayed - rate * gradient
    step = Table(
        weights * np.array([1, factor.answer, factor.answer]) - rate * gradient,
        rows=["$w_0$", "$w_1$", "$w_2$"],
        columns=["After the step"],
        abs_tol=0,
        marks=3,
        mistakes={
            "intercept_decayed": kept * weights - rate * gradient,
            "uphill": decayed + rate * gradient,
            "no_decay": weights - rate * gradient,
        },
    )
    share = Number(factor.answer**steps, mistakes={"linear": 1 - steps * (1 - kept), "one_short": kept ** (steps - 1)})
    require(kept**steps > 0.02, "almost nothing is left")
    return Variant(
        values={"form": plan, "rate": rate, "rows": rows, "lam": lam, "w": weights, "g": gradient, "steps": steps},
        working={"kept": kept, "after": after},
        parts={"factor": factor, "step": step, "share": share},
    )

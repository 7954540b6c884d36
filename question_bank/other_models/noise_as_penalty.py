from fractions import Fraction
from functools import cache
from typing import NamedTuple

from numpy.random import Generator

from regquiz import Formula, Number, Variant, require

from .._shared.picks import one_of

SYMBOL = {"gaussian": "sigma", "uniform": "a", "dropout": "p"}


class Plan(NamedTuple):
    kind: str
    summed: bool


def plan(rng: Generator) -> Plan:
    return Plan(one_of(rng, list(SYMBOL)), int(rng.integers(3)) > 0)


@cache
def formulas(plan: Plan) -> dict[str, tuple[object, dict[str, object]]]:
    """The key and the mistakes for one row's extra error, and for λ."""
    import sympy

    sigma, a, p, n, t, w0, w1, w2, z1, z2 = sympy.symbols("sigma a p n t w0 w1 w2 z1 z2")
    # The variance of the change in a feature of size 1, and the usual slip in finding it.
    if plan.kind == "dropout":
        mean_square = p + (1 - p) * (1 / (1 - p) - 1) ** 2
        # Written over 1 - p, which sympy would otherwise print as -(p - 1).
        variance, slip = sympy.cancel(mean_square * (1 - p)) / (1 - p), p * (1 - p)
        squares = w1**2 * z1**2 + w2**2 * z2**2
    else:
        uniform = sympy.Poly(t**2, t).integrate().as_expr().subs(t, a) / a
        variance, slip = (sigma**2, sigma) if plan.kind == "gaussian" else (uniform, a**2)
        squares = w1**2 + w2**2
    rows, other = (n, 1) if plan.summed else (1, n)
    return {
        "extra": (variance * squares, {"variance": slip * squares, "intercept": variance * (w0**2 + squares)}),
        "lam": (rows * variance, {"variance": rows * slip, "rows": other * variance}),
    }


def variances(kind: str, level: Fraction) -> tuple[Fraction, Fraction]:
    """As in `formulas`, for a given level of noise."""
    if kind == "dropout":
        return level / (1 - level), level * (1 - level)
    return (level**2, level) if kind == "gaussian" else (level**2 / 3, level**2)


def draw(rng: Generator, plan: Plan) -> Variant:
    n, level = 10 * int(rng.integers(3, 26)), Fraction(int(rng.integers(4, 15)), 20)
    require(level != Fraction(1, 2), "keeping and dropping are equally likely")
    level *= 2 if plan.kind == "uniform" else 1
    variance, slip = variances(plan.kind, level)
    require(variance > 0.05, "the shrinkage is too slight to see")
    rows, other = (n, 1) if plan.summed else (1, n)

    symbol, derived = SYMBOL[plan.kind], formulas(plan)
    unit, positive = ([symbol], []) if plan.kind == "dropout" else ([], [symbol])
    extra = Formula(
        derived["extra"][0],
        symbols=["w0", "w1", "w2", "z1", "z2", symbol],
        positive=positive,
        unit=unit,
        marks=2,
        mistakes=derived["extra"][1],
        credit={"variance": 0.5, "intercept": 0.5},
    )
    formula = Formula(
        derived["lam"][0],
        symbols=["n", symbol],
        positive=["n", *positive],
        unit=unit,
        marks=2,
        mistakes=derived["lam"][1],
        credit={"variance": 0.5, "rows": 0.5},
    )
    strength = Number(
        rows * variance,
        mistakes={"variance": rows * slip, "rows": other * variance},
        credit={"variance": 0.5, "rows": 0.5},
    )
    # On a standardised feature, Σz² = n, so ridge keeps n/(n + nv) of the slope under either convention.
    least_squares = Fraction(int(rng.integers(12, 90)), 10)
    slope = Number(
        least_squares * rows / (rows + strength.answer),
        mistakes={"conventions_mixed": least_squares * other / (other + rows * variance) if plan.summed else None},
    )
    return Variant(
        values={"kind": plan.kind, "summed": plan.summed, "n": n, "level": level, "ols": least_squares},
        working={"variance": variance, "lam": rows * variance},
        parts={"extra": extra, "formula": formula, "strength": strength, "slope": slope},
    )

"""Questions worked by hand draw a friendly plain strength, and print the λ that gives it in the course's objective."""

from fractions import Fraction
from typing import Any, SupportsFloat, TypeVar

from regquiz import require
from regquiz.authoring.conventions import Coefficient, Objective
from regquiz.decimals import exact

T = TypeVar("T")
STATED_ROWS = 20  # for a question that shows only sums over its rows


def printed_strength(objective: Objective, plain: SupportsFloat, rows: int) -> Fraction:
    lam = exact(plain) / objective.factor(rows)
    require((1000 * lam).denominator == 1, "λ is not a short decimal")
    return lam


def if_per_row(objective: Objective, wrong: T) -> T | None:
    """For the mistake of taking λ as the plain strength."""
    return wrong if objective.is_per_row else None


def if_summed(objective: Objective, wrong: T) -> T | None:
    """For the mistake of averaging an error that is summed."""
    return None if objective.uses_rows or objective.changes_strength else wrong


def symbolic_divisor(coefficient: Coefficient) -> Any:
    """As a sympy expression in n."""
    import sympy

    n = sympy.Symbol("n")
    return {"1": sympy.Integer(1), "1/2": sympy.Integer(2), "1/n": n, "1/2n": 2 * n}[coefficient]


def symbolic_factor(objective: Objective) -> Any:
    """The plain strength divided by λ."""
    return symbolic_divisor(objective.error) / symbolic_divisor(objective.penalty)

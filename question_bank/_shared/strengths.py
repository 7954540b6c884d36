"""Questions worked by hand draw a friendly plain strength, and print the λ that gives it in the course's objective."""

from fractions import Fraction
from typing import SupportsFloat, TypeVar

from regquiz import require
from regquiz.authoring.conventions import Objective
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


def symbolic_factor(objective: Objective) -> object:
    """The plain strength divided by λ, as a sympy expression in n."""
    import sympy

    return sympy.Rational(objective.factor(1)) * (sympy.Symbol("n") if objective.is_per_row else 1)

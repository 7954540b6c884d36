from fractions import Fraction

from numpy.random import Generator

from regquiz import Number, Variant, require

from .._shared.mistakes import arising
from .._shared.objective_scales import OTHER_STRENGTH, SAME_STRENGTH, Scale
from .._shared.picks import coin, one_of

Plan = tuple[Scale, Scale]
STRENGTHS = [Fraction(digits, 100) * 10**power for digits in (2, 3, 4, 5, 6, 7, 8, 9, 12, 15) for power in range(4)]


def plan(rng: Generator) -> Plan:
    first = one_of(rng, OTHER_STRENGTH)
    # Any number of rows above 2 keeps the factors 2 and n apart.
    others = [scale for scale in OTHER_STRENGTH + SAME_STRENGTH if scale.factor(7) != first.factor(7)]
    return first, one_of(rng, others)


def slips(start: Fraction, factor: Fraction, without_n: Fraction) -> dict[str, Fraction | None]:
    """Wrong results of multiplying by the factor."""
    factors = {"lost_two": factor / without_n, "lost_n": without_n, "inverted": 1 / factor, "unchanged": Fraction(1)}
    return arising(start * factor, {name: start * wrong for name, wrong in factors.items()})


def draw(rng: Generator, plan: Plan) -> Variant:
    first, second = plan
    n = one_of(rng, [20, 25, 30, 40, 50, 60, 75, 80, 100, 120, 150, 200])
    suitable = [alpha for alpha in STRENGTHS if 3 <= alpha * first.factor(n) <= 48]
    alpha = one_of(rng, suitable)
    lam, back = alpha * first.factor(n), 1 / second.factor(n)
    require(lam * back >= 0.01, "the second strength is tiny")

    plain = Number(lam, abs_tol=0, marks=2, mistakes=slips(alpha, first.factor(n), first.factor(1)))
    other = Number(plain.answer * back, marks=2, mistakes=slips(lam, back, 1 / second.factor(1)))
    inverse = Number(1 / (2 * plain.answer), mistakes={"as_lambda": lam, "lost_two": 1 / lam, "inverted": 2 * lam})
    lasso, copied = coin(rng), one_of(rng, plan)
    return Variant(
        values={"n": n, "alpha": alpha, "first": first, "second": second, "lasso": lasso, "copied": copied},
        working={
            "lam": lam,
            "there": first.factor(n),
            "back": second.factor(n),
            "same": copied.error.n and not copied.penalty.n,
        },
        parts={"plain": plain, "other": other, "inverse": inverse},
    )

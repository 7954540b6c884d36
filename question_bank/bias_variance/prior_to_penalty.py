from fractions import Fraction
from functools import cache

from numpy.random import Generator

from regquiz import Choice, Formula, Number, Variant, carry, require, shuffled
from regquiz.authoring.conventions import PLAIN, Convention, Objective

from .._shared.picks import coin, one_of, plus_or_minus
from .._shared.strengths import STATED_ROWS, if_per_row, symbolic_factor

PENALTIES = {
    "squares": r"$\sum_j w_j^2$",
    "sizes": r"$\sum_j |w_j|$",
    "signed": r"$\sum_j w_j$",
    "fourth": r"$\sum_j w_j^4$",
    "logs": r"$\sum_j \ln |w_j|$",
}


@cache
def formulas(gaussian: bool, objective: Objective) -> tuple[object, dict[str, object]]:
    """λ and its mistakes. λ is the penalty's coefficient in the negative log posterior, over that of the RSS."""
    import sympy

    sigma, tau, b, rss, w = sympy.symbols("sigma tau b rss w", positive=True)
    prior, penalty = (sympy.exp(-(w**2) / (2 * tau**2)), w**2) if gaussian else (sympy.exp(-w / b), w)
    cost = sympy.expand_log(-sympy.log(sympy.exp(-rss / (2 * sigma**2)) * prior))
    lam = cost.coeff(penalty) / cost.coeff(rss)
    slips = {"inverted": 1 / lam, "sd": sigma / tau if gaussian else lam / sigma, "lost_two": lam / 2}
    factor = symbolic_factor(objective)
    return lam / factor, {name: slip / factor for name, slip in slips.items()} | {
        "as_plain": if_per_row(objective, lam)
    }


def plan(rng: Generator) -> bool:
    """Whether the prior is Gaussian."""
    return coin(rng)


def draw(rng: Generator, plan: bool, convention: Convention) -> Variant:
    gaussian = plan
    sigma = Fraction(one_of(rng, [12, 15, 18, 20, 24, 25, 30, 36, 40, 50, 60]), 10)
    scale = Fraction(one_of(rng, [4, 5, 6, 8, 12, 15, 20, 25]), 10)
    lam = sigma**2 / scale**2 if gaussian else 2 * sigma**2 / scale
    require(2 < lam < 100, "λ is too small to matter, or swamps the data")
    require(sigma != scale, "the noise and the prior could be confused")
    sign = plus_or_minus(rng)
    if gaussian:
        sxx = int(lam * rng.uniform(1.2, 4)) + 1
        sxy = sign * round(sxx * rng.uniform(0.8, 2.2) * scale)
    else:
        sxy = sign * (int(lam * rng.uniform(1.3, 3)) + 1)
        sxx = max(2, round(abs(sxy) / (rng.uniform(0.8, 2.2) * scale)))

    right, other = ("squares", "sizes") if gaussian else ("sizes", "squares")
    penalty = Choice(right, options=shuffled(rng, PENALTIES), mistakes={"other_prior": other})
    objective = convention.ridge if gaussian else convention.lasso
    factor = objective.factor(STATED_ROWS)
    key, slips = formulas(gaussian, objective)
    symbols = ["sigma", "tau" if gaussian else "b", *(["n"] if objective.is_per_row else [])]
    formula = Formula(key, symbols=symbols, positive=symbols, marks=2, mistakes=slips, credit={"lost_two": 0.5})
    wrong = {"inverted": 1 / lam, "sd": sigma / scale if gaussian else lam / sigma, "lost_two": lam / 2}
    strength = Number(
        lam / factor,
        mistakes={name: slip / factor for name, slip in wrong.items()},
        # No rule can carry a formula into a number, so the slip that earned half of (b) earns half here too.
        credit={"lost_two": 0.5},
    )
    plain = factor * strength.answer
    estimate = Number(
        sxy / (sxx + plain) if gaussian else carry.shrink(sxy, plain / 2) / sxx,
        marks=2,
        mistakes={
            "no_prior": Fraction(sxy, sxx),
            "ridge_formula": None if gaussian else sxy / (sxx + lam),
            "cut_at_lambda": None if gaussian else (sxy - sign * lam) / sxx,
            "half_lambda": sxy / (sxx + lam / 2) if gaussian else None,
        },
        credit={"cut_at_lambda": 0.5, "half_lambda": 0.5},
    )
    return Variant(
        values={"gaussian": gaussian, "sigma": sigma, "scale": scale, "sxx": sxx, "sxy": sxy}
        | {"L": objective, "rows": STATED_ROWS},
        working={"plain": lam, "balance": formulas(gaussian, PLAIN)[0]},
        parts={"penalty": penalty, "formula": formula, "strength": strength, "estimate": estimate},
    )

from fractions import Fraction
from typing import NamedTuple

from numpy.random import Generator

from regquiz import Number, Selection, Variant, require, shuffled
from regquiz.decimals import to_text
from regquiz.solver.exact import soft_threshold

from .._shared.mistakes import arising
from .._shared.picks import either_sign, in_random_order, one_of

SHOWN = 6
Split = tuple[Fraction, ...]  # each copy's weight, as a share of the lasso total


class Plan(NamedTuple):
    copies: int
    optimal: int


def plan(rng: Generator) -> Plan:
    return Plan(copies=int(rng.integers(2, 5)), optimal=one_of(rng, (1, 2, 2, 3, 3, 3, 4, 4)))


def _split(rng: Generator, copies: int, tenths: int, opposed: int = 0) -> Split:
    """Shares that add up to so many tenths, one of them `opposed` tenths below zero."""
    free = copies - 1 if opposed else copies
    cuts = [0, *sorted(rng.integers(0, tenths + opposed + 1, free - 1).tolist()), tenths + opposed]
    shares = [cuts[at + 1] - cuts[at] for at in range(free)] + ([-opposed] if opposed else [])
    return tuple(Fraction(share, 10) for share in rng.permutation(shares).tolist())


def _printed(split: Split) -> str:
    def term(share: Fraction) -> str:
        if 100 % share.denominator:
            return f"T/{share.denominator}"
        if share == 0:
            return "0"
        return "T" if share == 1 else f"{to_text(share)}T"

    return f"$({', '.join(map(term, split))})$"


def draw(rng: Generator, plan: Plan) -> Variant:
    m, optimal = plan
    sxx, lam = one_of(rng, (4, 5, 8, 10, 20)), 2 * int(rng.integers(2, 11))
    sxy = either_sign(rng, 2 * lam + 1, 2 * lam + 30)
    each, total = Fraction(sxy, m * sxx + lam), soft_threshold(sxy, lam // 2) / sxx

    even = (Fraction(1, m),) * m
    lone = tuple(Fraction(1 if at == 0 else 0) for at in rng.permutation(m))
    right = [split for split in (even, lone) if rng.random() < 0.5][:optimal]
    right += [_split(rng, m, 10) for _ in range(optimal - len(right))]
    wrong = [_split(rng, m, 10, int(rng.integers(1, 6))) for _ in range(2)]
    wrong += [_split(rng, m, 10 + either_sign(rng, 2, 5)) for _ in range(2)] + [(Fraction(1),) * m]
    shown = right + in_random_order(rng, wrong)[: SHOWN - optimal]
    require(len(set(shown)) == SHOWN, "two splits are the same")
    options = shuffled(rng, {split: _printed(split) for split in shown})
    wrong_sets = {"signs_ignored": [split for split in shown if sum(split) == 1]}
    if even in right:
        wrong_sets["even_only"] = [even]
    if sparse := [split for split in right if 1 in split]:
        wrong_sets["lone_only"] = sparse

    alone = Fraction(sxy, sxx + lam)
    ridge = Number(
        each, marks=2, mistakes={"single_shared": alone / m, "single": alone, "total": m * each}, credit={"total": 0.5}
    )
    # This is λ/m, written as a student would find it by equating the single slope with the total from (a).
    equivalent = sxy / (m * ridge.answer) - sxx
    wrong_total = {
        "cut_at_lambda": soft_threshold(sxy, lam) / sxx,
        "charged_per_copy": soft_threshold(sxy, m * lam // 2) / sxx,
        "penalty_shared": soft_threshold(sxy, Fraction(lam, 2 * m)) / sxx,
        "per_copy": total / m,
    }
    return Variant(
        values={"m": m, "sxx": sxx, "sxy": sxy, "lam": lam},
        working={
            "texts": list(options.values()),
            "sums": [sum(split) for split in options],
            "sizes": [sum(map(abs, split)) for split in options],
        },
        parts={
            "ridge": ridge,
            "equivalent": Number(equivalent, mistakes={"multiplied": lam * m, "squared": Fraction(lam, m * m)}),
            "lasso": Number(
                total, abs_tol=0, marks=2, mistakes=arising(total, wrong_total), credit={"cut_at_lambda": 0.5}
            ),
            "splits": Selection(right, options=options, marks=2, mistakes=arising(right, wrong_sets)),
        },
    )

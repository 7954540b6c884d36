from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from regquiz import Choice, Number, Table, Variant, carry, datasets, require

from .._shared.mistakes import arising
from .._shared.picks import one_of
from .._shared.screening import clear_winners

FITS = ["A", "B", "C"]
TRIES = 300  # drawn at once, since few have a different clear winner under each penalty
MARGIN = 0.06
LASSO, RIDGE = 0, 1
# Sizes of the weights of a concentrated, a spread and a middling fit. The penalties disagree about the first two.
SMALLEST, LARGEST = np.array([[4, 0, 0], [2, 2, 1], [2, 1, 0]]), np.array([[6, 1, 0], [3, 3, 2], [5, 3, 2]])


class Plan(NamedTuple):
    lam: float
    lasso_rank: int  # of the lasso winner's RSS, so that the best fit to the data is no better than a guess


def plan(rng: Generator) -> Plan:
    return Plan(float(one_of(rng, [1.5, 2, 2.5, 3, 4])), int(rng.integers(3)))


def draw(rng: Generator, plan: Plan) -> Variant:
    lam = plan.lam
    shapes = rng.permuted(np.tile(np.arange(3), (TRIES, 1)), axis=1)
    weights = rng.integers(SMALLEST[shapes], LARGEST[shapes], endpoint=True)
    errors = np.sort(rng.integers(4, int(10 * lam), (TRIES, 3)))
    penalties = np.stack([abs(weights).sum(axis=2), (weights**2).sum(axis=2)], axis=2)
    scores = errors[:, :, None] + lam * penalties
    winners = clear_winners(scores, MARGIN)
    fair = (
        (winners >= 0).all(axis=1)
        & (winners[:, LASSO] == plan.lasso_rank)
        & (winners[:, LASSO] != winners[:, RIDGE])
        & np.diff(errors).all(axis=1)
        & (penalties[:, 0] > penalties.min(axis=1)).all(axis=1)
        & (penalties.min(axis=(1, 2)) > 1)
    )
    require(fair.any(), "no three fits have the planned winners")
    chosen, order = fair.argmax(), rng.permutation(3)
    W, rss, P, J = (each[chosen][order] for each in (weights, errors, penalties, scores))
    W = rng.permuted(W, axis=1) * rng.choice([-1, 1], W.shape)
    intercepts = datasets.small_integers(rng, 3, 2, 7)

    charged = J + lam * np.column_stack([intercepts, intercepts**2])
    table = Table(
        J,
        rows=FITS,
        columns=["Lasso objective", "Ridge objective"],
        corner="Fit",
        abs_tol=0,
        marks=3,
        mistakes={"swapped": J[:, ::-1], "intercept_charged": charged, "no_lambda": rss[:, None] + P},
        credit={"swapped": 0.5, "intercept_charged": 0.5},
    )

    def winner(norm: int) -> Choice:
        lures = {"lowest_rss": rss.argmin(), "lowest_penalty": P[:, norm].argmin(), "swapped": J[:, 1 - norm].argmin()}
        mistakes = arising(FITS[J[:, norm].argmin()], {name: FITS[at] for name, at in lures.items()})
        return Choice(carry.position_of_least(table.answer[:, norm]), options=FITS, mistakes=mistakes)

    norm = int(rng.integers(2))
    close, small = int(rss.argmin()), int(P[:, norm].argmin())
    gain, costs = int(rss[small] - rss[close]), (P[close] - P[small]).tolist()
    tie = Number(
        Fraction(gain, costs[norm]),
        marks=2,
        mistakes={
            "inverted": Fraction(costs[norm], gain),
            "swapped": Fraction(gain, costs[1 - norm]) if costs[1 - norm] else None,
        },
        credit={"swapped": 0.5},
    )
    return Variant(
        values={"fits": FITS, "W": W, "intercepts": intercepts, "rss": rss, "lam": lam, "norm": norm}
        | {"pair": sorted([FITS[close], FITS[small]])},
        working={"P": P, "J": J, "close": close, "small": small},
        parts={"scores": table, "lasso": winner(LASSO), "ridge": winner(RIDGE), "tie": tie},
    )

from fractions import Fraction

import numpy as np
from numpy.random import Generator

from regquiz import Choice, Number, Table, Variant, Vector, carry
from regquiz.authoring.plots import Axis, Curve, Plot, Points
from regquiz.solver.exact import soft_threshold

from .._shared.mistakes import arising
from .._shared.picks import either_sign, one_of

PLACES = ["negative", "zero", "positive"]


def plan(rng: Generator) -> str:
    return one_of(rng, PLACES)


def draw(rng: Generator, plan: str) -> Variant:
    lam, curvature = int(rng.integers(4, 21)), int(rng.integers(2, 10))
    if plan == "zero":
        slope = either_sign(rng, lam // 2, lam - 1 - lam // 8)
    else:
        slope = int(rng.integers(lam + 2 + lam // 4, 2 * lam + 3)) * (1 if plan == "negative" else -1)
    constant = slope**2 // (4 * curvature) + int(rng.integers(5, 30))  # keeps the RSS positive
    start = either_sign(rng, 2, 8)
    w = [Fraction(start, 10**power) for power in range(3)]
    push = lam if start > 0 else -lam

    slopes = Table(
        [[2 * lam * each, push] for each in w],
        rows=[f"$w = {float(each):g}$" for each in w],
        columns=["Ridge", "Lasso"],
        abs_tol=0,
        marks=2,
        mistakes={
            "lasso_proportional": [[2 * lam * each, lam * each] for each in w],
            "lost_two": [[lam * each, push] for each in w],
            "sign_lost": [[2 * lam * each, lam] for each in w] if start < 0 else None,
        },
    )
    sides = Vector(
        [slope - lam, slope + lam],
        abs_tol=0,
        mistakes={"no_corner": [slope, slope], "swapped": [slope + lam, slope - lam], "penalty_only": [-lam, lam]},
    )
    left, right = sides.answer
    wrong_place = {"no_corner": "negative" if slope > 0 else "positive"}
    if plan != "zero":
        wrong_place |= {"corner_wins": "zero", "uphill": "positive" if slope > 0 else "negative"}
    ridge = Fraction(-slope, 2 * (curvature + lam))
    lasso = soft_threshold(-slope, lam) / (2 * curvature)

    reach = 1.3 * max(abs(float(ridge)), abs(float(lasso)))
    grid = np.append(np.linspace(-1, 1, 81) * reach - np.sign(slope) * reach / 2, [float(lasso), float(ridge)])
    rss = curvature * grid**2 + slope * grid + constant
    with_l1, with_l2 = rss + lam * abs(grid), rss + lam * grid**2
    low = min(with_l1.min(), with_l2.min())
    span = with_l1.max() - low  # the ridge curve can climb far higher, and would flatten the corner
    layers: list[Curve | Points] = [
        Curve(grid[:-2], with_l1[:-2], "lasso objective", 0),
        Curve(grid[:-2], with_l2[:-2], "ridge objective", 1),
        Points(grid[-2], with_l1[-2], style=0),
        Points(grid[-1], with_l2[-1], style=1),
    ]
    return Variant(
        values={"lam": lam, "a": curvature, "g": slope, "c": constant},
        working={"w": w, "push": push, "lasso": lasso, "l2_slopes": [2 * lam * each for each in w]},
        parts={
            "slopes": slopes,
            "sides": sides,
            "place": Choice(
                carry.position_of_greatest([left, 0, -right]), options=PLACES, mistakes=arising(plan, wrong_place)
            ),
            "ridge": Number(
                ridge, mistakes={"lost_two": 2 * ridge, "sign": -ridge, "no_penalty": Fraction(-slope, 2 * curvature)}
            ),
        },
        plots={"objectives": Plot(layers, Axis("w"), Axis("RSS + penalty", (low - 0.1 * span, low + 1.1 * span)))},
    )

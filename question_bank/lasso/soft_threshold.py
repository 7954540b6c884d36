from fractions import Fraction

import numpy as np
from numpy.random import Generator

from regquiz import Selection, Variant, Vector, require
from regquiz.authoring.conventions import Convention
from regquiz.authoring.plots import Curve
from regquiz.solver.exact import soft_threshold

from .._shared.mistakes import arising
from .._shared.names import flagged, numbered
from .._shared.orthonormal import shrinkage_plot, weights_around
from .._shared.strengths import STATED_ROWS, printed_strength

NAMES = numbered("x", 4)


def plan(rng: Generator) -> list[bool]:
    """Which weights lasso zeroes: any set but all or none."""
    binary_digits = f"{rng.integers(1, 15):04b}"
    return [digit == "1" for digit in reversed(binary_digits)]


def draw(rng: Generator, plan: list[bool], convention: Convention) -> Variant:
    cut = Fraction(int(rng.integers(6, 16)), 10)
    lam = 2 * cut
    z = weights_around(rng, cut, plan)
    require(all(abs(each**2 - lam) > lam / 10 for each in z), "a feature only just pays for its place")
    lasso = [soft_threshold(each, cut) for each in z]
    ridge = [each / (1 + lam) for each in z]
    subset = [each if each**2 > lam else Fraction(0) for each in z]
    require(any(subset), "the best subset is empty")
    hard = [each if abs(each) > cut else Fraction(0) for each in z]

    zeroed = flagged(NAMES, plan)
    wrong_sets = {
        "cut_at_lambda": flagged(NAMES, (abs(each) < lam for each in z)),
        "survivors": flagged(NAMES, lasso),
        "signed": flagged(NAMES, (each < cut for each in z)),
    }
    wrong_lasso = {
        "cut_at_lambda": [soft_threshold(each, lam) for each in z],
        "hard_threshold": hard,
        "overshoot": [each - cut if each > 0 else each + cut for each in z],
        "sign_lost": [abs(each) for each in lasso],
    }
    wrong_ridge = {
        "half_lambda": [each / (1 + cut) for each in z],
        "double_lambda": [each / (1 + 2 * lam) for each in z],
        "no_one": [each / lam for each in z],
    }
    wrong_subset = {
        "lasso_cut": hard,
        "not_squared": [each if abs(each) > lam else Fraction(0) for each in z],
        "shrunk": [weight if kept else Fraction(0) for weight, kept in zip(lasso, subset, strict=True)],
    }

    reach, at, root = float(max(map(abs, z))) + 0.5, float(cut), float(lam) ** 0.5
    curves = [
        Curve([-reach, -at, at, reach], [at - reach, 0, 0, reach - at], "lasso"),
        Curve([-reach, reach], np.array([-reach, reach]) / float(1 + lam), "ridge"),
        Curve([-reach, -root, -root, root, root, reach], [-reach, -root, 0, 0, root, reach], "subset"),
    ]
    return Variant(
        values={"names": NAMES, "z": z, "lam": lam, "rows": STATED_ROWS}
        | {"for_lasso": printed_strength(convention.lasso, lam, STATED_ROWS)}
        | {"for_ridge": printed_strength(convention.ridge, lam, STATED_ROWS)},
        working={"plain": lam, "cut": cut, "soft": lasso, "kept": subset, "squares": [each**2 for each in z]},
        parts={
            "zeros": Selection(zeroed, options=NAMES, mistakes=arising(zeroed, wrong_sets)),
            "lasso": Vector(
                lasso,
                abs_tol=0,
                marks=2,
                mistakes=wrong_lasso,
                credit={"cut_at_lambda": 0.5 if any(wrong_lasso["cut_at_lambda"]) else 0, "sign_lost": 0.5},
            ),
            "ridge": Vector(ridge, mistakes=wrong_ridge),
            "subset": Vector(subset, abs_tol=0, marks=2, mistakes=arising(subset, wrong_subset)),
        },
        plots={"rules": shrinkage_plot(curves, z, lasso)},
    )

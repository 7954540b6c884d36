from fractions import Fraction

import numpy as np
from numpy.random import Generator

from regquiz import Number, Variant, Vector, require
from regquiz.authoring.plots import Curve
from regquiz.solver.exact import soft_threshold

from .._shared.mistakes import arising
from .._shared.names import flagged, numbered
from .._shared.orthonormal import shrinkage_plot, weights_around
from .._shared.picks import one_of

NAMES = numbered("x", 4)


def draw(rng: Generator) -> Variant:
    cut = Fraction(int(rng.integers(5, 16)), 10)
    l1, l2 = 2 * cut, Fraction(one_of(rng, (1, 3, 4, 6, 8)), 2)
    require(abs(l1 - l2) > Fraction(1, 4), "the two strengths are nearly equal")
    z = weights_around(rng, cut, (rng.permutation(4) < rng.integers(1, 3)).tolist())
    soft = [soft_threshold(each, cut) for each in z]
    net = [each / (1 + l2) for each in soft]
    wrong = {
        "shrunk_first": [soft_threshold(each / (1 + l2), cut) for each in z],
        "swapped": [soft_threshold(each, l2 / 2) / (1 + l1) for each in z],
        "lasso_only": soft,
        "ridge_only": [each / (1 + l2) for each in z],
        "cut_at_lambda": [soft_threshold(each, l1) / (1 + l2) for each in z],
    }
    weights = Vector(
        net, abs_tol=0.001, rel_tol=0.01, marks=3, mistakes=arising(net, wrong), credit={"cut_at_lambda": 0.5}
    )
    top = max(map(abs, z))
    wrong_limit = {"lost_two": top, "ridge_factor": 2 * top / (1 + l2), "signed": 2 * max(z)}
    twin = one_of(rng, flagged(range(4), soft))
    wrong_total = {"unchanged": net[twin], "doubled": 2 * net[twin], "one_copy": soft[twin] / (2 + l2)}

    reach, at, divisor = float(top) + 0.5, float(cut), float(1 + l2)
    corners, lasso = np.array([-reach, -at, at, reach]), np.array([at - reach, 0, 0, reach - at])
    curves = [Curve(corners, lasso / divisor, "elastic net"), Curve(corners, lasso, "lasso")]
    return Variant(
        values={"names": NAMES, "z": z, "l1": l1, "l2": l2, "twin": twin},
        working={"cut": cut, "soft": soft, "net": net, "top": top},
        parts={
            "weights": weights,
            "limit": Number(2 * top, abs_tol=0, mistakes=arising(2 * top, wrong_limit)),
            "total": Number(
                weights.answer[twin] * (2 * (1 + l2) / (2 + l2)),
                marks=2,
                mistakes=wrong_total,
                credit={"one_copy": 0.5},
            ),
        },
        plots={"rules": shrinkage_plot([*curves, Curve(corners, corners / divisor, "ridge")], z, net)},
    )

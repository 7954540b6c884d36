import numpy as np
from numpy.random import Generator

from regquiz import Variant, require, solver

from .._shared.cases import about, whole, word
from .._shared.picks import coin, either_sign, in_random_order, plus_or_minus

ROWS, LAMBDA = 20, 30
# The least-squares weights of the correlated pair, for each number of them that lasso is to keep.
PAIRS = {0: (0.2, 0.15), 1: (3.2, 0.1), 2: (2.4, 1.8)}


def plan(rng: Generator) -> int:
    return whole(rng, 0, 2)


def draw(rng: Generator, plan: int) -> Variant:
    gram = ROWS * np.eye(5)
    gram[0, 1] = gram[1, 0] = 0.9 * ROWS
    pair = plus_or_minus(rng) * rng.uniform(0.85, 1.15, 2) * in_random_order(rng, PAIRS[plan])
    others = in_random_order(rng, [either_sign(rng, 20, 50), either_sign(rng, 12, 30), either_sign(rng, 2, 6)])
    X = np.linalg.cholesky(gram).T
    y = X @ [*pair, *np.divide(others, 10)]
    lasso, ridge = solver.lasso(X, y, LAMBDA, intercept="none").coef, solver.ridge(X, y, 6, intercept="none").coef
    require(np.count_nonzero(lasso[:2]) == plan, "lasso treats the pair otherwise than was planned")
    require(min(abs(ridge).min(), abs(lasso[lasso != 0]).min()) > 0.05, "a weight that is not zero looks like one")

    # Where lasso holds both of the pair at zero, its weights are the steadier ones, so that aim would not favour ridge.
    lasso_first, tie_break = coin(rng), word(rng, "fewer stable stable" if plan else "fewer")
    # The two fits predict so much alike that their errors can differ by only a few tenths.
    result, error, se = word(rng, "lasso ridge tie tie"), about(rng, 1, 2, 2), about(rng, 0.03, 0.05, 2)
    # In a tie the method that loses the tie-break is slightly ahead, so that reading off the least error fails.
    ahead = result if result != "tie" else "ridge" if tie_break == "fewer" else "lasso"
    behind = round(error + se * (0.4 if result == "tie" else rng.uniform(4, 7)), 2)
    errors = {"lasso": behind, "ridge": behind, ahead: error}
    fits = {"lasso": lasso, "ridge": ridge}
    order = ["lasso", "ridge"] if lasso_first else ["ridge", "lasso"]
    return Variant(
        {
            "fits": [fits[method] for method in order],
            "errors": [errors[method] for method in order],
            "se": se,
            "tie_break": tie_break,
            "claim": word(rng, "formula ridge_formula unrelated later_zero shrunk"),
        },
        working={
            **fits,
            "name": dict(zip(order, "AB", strict=True)),
            "zeros": [f"$x_{j + 1}$" for j in np.flatnonzero(lasso == 0)],
            "kept": plan,
            "result": result,
            "error_of": errors,
        },
    )

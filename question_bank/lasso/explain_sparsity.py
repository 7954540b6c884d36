import numpy as np
from numpy.random import Generator

from regquiz import Variant, require, solver

from .._shared.cases import about, whole, word
from .._shared.names import flagged
from .._shared.picks import coin, in_random_order, plus_or_minus


def plan(rng: Generator) -> tuple[str, bool]:
    """What the second λ does to the set of features, and whether lasso shrinks the named one more than ridge."""
    return word(rng, "enters leaves same"), coin(rng)


def draw(rng: Generator, plan: tuple[str, bool]) -> Variant:
    change, lasso_shrinks_more = plan
    sizes = in_random_order(rng, [about(rng, 0.1, 0.6), about(rng, 0.3, 1.6), about(rng, 1, 2.5), about(rng, 3, 7)])
    z = np.array([plus_or_minus(rng) * size for size in sizes])
    lam, other = whole(rng, 4, 12) / 5, whole(rng, 1, 25) / 5
    require(lam != other and min(abs(2 * size - each) for size in sizes for each in (lam, other)) > 0.1, "a near tie")
    lasso, ridge, later = solver.soft_threshold(z, lam / 2), z / (1 + lam), solver.soft_threshold(z, other / 2)
    gained = np.count_nonzero(later) - np.count_nonzero(lasso)
    require(np.sign(gained) == {"enters": 1, "leaves": -1, "same": 0}[change] and 0 in lasso, "not the planned change")
    named = whole(rng, 0, 3)
    lead = abs(ridge[named]) - abs(lasso[named])
    require(lead > 0.05 if lasso_shrinks_more else lead < -0.05, "not the planned comparison")
    names = [f"$x_{j}$" for j in range(1, 5)]
    return Variant(
        {
            "names": names,
            "z": z,
            "lam": lam,
            "other": other,
            "named": named,
            "positive": coin(rng),
            "claim": word(rng, "unrelated unbiased twins net finite"),
        },
        working={
            "lasso": lasso.round(2),
            "ridge": ridge,
            "dropped": flagged(names, lasso == 0),
            "moved": flagged(names, (lasso == 0) != (later == 0)),
            "change": change,
            "lasso_shrinks_more": lasso_shrinks_more,
            "limit": 2 * max(sizes),
        },
    )

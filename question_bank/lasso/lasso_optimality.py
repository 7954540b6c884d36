from collections.abc import Iterable

import numpy as np
from numpy.random import Generator

from regquiz import Selection, Table, Variant
from regquiz.authoring.conventions import Convention

from .._shared.matrices import gram_matrix
from .._shared.mistakes import arising
from .._shared.names import flagged, numbered
from .._shared.picks import coin, either_sign, one_of
from .._shared.strengths import STATED_ROWS, printed_strength

WEIGHTS = 4


def plan(rng: Generator) -> list[bool]:
    """Which weights break their condition. With none, the candidate is the lasso solution."""
    return [coin(rng) for _ in range(WEIGHTS)]


def _correlation(rng: Generator, weight: int, cut: int, violates: bool) -> int:
    if weight == 0:
        return either_sign(rng, cut + 1, 2 * cut + 2) if violates else either_sign(rng, 1, cut - 1)
    size = one_of(rng, (-cut, cut + either_sign(rng, 1, cut - 1), 2 * cut)) if violates else cut
    return size if weight > 0 else -size


def draw(rng: Generator, plan: list[bool], convention: Convention) -> Variant:
    names = numbered(convention.weight, WEIGHTS)
    cut = int(rng.integers(3, 16))
    gram = gram_matrix(rng, 4, range(7, 13))
    w: list[int] = rng.permutation([either_sign(rng, 1, 3), either_sign(rng, 1, 3), 0, 0]).tolist()
    c = [_correlation(rng, weight, cut, violates) for weight, violates in zip(w, plan, strict=True)]
    fitted = gram @ w
    xty = fitted + c

    def failing(values: Iterable[int], limit: int) -> list[str]:
        pairs = zip(values, w, strict=True)
        return flagged(names, (at != limit * np.sign(weight) if weight else abs(at) > limit for at, weight in pairs))

    answer, rows = flagged(names, plan), list(zip(plan, w, c, strict=True))
    wrong = {
        "equality_at_zeros": flagged(names, (bad or not weight for bad, weight, _ in rows)),
        "lost_two": failing(c, 2 * cut),
        "sign_ignored": flagged(names, (bad and abs(at) != cut for bad, _, at in rows)),
        "bound_only": flagged(names, (abs(at) > cut for at in c)),
        "y_for_residual": failing(xty.tolist(), cut),
    }
    correlations = Table(
        c,
        rows=["$c_j$"],
        columns=[f"$j = {j + 1}$" for j in range(4)],
        abs_tol=0,
        marks=2,
        mistakes={"y_for_residual": xty, "reversed": [-at for at in c], "diagonal_only": xty - gram.diagonal() * w},
        credit={"reversed": 0.5},
    )
    # The correlations are whole numbers, so a half separates a true excess from none.
    pairs = zip(correlations.answer, w, strict=True)
    excesses = [(abs(at - cut * np.sign(weight)) if weight else abs(at) - cut) - 0.5 for at, weight in pairs]
    return Variant(
        values={"gram": gram, "xty": xty, "w": w}
        | {"lam": printed_strength(convention.lasso, 2 * cut, STATED_ROWS), "rows": STATED_ROWS},
        working={
            "c": c,
            "cut": cut,
            "plain": 2 * cut,
            "fitted": fitted,
            "bad": plan,
            "used": np.flatnonzero(w).tolist(),
        },
        parts={
            "correlations": correlations,
            "violators": Selection(answer, options=names, marks=2, mistakes=arising(answer, wrong)).following(excesses),
        },
    )

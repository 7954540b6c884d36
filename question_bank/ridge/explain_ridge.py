import numpy as np
from numpy.random import Generator

from regquiz import Variant, require

from .._shared.cases import whole, word
from .._shared.picks import either_sign, plus_or_minus


def plan(rng: Generator) -> str:
    return word(rng, "singular large small")


def draw(rng: Generator, plan: str) -> Variant:
    form, lam, diagonal = word(rng, "plain prior weighted averaged"), whole(rng, 1, 4), whole(rng, 4, 12)
    overlap = plus_or_minus(rng) * (diagonal if plan == "singular" else whole(rng, 1, diagonal - 2))
    gram = np.array([[diagonal, overlap], [overlap, diagonal]])
    free, centre = (np.array([either_sign(rng, 1, 4), either_sign(rng, 1, 4)]) for _ in range(2))
    rows, factor, xty = whole(rng, 5, 10), whole(rng, 2, 5), gram @ free
    charges = {"weighted": [1, factor], "averaged": [rows, rows]}.get(form, [1, 1])
    left, right = gram + lam * np.diag(charges), xty + (lam * centre if form == "prior" else 0)
    w = np.linalg.solve(left, right)
    require(xty.all() and abs(w).min() > 0.1 and (free != centre).any(), "a weight is too near 0, or nothing moves")
    means, mean_y = [whole(rng, 2, 9), whole(rng, 2, 9)], whole(rng, 20, 80)
    return Variant(
        {
            "form": form,
            "lam": lam,
            "gram": gram,
            "xty": xty,
            "centre": centre,
            "rows": rows,
            "factor": factor,
            "means": means,
            "mean_y": mean_y,
            "large": plan != "small",
            "claim": word(rng, "rss zeros each bias"),
        },
        working={
            "left": left,
            "right": right,
            "w": w,
            "free": free,
            "intercept": mean_y - means @ w,
            "determinant": diagonal**2 - overlap**2,
        },
    )

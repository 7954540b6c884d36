from numpy.random import Generator

from regquiz import Variant

from .._shared.cases import whole, word
from .._shared.picks import coin, either_sign, in_random_order


def draw(rng: Generator) -> Variant:
    method, lam, rss = word(rng, "ridge lasso"), whole(rng, 2, 9), whole(rng, 20, 90)
    w = [whole(rng, 5, 30), *in_random_order(rng, [whole(rng, 2, 6), -whole(rng, 2, 6), either_sign(rng, 1, 3)])]
    penalty = sum(slope**2 if method == "ridge" else abs(slope) for slope in w[1:])
    fault = word(rng, "none subtracted on_error intercept other signed unsquared")
    return Variant(
        {"method": method, "fault": fault, "lam": lam, "rss": rss, "w": w, "strong": coin(rng)},
        working={"penalty": penalty, "total": rss + lam * penalty},
    )

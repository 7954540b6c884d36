from numpy.random import Generator

from regquiz import Variant

from .._shared.cases import Values, about, whole, word
from .._shared.picks import either_sign, in_random_order, one_of, plus_or_minus

CAUSES = ("powers", "twins", "rare", "units", "strong", "intercept")
UNSTABLE = CAUSES[:3]


def large_weight(rng: Generator, cause: str) -> Values:
    w = whole(rng, 120, 900) * (1 if cause == "intercept" else plus_or_minus(rng))
    change = rng.uniform(-0.8, -0.3) if cause in UNSTABLE else 1 + plus_or_minus(rng) * rng.uniform(0.01, 0.04)
    return {
        "cause": cause,
        "w": w,
        # An intercept is a mean of hundreds of targets, so it hardly moves however large it is.
        "refitted": w + plus_or_minus(rng) if cause == "intercept" else round(w * change),
        "partner": -w + either_sign(rng, 1, 2),  # the pair may not explain more than the target varies
        "rows": whole(rng, 11, 13) if cause == "powers" else 50 * whole(rng, 4, 12),
        "spread": about(rng, 0.001, 0.004, 3),
        "target_spread": round(abs(w) * rng.uniform(1.1, 1.3)) if cause in ("strong", "rare") else whole(rng, 5, 9),
    }


def draw(rng: Generator) -> Variant:
    models = [large_weight(rng, cause) for cause in in_random_order(rng, CAUSES)[:2]]
    return Variant({"models": models, "method": word(rng, "ridge lasso"), "lam": one_of(rng, (0.01, 0.1, 2, 5))})

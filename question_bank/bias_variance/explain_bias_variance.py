from numpy.random import Generator

from regquiz import Variant, require

from .._shared.cases import whole, word
from .._shared.picks import coin, one_of, plus_or_minus


def plan(rng: Generator) -> str:
    return word(rng, "weak strong harmful")


def draw(rng: Generator, plan: str) -> Variant:
    slope, noise, spread = one_of(rng, (1, 2, 3)) * plus_or_minus(rng), 4 * whole(rng, 3, 15), 2 * whole(rng, 5, 20)
    best = noise / slope**2
    lam = round(best * rng.uniform(*{"weak": (0.2, 0.5), "strong": (1.5, 2), "harmful": (4, 9)}[plan]))
    share = spread / (spread + lam)
    bias, variance, unpenalised = (share - 1) * slope, share**2 * noise / spread, noise / spread
    error = bias**2 + variance
    require(lam and abs(lam / best - 1) > 0.3, "λ is too near the best")
    require(error > 1.1 * unpenalised if plan == "harmful" else error < 0.95 * unpenalised, "not the planned result")
    gaussian, width = coin(rng), one_of(rng, (0.5, 2, 4))
    return Variant(
        {
            "slope": slope,
            "noise": noise,
            "spread": spread,
            "lam": lam,
            "gaussian": gaussian,
            "width": width,
            "change": word(rng, "noisier quieter steeper rows"),
        },
        working={
            "share": share,
            "bias": bias,
            "variance": variance,
            "error": error,
            "unpenalised": unpenalised,
            "best": best,
            "helps": plan != "harmful",
            "implied": noise / width**2 if gaussian else 2 * noise / width,
        },
    )

import numpy as np
from numpy.random import Generator

from regquiz import Variant, solver

from .._shared.cases import Case, Values, about, outcomes, variant_of, whole
from .._shared.picks import either_sign, in_random_order, one_of, plus_or_minus


def threshold(rng: Generator, outcome: str) -> Values:
    z = either_sign(rng, 4, 45) / 10
    share = rng.uniform(0.3, 0.7) if outcome == "survives" else rng.uniform(1.3, 2.5)
    lam = round(2 * abs(z) * share, 1)
    w = z / (1 + lam) if outcome == "divided" else round(float(solver.soft_threshold(z, lam / 2)), 2)
    return {"lasso": outcome != "divided", "z": z, "lam": lam, "w": w}


def pull(rng: Generator, outcome: str) -> Values:
    lam = whole(rng, 8, 40)
    slope = about(rng, 1.3 * lam, 2.5 * lam) if outcome == "released" else about(rng, 0.2 * lam, 0.75 * lam)
    return {"lasso": outcome != "flat", "lam": lam, "slope": plus_or_minus(rng) * slope}


def region(rng: Generator, outcome: str) -> Values:
    """The contours are circles, so the fit is the point of the region that is nearest to their centre."""
    s = whole(rng, 2, 6)
    small = about(rng, 0.1 * s, 0.3 * s) if outcome == "inside" else about(rng, 0.6 * s, s)
    gap = {"corner": (1.3, 2), "edge": (0.3, 0.6), "disc": (1.3, 2), "inside": (0.1, 0.25)}[outcome]
    sizes = in_random_order(rng, [small, round(small + s * rng.uniform(*gap), 1)])
    centre = np.array([plus_or_minus(rng) * size for size in sizes])
    if outcome == "disc":
        w = centre * s / np.linalg.norm(centre)
    else:
        cut = max(0, (sum(sizes) - s) / 2, max(sizes) - s)
        w = np.sign(centre) * np.maximum(np.abs(centre) - cut, 0)
    return {"diamond": outcome != "disc", "s": s, "centre": centre, "w": w, "zeroed": sizes.index(small) + 1}


def dropped(rng: Generator, outcome: str) -> Values:
    return {
        "with_y": about(rng, 0.01, 0.06, 2) if outcome == "weak" else about(rng, 0.5, 0.75, 2),
        "with_kept": about(rng, 0.95, 0.99, 2) if outcome == "replaced" else about(rng, 0.02, 0.12, 2),
        "spread": about(rng, 0.001, 0.009, 3) if outcome == "units" else about(rng, 0.9, 1.1, 2),
    }


OUTCOMES = outcomes(
    {
        threshold: "zeroed survives divided",
        pull: "held released flat",
        region: "corner edge disc inside",
        dropped: "replaced weak units",
    }
)


def plan(rng: Generator) -> tuple[Case, str]:
    return one_of(rng, OUTCOMES)


def draw(rng: Generator, plan: tuple[Case, str]) -> Variant:
    return variant_of(rng, plan)

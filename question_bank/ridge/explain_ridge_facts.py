import numpy as np
from numpy.random import Generator

from regquiz import Variant, require

from .._shared.cases import Case, Values, about, outcomes, variant_of, whole
from .._shared.picks import either_sign, one_of


def uniqueness(rng: Generator, outcome: str) -> Values:
    few, many = whole(rng, 12, 60), whole(rng, 80, 400)
    wide = outcome.startswith("wide")
    return {
        "rows": few if wide else many,
        "features": many if wide else few,
        "shape": outcome.partition("_")[0],
        "lam": about(rng, 0.1, 9) if outcome.endswith("ridge") else 0,
    }


def copies(rng: Generator, outcome: str) -> Values:
    factor = {"equal": 1, "opposite": -1, "multiple": whole(rng, 2, 10)}[outcome]
    return {"factor": factor, "w": either_sign(rng, 11, 499) / 100}


def path(rng: Generator, outcome: str) -> Values:
    """Real fits to two correlated features. A fault is planted by exchanging the two fits' weights, or their RSS."""
    lambdas, overlap = [1, whole(rng, 8, 15)], about(rng, 17, 18.5)
    gram = np.array([[20, overlap], [overlap, 20]])
    free = about(rng, 3, 6) * np.array([1, -0.4 if outcome == "flips" else 0.05])
    fits = [np.linalg.solve(gram + lam * np.eye(2), gram @ free).round(2) for lam in lambdas]
    least = about(rng, 20, 90)
    rss = [round(least + (w - free) @ gram @ (w - free), 1) for w in fits]
    require(fits[0][1] * fits[1][1] < 0 if outcome == "flips" else fits[1][1] > fits[0][1] > 0, "the path is too tame")
    if outcome == "norm":
        fits.reverse()
    if outcome == "rss":
        rss.reverse()
    return {"lambdas": lambdas, "fits": np.array(fits), "rss": rss, "sizes": [w @ w for w in fits]}


def direction(rng: Generator, outcome: str) -> Values:
    lam = whole(rng, 4, 30)
    eigenvalue = whole(rng, 8 * lam, 30 * lam) if outcome == "kept" else about(rng, 0.04 * lam, 0.2 * lam)
    return {"lam": lam, "eigenvalue": eigenvalue, "share": eigenvalue / (eigenvalue + lam)}


OUTCOMES = outcomes(
    {
        uniqueness: "wide_plain wide_ridge total_plain total_ridge independent_plain",
        copies: "equal opposite multiple",
        path: "grows flips norm rss",
        direction: "kept removed",
    }
)


def plan(rng: Generator) -> tuple[Case, str]:
    return one_of(rng, OUTCOMES)


def draw(rng: Generator, plan: tuple[Case, str]) -> Variant:
    return variant_of(rng, plan)

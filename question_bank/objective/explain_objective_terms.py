from numpy.random import Generator

from regquiz import Variant, require

from .._shared.cases import Case, Values, about, outcomes, variant_of, whole, word
from .._shared.picks import coin, either_sign, one_of


def results(rng: Generator, outcome: str) -> Values:
    training = about(rng, 8, 30)
    validation = about(rng, 2.2 * training, 3 * training)
    factors = {"helped": (1.3, 0.7), "hurt": (3.2, 1.7), "idle": (1.001, 0.999), "impossible": (0.7, 0.8)}[outcome]
    after = [round(before * factor, 1) for before, factor in zip((training, validation), factors, strict=True)]
    return {"method": word(rng, "ridge lasso"), "before": [training, validation], "after": after}


def limit(rng: Generator, outcome: str) -> Values:
    mean = about(rng, 20, 80)
    spares_intercept = outcome == "mean" or (outcome == "unpenalised" and coin(rng))
    return {
        "first": 1 if spares_intercept else 0,  # the first weight that the penalty charges
        "large": outcome != "unpenalised",
        "mean": mean,
        "free": round(mean + either_sign(rng, 30, 150) / 10, 1),
    }


def budget(rng: Generator, outcome: str) -> Values:
    w = [either_sign(rng, 15, 60) / 10 for _ in range(2)]
    squares = outcome.startswith("squares")
    size = round(sum(each**2 if squares else abs(each) for each in w), 2)
    share = rng.uniform(0.4, 0.75) if outcome.endswith("binds") else rng.uniform(1.3, 1.8)
    return {"w": w, "squares": squares, "size": size, "s": round(size * share)}


def candidates(rng: Generator, outcome: str) -> Values:
    lam, small = whole(rng, 2, 6), whole(rng, 3, 20)
    large = small + whole(rng, 4, 15)
    extra = lam * (large - small)
    gain = round(extra * {"closer": rng.uniform(1.4, 2), "smaller": rng.uniform(0.3, 0.7), "both": -0.5}[outcome])
    rss = whole(rng, 60, 150)
    fits = [(rss, large), (rss + gain, small)][:: one_of(rng, (1, -1))]
    totals = [error + lam * penalty for error, penalty in fits]
    require(totals[0] != totals[1], "the fits tie")
    winner = "AB"[totals.index(min(totals))]
    return {"lam": lam, "fits": fits, "totals": totals, "winner": winner, "gain": abs(gain), "extra": extra}


OUTCOMES = outcomes(
    {
        results: "helped hurt idle impossible",
        limit: "mean zero unpenalised",
        budget: "squares_binds squares_slack sizes_binds sizes_slack",
        candidates: "closer smaller both",
    }
)


def plan(rng: Generator) -> tuple[Case, str]:
    return one_of(rng, OUTCOMES)


def draw(rng: Generator, plan: tuple[Case, str]) -> Variant:
    return variant_of(rng, plan)

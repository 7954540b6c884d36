import numpy as np
from numpy.random import Generator

from regquiz import Variant, require

from .._shared.cases import Case, Values, about, outcomes, variant_of, whole, word
from .._shared.picks import coin, either_sign, in_random_order, one_of


def conversion(rng: Generator, outcome: str) -> Values:
    return {
        "method": "least squares" if outcome == "unpenalised" else word(rng, "ridge lasso"),
        "standardised": outcome == "standardised",
        "divided": coin(rng) if outcome in ("unpenalised", "standardised") else outcome == "harder",
        "k": one_of(rng, (4, 5, 10, 20, 50, 100)),
        "w": either_sign(rng, 11, 99) / 10,
    }


def shift(rng: Generator, outcome: str) -> Values:
    return {
        "of_target": outcome != "feature",
        "first": 0 if outcome == "charged" else 1,  # the first weight that the penalty charges
        "amount": 5 * whole(rng, 2, 60),
        "rows": 10 * whole(rng, 2, 9),
        "lam": 5 * whole(rng, 2, 8),
        "w": either_sign(rng, 11, 49) / 10,
    }


def held_out_row(rng: Generator, outcome: str) -> Values:
    mean, sd = whole(rng, 30, 90), whole(rng, 4, 12)
    test_mean, test_sd = mean + either_sign(rng, 3, 6), sd + either_sign(rng, 1, 2)
    x = mean + either_sign(rng, 7, 20)
    scores = {
        "sound": (x - mean) / sd,
        "own": (x - test_mean) / test_sd,
        "centred": x - mean,
        "variance": (x - mean) / sd**2,
    }
    require(np.diff(sorted(scores.values())).min() > 0.1, "two ways of scaling give nearly the same value")
    return {"means": [mean, test_mean], "sds": [sd, test_sd], "x": x, "used": scores[outcome], "z": scores["sound"]}


def columns(rng: Generator, outcome: str) -> Values:
    sd = about(rng, 0.5, 9)
    return {
        "means": [about(rng, 2, 9), about(rng, 20, 90)] if outcome == "uncentred" else [0, 0],
        "sds": in_random_order(rng, [sd, round(sd * (whole(rng, 5, 40) if outcome == "unequal" else 1), 1)]),
    }


OUTCOMES = outcomes(
    {
        conversion: "unpenalised standardised harder lighter",
        shift: "free charged feature",
        held_out_row: "sound own centred variance",
        columns: "unequal uncentred equal",
    }
)


def plan(rng: Generator) -> tuple[Case, str]:
    return one_of(rng, OUTCOMES)


def draw(rng: Generator, plan: tuple[Case, str]) -> Variant:
    return variant_of(rng, plan)

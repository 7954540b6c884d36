import numpy as np
from numpy.random import Generator

from regquiz import Number, Table, Variant, datasets, require
from regquiz.authoring.conventions import Convention
from regquiz.authoring.plots import Axis, Curve, Guide, Layer, Plot, Points
from regquiz.solver import exact

from .._shared.picks import one_of
from .._shared.plotting import NEUTRAL, lambda_axis
from .._shared.strengths import if_per_row, printed_strength

FEATURES = 4


def draw(rng: Generator, convention: Convention) -> Variant:
    d = np.sort(datasets.small_integers(rng, FEATURES, 1, 12, distinct=True))[::-1]
    lam = one_of(rng, [2, 3, 4, 5, 6, 8, 10, 12, 15, 16, 20, 24, 25, 30, 36, 40])
    n = one_of(rng, [20, 25, 40, 50, 80])
    printed = printed_strength(convention.ridge, lam, n)
    squares = np.array(exact.vector(d**2))
    # With no d² below λ, the false claim about such directions would be vacuously true.
    require(squares[-1] < lam < squares[0] / 1.5, "the directions are all shrunk alike")
    kept = squares / (squares + lam)

    factors = Table(
        kept,
        rows=["Factor"],
        columns=[f"$d = {value}$" for value in d],
        marks=2,
        mistakes={"unsquared": d / (d + lam), "complement": 1 - kept, "inverse": d / (squares + lam)}
        | {"as_plain": if_per_row(convention.ridge, squares / (squares + printed))},
        credit={"complement": 0.5},
    )
    df = Number(factors.answer.sum(), mistakes={"count": FEATURES, "intercept": kept.sum() + 1, "mean": kept.mean()})
    ratio = (squares[0] + lam) / (squares[-1] + lam)
    condition = Number(
        ratio,
        marks=2,
        mistakes={
            "no_penalty": squares[0] / squares[-1],
            "unsquared": (d[0] + lam) / (d[-1] + lam),
            "inverted": 1 / ratio,
        },
        credit={"inverted": 0.5},
    )
    grid = np.geomspace(0.1, 1000, 41)
    curves = [Curve(grid * float(printed / lam), value**2 / (value**2 + grid), f"d = {value}") for value in d]
    marked: list[Layer] = [
        Guide([float(printed)] * 2, [0, 1]),
        Points([float(printed)] * FEATURES, kept.astype(float), style=NEUTRAL),
    ]
    return Variant(
        values={"d": d, "lam": printed, "n": n},
        working={"plain": lam, "squares": squares, "kept": kept},
        parts={"factors": factors, "df": df, "condition": condition},
        plots={"shrinkage": Plot([*curves, *marked], lambda_axis(), Axis("Fraction kept"))},
    )

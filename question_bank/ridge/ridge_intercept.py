from fractions import Fraction

import numpy as np
from numpy.random import Generator

from regquiz import Number, Table, Variant, datasets, require
from regquiz.authoring.conventions import Convention
from regquiz.authoring.plots import Axis, Curve, Plot, Points
from regquiz.decimals import to_text
from regquiz.solver import exact

from .._shared.picks import one_of
from .._shared.plotting import NEUTRAL
from .._shared.strengths import if_per_row, if_summed, printed_strength


def with_whole_mean(values: datasets.Integers) -> datasets.Integers:
    """The last value is raised just enough."""
    shortfall = -values.sum() % len(values)
    return np.append(values[:-1], values[-1] + shortfall)


def draw(rng: Generator, convention: Convention) -> Variant:
    n = int(rng.integers(4, 6))
    x = with_whole_mean(np.sort(datasets.small_integers(rng, n, 1, 9, distinct=True)))
    x_mean = int(x.sum()) // n
    dx = x - x_mean
    y = with_whole_mean(rng.integers(22, 75) + rng.integers(2, 5) * dx + datasets.small_integers(rng, n, -3, 3))
    y_mean = int(y.sum()) // n
    dy = y - y_mean
    sxx, sxy = int(dx @ dx), int(dx @ dy)
    require(sxx >= 10 and sxy > sxx and y.min() > 0, "the trend is weak")
    lam, shift = int(rng.integers(max(3, sxx // 4), sxx)), one_of(rng, [10, 15, 20, 25, 30, 40, 50])
    printed = printed_strength(convention.ridge, lam, n)
    w, ols = Fraction(sxy, sxx + lam), Fraction(sxy, sxx)
    w0 = y_mean - w * x_mean
    require(w0 > 5, "the intercept is near zero")
    charged, charged_shifted = (exact.ridge(x, targets, lam, "penalized") for targets in (y, y + shift))

    slope = Number(
        w,
        marks=2,
        mistakes={
            "no_penalty": ols,
            "not_centred": exact.ridge_slope(x, y, lam),
            "intercept_charged": charged.coef[0],
            "mean_error": if_summed(convention.ridge, Fraction(sxy, sxx + n * lam)),
            "as_plain": if_per_row(convention.ridge, sxy / (sxx + printed)),
        },
        credit={"mean_error": 0.5},
    )
    intercept = Number(
        y_mean - slope.answer * x_mean,
        mistakes={
            "mean": y_mean,
            "added": y_mean + w * x_mean,
            "least_squares": y_mean - ols * x_mean,
            "intercept_charged": charged.intercept,
        },
    )
    shifted = Table(
        [slope.answer, intercept.answer + shift],
        rows=["New value"],
        columns=["Slope $w_1$", "Intercept $w_0$"],
        marks=2,
        mistakes={"intercept_charged": [charged_shifted.coef[0], charged_shifted.intercept], "unmoved": [w, w0]},
    )
    limit = Number(y_mean, abs_tol=0, mistakes={"zero": 0, "same_intercept": w0})

    ends = np.array([0, x[-1] + 1])
    slopes = {"λ = 0": float(ols), f"λ = {to_text(printed)}": float(w), "λ → ∞": 0.0}
    lines = [Curve(ends, y_mean + each * (ends - x_mean), label) for label, each in slopes.items()]
    return Variant(
        values={"x": x, "y": y, "n": n, "lam": printed, "shift": shift, "new_x": int(x[-1] + rng.integers(1, 4))},
        working={"x_mean": x_mean, "y_mean": y_mean, "dx": dx, "dy": dy, "sxx": sxx, "sxy": sxy, "w": w, "w0": w0}
        | {"plain": lam},
        parts={"slope": slope, "intercept": intercept, "shifted": shifted, "limit": limit},
        plots={"lines": Plot([*lines, Points(x, y, "data", style=NEUTRAL)], Axis("x"), Axis("y"))},
    )

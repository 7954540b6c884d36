from fractions import Fraction
from functools import cache

import numpy as np
from numpy.random import Generator

from regquiz import Formula, Number, Table, Variant, require
from regquiz.authoring.conventions import Convention, Objective
from regquiz.authoring.plots import Axis, Curve, Plot, Points

from .._shared.picks import one_of
from .._shared.plotting import NEUTRAL
from .._shared.strengths import STATED_ROWS, if_per_row, printed_strength, symbolic_factor


@cache
def formulas(objective: Objective) -> dict[str, tuple[object, dict[str, object]]]:
    """The key and the mistakes for each quantity that may be asked."""
    import sympy

    w, sxx, lam, sigma, noise = sympy.symbols("w Sxx lam sigma noise")
    lam *= symbolic_factor(objective)
    # Σxy = w·Sxx + noise, where noise = Σxε has mean 0 and variance σ²·Sxx.
    estimate = (w * sxx + noise) / (sxx + lam)
    mean, gain = estimate.subs(noise, 0), estimate.diff(noise)
    bias, variance = sympy.factor(mean - w), gain**2 * sigma**2 * sxx
    return {
        "bias": (bias, {"mean": mean, "sign": -bias, "squared": bias**2}),
        "variance": (variance, {"factor_not_squared": gain * sigma**2, "sd": variance / sigma}),
    }


def draw(rng: Generator, convention: Convention) -> Variant:
    w = Fraction(one_of(rng, [6, 8, 12, 14, 15, 16, 18, 20, 25]), 10)
    sigma, new_x = int(rng.integers(2, 10)), int(rng.integers(2, 6))
    total = one_of(rng, [20, 25, 40, 50, 80, 100])
    lam = int(rng.integers(total // 8, total // 2))
    sxx = total - lam
    kept = Fraction(sxx, total)
    bias, unshrunk = (kept - 1) * w, Fraction(sigma**2, sxx)
    variance, best = kept**2 * unshrunk, sigma**2 / w**2
    require(1 / 8 < bias**2 / variance < 8 and min(bias**2, variance) > 0.02, "one term is negligible")
    require(abs(best / lam - 1) > 0.15 and best < 3 * sxx, "the best λ is the given one, or far off the scale")

    ridge = convention.ridge
    printed, factor = printed_strength(ridge, lam, STATED_ROWS), ridge.factor(STATED_ROWS)
    rows = ["n"] if ridge.is_per_row else []
    asked = one_of(rng, ("bias", "variance"))
    key, slips = formulas(ridge)[asked]
    formula = Formula(
        key,
        symbols=["w", "Sxx", "lam", "sigma", *rows],
        positive=["Sxx", "lam", "sigma", *rows],
        marks=2,
        mistakes=slips,
        credit={"sign": 0.5, "squared": 0.5} if asked == "bias" else {"sd": 0.5},
    )
    terms = Table(
        [bias**2, variance],
        rows=["Squared bias", "Variance"],
        columns=["Value"],
        marks=2,
        mistakes={
            "bias_not_squared": [abs(bias), variance],
            "signed_bias": [bias, variance],
            "factor_not_squared": [bias**2, kept * unshrunk],
            "unshrunk": [bias**2, unshrunk],
        },
    )
    error = bias**2 + variance
    weight_error = Number(terms.answer.sum(), mistakes={"noise_added": error + sigma**2})
    prediction_error = Number(
        new_x**2 * weight_error.answer + sigma**2,
        mistakes={"no_noise": new_x**2 * error, "x_not_squared": new_x * error + sigma**2},
    )
    best_lambda = Number(
        best / factor,
        marks=2,
        mistakes={
            "inverted": 1 / best / factor,
            "not_squared": sigma / w / factor,
            "as_plain": if_per_row(ridge, best),
        },
    )

    grid = np.linspace(0, 2 * max(float(best), lam), 80)
    biases, variances = (float(w) * grid / (sxx + grid)) ** 2, sigma**2 * sxx / (sxx + grid) ** 2
    least = sigma**2 / (sxx + best)
    grid /= float(factor)
    layers = (
        Curve(grid, biases + variances, "MSE"),
        Curve(grid, biases, "bias²"),
        Curve(grid, variances, "variance"),
        Points([float(best / factor)], [float(least)], "least MSE", style=NEUTRAL),
    )
    return Variant(
        values={"w": w, "sigma": sigma, "sxx": sxx, "lam": printed, "new_x": new_x, "asked": asked}
        | {"rows": STATED_ROWS},
        working={"bias": bias, "variance": variance, "error": error, "unshrunk": unshrunk, "least": least}
        | {"plain": lam},
        parts={
            "formula": formula,
            "terms": terms,
            "weight_error": weight_error,
            "prediction_error": prediction_error,
            "best_lambda": best_lambda,
        },
        plots={"trade": Plot(layers, Axis("λ"), Axis("error in the slope"))},
    )

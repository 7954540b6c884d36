from fractions import Fraction

import numpy as np
from numpy.random import Generator

from regquiz import Number, Variant, datasets, require
from regquiz.authoring.conventions import Convention
from regquiz.authoring.plots import Axis, Curve, Layer, Plot, Points, Region

from .._shared.picks import coin, one_of
from .._shared.strengths import if_per_row


def error_curve(x: datasets.Integers, y: datasets.Integers, ols: float, w: float) -> Plot:
    slopes = np.append(np.linspace(-1.3 * w, 1.6 * ols, 60), [ols, w])
    rss = ((y - slopes[:, None] * x) ** 2).sum(axis=1)
    top = 1.05 * rss.max()
    layers: list[Layer] = [
        Region([-w, w, w, -w], [0, 0, top, top], "allowed"),
        Curve(slopes[:-2], rss[:-2], "RSS"),
        Points([ols], [rss[-2]], "least squares"),
        Points([w], [rss[-1]], "constrained"),
    ]
    return Plot(layers, Axis("w"), Axis("RSS"))


def draw(rng: Generator, convention: Convention) -> Variant:
    x = np.sort(datasets.small_integers(rng, 4, -3, 4, distinct=True, zero=False))
    y = one_of(rng, [-4, -3, -2, 2, 3, 4]) * x + datasets.small_integers(rng, 4, -3, 3)
    sxx, sxy = int(x @ x), int(x @ y)
    ols = Fraction(sxy, sxx)
    require(abs(ols) > 1 and ols.denominator > 1, "the least-squares slope is small or whole")
    # The budget binds, and by enough that finding λ is not a difference of near equals.
    radius = Fraction(int(rng.integers(int(3 * abs(ols)) + 1, int(8 * abs(ols)) + 1)), 10)
    require(radius != 1, "the budget equals its own square root")
    side = 1 if ols > 0 else -1
    w, budget = side * radius, radius**2
    matching, factor = sxy / w - sxx, convention.ridge.factor(len(x))
    lam = matching / factor

    free = Number(ols, mistakes={"inverted": 1 / ols})
    constrained = Number(w, abs_tol=0, marks=2, mistakes={"no_root": side * budget, "wrong_side": -w, "ignored": ols})
    strength = Number(
        (sxy / constrained.answer - sxx) / factor,
        marks=2,
        mistakes={"denominator": sxy / w / factor, "doubled": 2 * lam, "halved": lam / 2, "reciprocal": 1 / budget}
        | {"as_plain": if_per_row(convention.ridge, matching) if factor > 2 else None},
        credit={"denominator": 0.5, "doubled": 0.5, "halved": 0.5},
    )
    return Variant(
        values={"x": x, "y": y, "budget": budget, "raised": coin(rng)},
        working={"matching": matching, "sxx": sxx, "sxy": sxy, "w": w, "radius": radius, "ols": ols},
        parts={"free": free, "constrained": constrained, "strength": strength},
        plots={"error": error_curve(x, y, float(ols), float(w))},
    )

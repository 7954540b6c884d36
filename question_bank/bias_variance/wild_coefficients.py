from fractions import Fraction

import numpy as np
from numpy.random import Generator

from regquiz import Matching, Number, Variant, datasets, fairness, require, solver
from regquiz.authoring.conventions import Convention
from regquiz.authoring.plots import Axis, Curve, Plot, Points
from regquiz.decimals import exact, to_text

from .._shared.picks import in_random_order, one_of, plus_or_minus
from .._shared.plotting import NEUTRAL
from .._shared.rounding import significant

DEGREE, LOW_DEGREE, ROWS = 4, 2, 6
FITS = ("wild", "mild", "strong", "low")


def plan(rng: Generator) -> list[str]:
    """The fits in the order of the table's columns."""
    return in_random_order(rng, FITS)


def draw(rng: Generator, plan: list[str], convention: Convention) -> Variant:
    x = datasets.rounded(np.linspace(0, 1, ROWS), 1)
    trend = rng.uniform(35, 60) + plus_or_minus(rng) * rng.uniform(12, 25) * x
    y = datasets.rounded(trend + 7 * datasets.normal(rng, ROWS), 0)
    require(y.min() > 0, "a value is impossible for its story")
    factor = float(convention.ridge.factor(ROWS))
    mild, strong = (significant(one_of(rng, each) / factor, 1) for each in ([0.001, 0.002, 0.005, 0.01], [1, 2, 3, 5]))
    X = solver.polynomial_features(x, DEGREE)
    grid, low = solver.ridge_grid(X, y, [0, factor * mild, factor * strong]), solver.least_squares(X[:, :LOW_DEGREE], y)
    rows = [*np.column_stack([grid.intercepts, grid.coefs]), np.r_[low.intercept, low.coef, 0, 0]]
    weights = dict(zip(FITS, datasets.rounded(rows, 1), strict=True))
    largest = {name: float(np.abs(each[1:]).max()) for name, each in weights.items()}
    require(400 < largest["wild"] < 3000, "the unpenalised weights are tame, or too long to work with")
    require(largest["wild"] > 5 * largest["mild"] > 20 * largest["strong"], "two columns are alike in size")
    require(np.count_nonzero(list(weights.values())) == 4 * (DEGREE + 1) - 2, "a weight prints as zero")

    at = exact(one_of(rng, [0.3, 0.5, 0.7, 0.9]))
    terms = [exact(weight) * at**power for power, weight in enumerate(weights["wild"].tolist())]
    total, size = sum(terms, Fraction()), sum((abs(term) for term in terms), Fraction())
    require(abs(sum(map(fairness.by_hand, terms)) - total) < total / 200, "rounding the terms loses the mark")
    require(size > 4 * total, "the terms hardly cancel")

    def matched(swaps: dict[str, str]) -> dict[str, str]:
        return {f"Fit {number}": swaps.get(name, name) for number, name in enumerate(plan, 1)}

    recipes = {
        "low": rf"Degree {LOW_DEGREE}, $\lambda = 0$",
        "wild": rf"Degree {DEGREE}, $\lambda = 0$",
        "mild": rf"Degree {DEGREE}, $\lambda = {to_text(mild)}$",
        "strong": rf"Degree {DEGREE}, $\lambda = {to_text(strong)}$",
    }
    columns = Matching(
        matched({}),
        options=recipes,
        marks=2,
        mistakes={
            "ridge_drops_terms": matched({"low": "strong", "strong": "low"}),
            "reversed": matched({"wild": "strong", "strong": "wild"}),
        },
    )
    sizes = Number(size, mistakes={"signed": total, "bare_weights": np.abs(weights["wild"]).sum()})
    prediction = Number(total, mistakes={"no_intercept": total - terms[0], "unsigned": size})

    fine = np.linspace(0, 1, 60)
    numbers = {name: number for number, name in enumerate(plan, 1)}
    curves = [Curve(fine, np.polyval(weights[name][::-1], fine), f"Fit {numbers[name]}") for name in plan]
    return Variant(
        values={"weights": [weights[name] for name in plan], "at": at, "number": numbers["wild"]},
        working={"numbers": numbers, "terms": terms, "wild": weights["wild"], "ratio": size / total},
        parts={"columns": columns, "prediction": prediction, "sizes": sizes},
        plots={"fits": Plot([*curves, Points(x, y, style=NEUTRAL)], Axis("x"), Axis("y"))},
    )

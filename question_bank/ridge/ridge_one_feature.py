from collections.abc import Mapping, Sequence

from numpy.random import Generator

from regquiz import Number, Variant, datasets, require
from regquiz.authoring.conventions import Convention
from regquiz.solver.exact import ridge_slope

from .._shared.picks import one_of
from .._shared.strengths import if_per_row, if_summed, printed_strength


def draw(rng: Generator, setting: Mapping[str, Sequence[int]], convention: Convention) -> Variant:
    n = int(rng.integers(3, 6))
    x = datasets.small_integers(rng, n, -4, 5, distinct=True, zero=False)
    x.sort()
    y = one_of(rng, setting["signs"]) * one_of(rng, (2, 3, 4)) * x + datasets.small_integers(rng, n, -3, 3)
    sxx, sxy, new_x = int(x @ x), int(x @ y), int(rng.integers(6, 10))
    lam = int(rng.integers(max(3, sxx // 5), max(4, 3 * sxx // 4)))
    objective = convention.ridge
    printed = printed_strength(objective, lam, n)
    least_squares, ridge = ridge_slope(x, y, 0), ridge_slope(x, y, lam)
    require(sxy % sxx, "the least-squares slope is a whole number, and could be guessed")

    unpenalised = Number(least_squares, mistakes={"inverted": 1 / least_squares})
    slope = Number(
        ridge,
        marks=2,
        mistakes={
            "no_penalty": least_squares,
            "half_lambda": sxy / (sxx + lam / 2),
            "double_lambda": sxy / (sxx + 2 * lam),
            "mean_error": if_summed(objective, sxy / (sxx + n * lam)),
            "as_plain": if_per_row(objective, sxy / (sxx + printed)),
            "lambda_squared": sxy / (sxx + lam**2) if lam != n else None,
            "subtracted": sxy / (sxx - lam),
        },
        credit={"half_lambda": 0.5, "double_lambda": 0.5},
    )
    return Variant(
        values={"x": x, "y": y, "n": n, "lam": printed, "new_x": new_x},
        working={"added": lam, "sxx": sxx, "sxy": sxy, "ols": least_squares, "w": ridge},
        parts={
            "least_squares": unpenalised,
            "slope": slope,
            "prediction": Number(slope.answer * new_x, mistakes={"unpenalised": least_squares * new_x}),
        },
    )

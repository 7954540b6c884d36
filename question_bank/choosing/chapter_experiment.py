"""A published degree-10 ridge experiment, rerun from its own random numbers."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from regquiz import Experiment, Number, Variant, datasets, require, solver
from regquiz.authoring.datasets import Floats, Sample
from regquiz.authoring.plots import Axis, Curve, Guide, Note, Plot, Points

from .._shared.lambdas import LEADING_DIGITS, times_powers_of_ten
from .._shared.picks import one_of
from .._shared.plotting import NEUTRAL

SEED, DEGREE, LAST_X, DIGITS = 99, 10, 12, 16
TABULATED = [0.0, 1e-6, 1e-4, 1e-2, 1.0]
TEST_X = np.add.outer(np.arange(1.0, LAST_X + 1), [0, 0.25, 0.5]).ravel()
REPEATS = 50  # The test set has this many points at each of those x.
ALONG = np.linspace(1, 12.5, 231)


class Run(NamedTuple):
    """An accurate fit with the intercept penalised. `inside` and `beyond` split the test points at the last x."""

    test: float
    inside: float
    beyond: float
    intercept: float
    size: float


def powers(x: Floats) -> Floats:
    return solver.polynomial_features(x / 10, DEGREE)


@cache
def samples() -> tuple[Sample, Sample]:
    """The training and test points. Each point's noise takes three numbers from a linear congruential generator."""
    x = np.concatenate([np.arange(1.0, LAST_X + 1), np.tile(TEST_X, REPEATS)])
    states = [SEED]
    for _ in range(3 * len(x)):
        states.append((1664525 * states[-1] + 1013904223) % 2**32)
    y = 40 + 6 * x - 0.3 * x * x + 8 * (np.reshape(states[1:], (-1, 3)).sum(axis=1) / 2**32 - 1.5)
    return Sample(x[:LAST_X], y[:LAST_X]), Sample(x[LAST_X:], y[LAST_X:])


@cache
def fitted(lam: float) -> solver.Fit:
    train, _ = samples()
    return solver.ridge(powers(train.x), train.y, lam, intercept="penalized")


@cache
def curve(lam: float) -> Floats:
    return fitted(lam).predict(powers(ALONG))


@cache
def run(lam: float) -> Run:
    _, test = samples()
    fit = fitted(lam)
    squares, beyond = (test.y - np.tile(fit.predict(powers(TEST_X)), REPEATS)) ** 2, test.x > LAST_X
    size = math.hypot(fit.intercept, *fit.coef)
    return Run(squares.mean(), squares[~beyond].mean(), squares[beyond].mean(), fit.intercept, size)


@cache
def evidence() -> dict[str, object]:
    """What every variant prints."""
    train, test = samples()

    def errors(standardize: bool) -> Floats:
        return solver.validation_error(
            powers(train.x), train.y, powers(test.x), test.y, TABULATED, standardize=standardize
        )

    return {
        "lambdas": TABULATED,
        "accurate": [run(lam).test for lam in TABULATED],
        "free": errors(False),
        "standardised": errors(True),
        "flat": np.mean((test.y - train.y.mean()) ** 2),
        "unpenalised": run(0.0),
        "spreads": powers(train.x).std(axis=0),
    }


@cache
def eigenvalues() -> tuple[float, float]:
    """The extremes for ΦᵀΦ, as printed. Squaring Φ's singular values avoids the rounding error under study."""
    design = np.column_stack([np.ones(LAST_X), powers(samples()[0].x)])
    largest, *_, smallest = np.linalg.svd(design, compute_uv=False) ** 2
    return float(f"{largest:.3g}"), float(f"{smallest:.2g}")


def by_elimination(order: list[int], lam: float) -> float:
    """The test error from the normal equations, summed in this order and solved in ordinary doubles.

    Only elementwise arithmetic is used, so that the rounding errors are the same on every machine.
    """
    train, test = samples()
    rows = np.column_stack([np.vander(train.x / 10, DEGREE + 1, increasing=True), train.y])
    system = lam * np.eye(DEGREE + 1, DEGREE + 2)
    for row in rows[order]:
        system += np.outer(row[:-1], row)
    for column in range(DEGREE + 1):
        pivot = column + int(abs(system[column:, column]).argmax())
        system[[column, pivot]] = system[[pivot, column]]
        require(system[column, column], "rounding left no pivot")
        lead = system[column] / system[column, column]
        system -= np.outer(system[:, column], lead)
        system[column] = lead
    return float(np.mean((test.y - np.tile(np.polyval(system[::-1, -1], TEST_X / 10), REPEATS)) ** 2))


def some_lambda(rng: Generator, lowest_power: int, highest_power: int) -> float:
    return times_powers_of_ten(one_of(rng, LEADING_DIGITS), [int(rng.integers(lowest_power, highest_power + 1))])[0]


def plot(lam: float) -> Plot:
    train, _ = samples()
    return Plot(
        [
            Guide([LAST_X, LAST_X], [-70, 110]),
            Curve(ALONG, curve(0.0), "λ = 0"),
            Curve(ALONG, curve(lam), "λ of this part"),
            Curve(ALONG, curve(0.01), "λ = 0.01"),
            Points(train.x, train.y, "training", style=NEUTRAL),
            Note(LAST_X, -50, "training points end here", "left"),
        ],
        Axis("x"),
        Axis("y", limits=(-70, 170)),
    )


def draw(rng: Generator) -> Variant:
    largest, smallest = eigenvalues()
    digits_at, beyond_at, share_at = some_lambda(rng, -13, -4), some_lambda(rng, -13, -9), some_lambda(rng, -4, -1)
    condition = (largest + digits_at) / (smallest + digits_at)
    lost = math.log10(condition)
    digits = Number(
        DIGITS - lost,
        abs_tol=0.1,
        marks=2,
        mistakes={
            "lost": lost,
            "natural_log": DIGITS - math.log(condition),
            "no_lambda": DIGITS - math.log10(largest / smallest),
        },
        credit={"lost": 0.5},
    )

    overall, inside = datasets.rounded([run(beyond_at).test, run(beyond_at).inside], 2).tolist()
    require(overall > 1.5 * inside, "extrapolation adds little to the error")
    # Of the 1,800 test points, the 100 at x = 12.25 and 12.5 lie beyond the training points.
    beyond = Number(
        18 * overall - 17 * inside,
        marks=2,
        mistakes={
            "difference": overall - inside,
            "equal_groups": 2 * overall - inside,
            "summed": 1800 * overall - 1700 * inside,
        },
        credit={"summed": 0.5},
    )
    w0, size = datasets.rounded([run(share_at).intercept, run(share_at).size], 1).tolist()
    share = Number(
        w0**2 / size**2,
        mistakes={"not_squared": w0 / size, "percentage": 100 * w0**2 / size**2},
        credit={"percentage": 0.5},
    )

    order = rng.permutation(LAST_X).tolist()
    reordered = [by_elimination(order, lam) for lam in TABULATED]
    require(abs(reordered[0] / run(0.0).test - 1) > 0.3, "this order happens to come near the accurate error")
    train, test = samples()
    return Variant(
        values={
            **evidence(),
            "reordered": reordered,
            "largest": largest,
            "smallest": smallest,
            "digits_at": digits_at,
            "beyond_at": beyond_at,
            "share_at": share_at,
            "overall": overall,
            "inside": inside,
            "w0": w0,
            "size": size,
        },
        working={"condition": condition, "lost": lost, "lost_at_zero": math.log10(largest / smallest)},
        parts={"digits": digits, "beyond": beyond, "share": share},
        plots={"fits": plot(beyond_at)},
        experiment=Experiment(
            "ridge", 0.01, (train.x / 10, train.y), (test.x / 10, test.y), "test", degree=DEGREE, intercept="penalized"
        ),
    )

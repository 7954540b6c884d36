import numpy as np
from numpy.random import Generator

from regquiz import Choice, Integer, Number, Variant, carry, datasets, fairness, require, solver
from regquiz.authoring.plots import Axis, Curve, Plot

from .._shared.samples import to_significant

DEGREES = list(range(1, 9))
TRAINING_ROWS, HELD_OUT_ROWS = 15, 10
HELD_OUT_SETS = 60  # drawn at once, since few have the planned winner
MARGIN = 1.1


def plan(rng: Generator) -> int:
    # The highest degree never wins, or choosing on training error would score.
    return int(rng.integers(len(DEGREES) - 1))


def draw(rng: Generator, plan: int) -> Variant:
    amplitude = rng.uniform(2, 6)
    curve = datasets.polynomial_curve(rng, DEGREES[plan], noise=0.5 * amplitude, amplitude=amplitude)
    train = curve.sample(rng, TRAINING_ROWS)
    x, y = curve.sample(rng, HELD_OUT_SETS * HELD_OUT_ROWS, x_decimals=3, inside=train.x)
    X, X_held_out = (solver.polynomial_features(values, DEGREES[-1]) for values in (train.x, x))
    fits = {degree: solver.least_squares(X[:, :degree], train.y) for degree in DEGREES}
    training = to_significant(np.array([fit.mse(X[:, :degree], train.y) for degree, fit in fits.items()]), 3)
    require(training[-1] < training[-2], "the two least training errors print alike")

    residuals = np.array([fit.residuals(X_held_out[:, :degree], y) for degree, fit in fits.items()])
    errors = (residuals**2).reshape(len(DEGREES), HELD_OUT_ROWS, HELD_OUT_SETS).mean(axis=1).T
    winners, ranked = errors.argmin(axis=1), np.sort(errors)
    validating = np.flatnonzero((winners == plan) & (ranked[:, 1] > MARGIN * ranked[:, 0]))
    testing = np.flatnonzero(errors[:, plan] > MARGIN * ranked[:, 0])
    require(len(validating) and len(testing), "no two sets have the planned winners")
    validation, test = (to_significant(errors[rng.choice(sets)], 3) for sets in (validating, testing))
    test_winner = DEGREES[test.argmin()]

    degree = Choice(
        DEGREES[fairness.clear_winner(validation)],
        options=DEGREES,
        mistakes={"highest": DEGREES[-1], "least_test_error": test_winner if test_winner != DEGREES[-1] else None},
    )
    count = Integer(carry.pick(degree.answer, DEGREES) + 1, mistakes={"no_intercept": DEGREES[plan]})
    report = Number(
        carry.pick(degree.answer, test), mistakes={"validation_error": validation[plan], "best_test_error": test.min()}
    )
    columns = {"training": training, "validation": validation, "test": test}
    curves = [Curve(DEGREES, column, name, markers=True) for name, column in columns.items()]
    return Variant(
        values={"degrees": DEGREES, **columns},
        working={"winner": plan},
        parts={"degree": degree, "count": count, "report": report},
        plots={"errors": Plot(curves, Axis("Degree", ticks=DEGREES), Axis("MSE (log scale)", log=True))},
    )

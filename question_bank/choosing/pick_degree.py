import numpy as np
from numpy.random import Generator

from regquiz import Choice, Integer, Number, Variant, carry, datasets, fairness, require, solver
from regquiz.authoring.plots import Axis, Plot

from .._shared.mistakes import arising
from .._shared.plotting import named_curves
from .._shared.rounding import each_significant
from .._shared.screening import clear_winners

DEGREES = list(range(1, 9))
TRAINING_ROWS, HELD_OUT_ROWS = 15, 10
HELD_OUT_SETS = 60  # drawn at once, since few have the planned winner
MARGIN = 0.1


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
    training = each_significant(np.array([fit.mse(X[:, :degree], train.y) for degree, fit in fits.items()]), 3)
    require(training[-1] < training[-2], "the two least training errors print alike")

    residuals = np.array([fit.residuals(X_held_out[:, :degree], y) for degree, fit in fits.items()])
    errors = (residuals**2).reshape(len(DEGREES), HELD_OUT_ROWS, HELD_OUT_SETS).mean(axis=1).T
    validating = np.flatnonzero(clear_winners(errors, MARGIN) == plan)
    testing = np.flatnonzero(errors[:, plan] > (1 + MARGIN) * errors.min(axis=1))
    require(len(validating) and len(testing), "no two sets have the planned winners")
    validation, test = (each_significant(errors[rng.choice(sets)], 3) for sets in (validating, testing))
    test_winner = DEGREES[test.argmin()]

    degree = Choice(
        DEGREES[fairness.clear_winner(validation)],
        options=DEGREES,
        mistakes=arising(DEGREES[plan], {"highest": DEGREES[-1], "least_test_error": test_winner}),
    )
    count = Integer(carry.pick(degree.answer, DEGREES) + 1, mistakes={"no_intercept": DEGREES[plan]})
    report = Number(
        carry.pick(degree.answer, test), mistakes={"validation_error": validation[plan], "best_test_error": test.min()}
    )
    columns = {"training": training, "validation": validation, "test": test}
    curves = named_curves(DEGREES, columns, markers=True)
    return Variant(
        values={"degrees": DEGREES, **columns},
        working={"winner": plan},
        parts={"degree": degree, "count": count, "report": report},
        plots={"errors": Plot(curves, Axis("Degree", ticks=DEGREES), Axis("MSE (log scale)", log=True))},
    )

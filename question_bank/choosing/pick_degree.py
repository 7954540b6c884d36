import numpy as np
from numpy.random import Generator

from regquiz import Choice, Integer, Number, Variant, carry, datasets, fairness, require, solver
from regquiz.authoring.plots import Axis, Plot

from .._shared.held_out import require_agreement, require_beats_flat_line
from .._shared.lambdas import ENDS_ABOVE
from .._shared.mistakes import arising
from .._shared.plotting import named_curves
from .._shared.rounding import each_significant

DEGREES = list(range(1, 10))
TRAINING_ROWS, HELD_OUT_ROWS = 13, 40


def plan(rng: Generator) -> int:
    """The place of the true degree, which leaves room to underfit and to overfit."""
    return int(rng.integers(1, len(DEGREES) - 2))


def draw(rng: Generator, plan: int) -> Variant:
    amplitude = rng.uniform(2, 6)
    curve = datasets.polynomial_curve(rng, DEGREES[plan], noise=0.35 * amplitude, amplitude=amplitude)
    train = curve.sample(rng, TRAINING_ROWS)
    samples = [train, *(curve.sample(rng, HELD_OUT_ROWS, x_decimals=3, inside=train.x) for _ in range(2))]
    powers = [solver.polynomial_features(sample.x, DEGREES[-1]) for sample in samples]
    fits = {degree: solver.least_squares(powers[0][:, :degree], train.y) for degree in DEGREES}
    training, validation, test = (
        each_significant(np.array([fit.mse(X[:, :degree], sample.y) for degree, fit in fits.items()]), 3)
        for X, sample in zip(powers, samples, strict=True)
    )
    require(fairness.clear_winner(validation) == plan, "the true degree does not win")
    require(min(validation[0], validation[-1]) >= ENDS_ABOVE * validation[plan], "the error hardly rises at one end")
    require(training[-1] < training[-2], "the two least training errors print alike")
    require(validation[plan] != test[plan], "the validation and test errors print alike")
    require_beats_flat_line(validation[plan], train.y, samples[1].y)
    require_agreement(validation[plan], test[plan])
    test_winner = DEGREES[test.argmin()]

    degree = Choice(
        DEGREES[plan],
        options=DEGREES,
        mistakes=arising(DEGREES[plan], {"highest": DEGREES[-1], "least_test_error": test_winner}),
    )
    count = Integer(carry.pick(degree.answer, DEGREES) + 1, mistakes={"no_intercept": DEGREES[plan]})
    report = Number(
        carry.pick(degree.answer, test),
        abs_tol=0,
        mistakes=arising(test[plan], {"validation_error": validation[plan], "best_test_error": test.min()}),
    )
    columns = {"training": training, "validation": validation, "test": test}
    curves = named_curves(DEGREES, columns, markers=True)
    return Variant(
        values={"degrees": DEGREES, **columns},
        working={"winner": plan},
        parts={"degree": degree, "count": count, "report": report},
        plots={"errors": Plot(curves, Axis("Degree", ticks=DEGREES), Axis("MSE (log scale)", log=True))},
    )

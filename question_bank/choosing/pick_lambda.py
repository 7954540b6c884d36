import numpy as np
from numpy.random import Generator

from regquiz import Choice, Experiment, Number, Variant, carry, fairness, require
from regquiz.authoring.conventions import Convention

from .._shared.held_out import agree, require_agreement, require_beats_flat_line, require_optimism
from .._shared.lambdas import grid_around, inner_place, ladder
from .._shared.mistakes import arising
from .._shared.plotting import errors_plot
from .._shared.polynomials import RidgePolynomials, curve_for
from .._shared.rounding import each_significant

DEGREE, TRAINING_ROWS, HELD_OUT_ROWS = 9, 10, 40
TEST_SETS_TRIED = 3


def plan(rng: Generator) -> int:
    return inner_place(rng)


def draw(rng: Generator, plan: int, convention: Convention) -> Variant:
    curve = curve_for(rng, plan)
    train = curve.sample(rng, TRAINING_ROWS)
    held_out = curve.sample(rng, HELD_OUT_ROWS, x_decimals=3, inside=train.x)
    factor = convention.ridge.factor_on(train.y)
    rungs = ladder(-7, 11, factor)
    fits = RidgePolynomials(train, DEGREE, rungs, objective=convention.ridge)
    validation = fits.errors(held_out)
    grid = grid_around(rng, validation, plan)
    require_beats_flat_line(validation[grid][plan], train.y, held_out.y)
    training = fits.training_errors()
    require_optimism(training[grid], validation[grid])

    # An unlucky test set is replaced on its own, since few draws get this far.
    for _ in range(TEST_SETS_TRIED):
        test = fits.errors(curve.sample(rng, HELD_OUT_ROWS, x_decimals=3, inside=train.x))
        if agree(validation[grid][plan], test[grid][plan]):
            break
    require_agreement(validation[grid][plan], test[grid][plan])
    columns = {"training": training, "validation": validation, "test": test}
    columns = {name: each_significant(column[grid], 3) for name, column in columns.items()}
    training, validation, test = columns.values()
    require(training[0] < training[1], "the two least training errors print alike")

    lambdas = rungs[grid].tolist()
    lures = {"least_training_error": lambdas[0], "least_test_error": lambdas[np.argmin(test)]}
    choice = Choice(
        lambdas[fairness.clear_winner(validation)], options=lambdas, marks=2, mistakes=arising(lambdas[plan], lures)
    )
    require(validation[plan] != test[plan], "the validation and test errors print alike")
    report = Number(
        carry.pick(choice.answer, test),
        abs_tol=0,
        mistakes=arising(test[plan], {"validation_error": validation[plan], "best_test_error": test.min()}),
    )
    return Variant(
        values={"lambdas": lambdas, **columns},
        working={"winner": plan},
        parts={"choice": choice, "report": report},
        plots={"errors": errors_plot(lambdas, columns)},
        experiment=Experiment("ridge", lambdas[plan], train, held_out, degree=DEGREE, factor=factor),
    )

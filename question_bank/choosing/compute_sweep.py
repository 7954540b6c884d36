import numpy as np
from numpy.random import Generator

from regquiz import Choice, Experiment, Number, Table, Variant, carry, datasets, require
from regquiz.authoring.conventions import Convention
from regquiz.decimals import to_text

from .._shared.columns import standardised
from .._shared.held_out import require_beats_flat_line, require_optimism
from .._shared.lambdas import grid_around, grid_for_own_data, inner_place, ladder
from .._shared.plotting import errors_plot
from .._shared.polynomials import RidgePolynomials, curve_for, fits_plot
from .._shared.software import ridge_argument

DEGREE, ROWS = 10, 12


def plan(rng: Generator) -> int:
    return inner_place(rng)


def own_samples(rng: Generator, data: datasets.Dataset) -> tuple[datasets.Sample, datasets.Sample, str]:
    """One feature, rescaled to [-1, 1], with both ends in the training set so that nothing is extrapolated."""
    table = data.sample(rng, 2 * ROWS, 1)
    x = standardised(table.X, 6)[:, 0]
    x = datasets.rounded(2 * (x - x.min()) / np.ptp(x) - 1, 2)
    require(len(set(x.tolist())) >= ROWS, "the feature takes too few different values")
    order = np.argsort(x, kind="stable")
    order[[-2, -1]] = order[[-1, -2]]  # The rows alternate between the sets, and the last must be a training row.
    y = datasets.rounded(table.y, max(0, 3 - int(np.log10(np.ptp(table.y) or 1))))
    train, held_out = order[::2], order[1::2]
    return datasets.Sample(x[train], y[train]), datasets.Sample(x[held_out], y[held_out]), table.features[0]


def draw(rng: Generator, plan: int, data: datasets.Dataset | None, convention: Convention) -> Variant:
    if data:
        train, held_out, feature = own_samples(rng, data)
        require(np.ptp(train.y), "the target is constant in this sample")
    else:
        curve, feature = curve_for(rng, plan), ""
        train = curve.sample(rng, ROWS)
        held_out = curve.sample(rng, ROWS, inside=train.x)
    ridge = convention.software_ridge
    factor = ridge.factor_on(train.y)
    rungs = ladder(-7, 11, factor)
    fits = RidgePolynomials(train, DEGREE, rungs, objective=ridge)
    validation = fits.errors(held_out)
    grid = (grid_for_own_data if data else grid_around)(rng, validation, plan)
    lambdas, positions = rungs[grid].tolist(), range(len(rungs))[grid]
    winner = int(validation[grid].argmin())
    errors = np.column_stack([fits.training_errors(), validation])[grid]
    if not data:
        require_beats_flat_line(errors[winner, 1], train.y, held_out.y)
        require_optimism(errors[:, 0], errors[:, 1])

    def errors_of(models: RidgePolynomials) -> datasets.Floats:
        return np.column_stack([models.training_errors(), models.errors(held_out)])

    fit, norms = fits.grid[positions[winner]], fits.norms()[grid]
    shown = {f"λ = {to_text(lambdas[at])}": positions[at] for at in (0, winner, -1)}

    table = Table(
        errors,
        rows=[to_text(lam) for lam in lambdas],
        columns=["Training MSE", "Validation MSE"],
        corner=r"$\lambda$",
        marks=5,
        mistakes={
            "intercept_penalised": errors_of(RidgePolynomials(train, DEGREE, lambdas, "penalized", ridge)),
            "as_plain": errors_of(RidgePolynomials(train, DEGREE, lambdas)) if ridge.changes_strength else None,
            "summed": ROWS * errors,
            "root": np.sqrt(errors),
        },
        credit={"summed": 0.5, "root": 0.5},
    )
    best = Choice(
        carry.position_of_least(table.answer[:, 1]),
        options=lambdas,
        mistakes={"least_training_error": lambdas[0] if winner else None},
    )
    norm = Number(
        carry.pick(best.answer, norms),
        mistakes={"squared": norms[winner] ** 2, "intercept_included": np.hypot(norms[winner], fit.intercept)},
    )
    return Variant(
        values={"train": train, "held_out": held_out, "lambdas": lambdas, "feature": feature, "data": data, "L2": ridge}
        | {"alpha": ridge_argument(convention, ROWS)},
        working={"fit": fit, "mse": errors, "norms": norms, "winner": winner},
        parts={"errors": table, "best": best, "norm": norm},
        plots={
            "fits": fits_plot(fits, shown, held_out),
            "errors": errors_plot(lambdas, {"training": errors[:, 0], "validation": errors[:, 1]}),
        },
        data={
            "split": ["train"] * ROWS + ["validation"] * ROWS,
            "x": np.r_[train.x, held_out.x],
            "y": np.r_[train.y, held_out.y],
        },
        experiment=Experiment("ridge", lambdas[winner], train, held_out, degree=DEGREE, factor=factor),
    )

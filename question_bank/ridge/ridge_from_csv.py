import numpy as np
from numpy.random import Generator

from regquiz import Experiment, Number, Table, Variant, Vector, datasets, require, solver
from regquiz.authoring.conventions import Convention

from .._shared.columns import require_varying
from .._shared.raw_tables import ROWS, RawTable, as_levels, in_mixed_units, own_table
from .._shared.rounding import significant
from .._shared.software import ridge_argument

FEATURES, TRAINING_ROWS = 4, 24
SMALLEST = 0.1  # weight or intercept, since tolerances here are relative


def simulated(rng: Generator) -> RawTable:
    Z, y, _ = datasets.sparse_linear(rng, ROWS, FEATURES, FEATURES, correlation=0.5, noise=2)
    return RawTable(in_mixed_units(rng, Z), as_levels(rng, y))


def draw(rng: Generator, data: datasets.Dataset | None, convention: Convention) -> Variant:
    raw = own_table(rng, data, FEATURES) if data else simulated(rng)
    (X, X_valid), (y, y_valid) = np.split(raw.X, [TRAINING_ROWS]), np.split(raw.y, [TRAINING_ROWS])
    require_varying(np.column_stack([X, y]))
    ridge = convention.software_ridge
    factor = ridge.factor_on(y)
    printed = significant(int(rng.integers(2, 16)) / factor, 2)
    lam = factor * printed  # the solver's
    scaling = solver.scaling(X)
    Z, Z_valid = scaling.apply(X), scaling.apply(X_valid)
    fit, unscaled = solver.ridge(Z, y, lam), solver.ridge(X, y, lam)
    # The error is averaged where it should be summed, or the other way round.
    misscaled = solver.ridge(Z, y, printed if ridge.is_per_row else TRAINING_ROWS * lam)
    slip = "as_plain" if ridge.is_per_row else "mean_error"
    penalised = solver.ridge(Z, y, lam, intercept="penalized")
    require(min(*abs(fit.coef), abs(fit.intercept)) > SMALLEST, "a weight is nearly zero")

    def errors_of(model: solver.Fit) -> datasets.Floats:
        return np.array([model.mse(Z, y), model.mse(Z_valid, y_valid)])

    weights = Vector(
        fit.coef,
        rel_tol=0.002,  # tight enough to tell the two divisors of the SD apart
        marks=3,
        mistakes={
            "unscaled": unscaled.coef,
            "sample_sd": solver.ridge(Z * np.sqrt(1 - 1 / TRAINING_ROWS), y, lam).coef,
            "scaled_on_all_rows": solver.ridge(solver.standardize(raw.X)[:TRAINING_ROWS], y, lam).coef,
            slip: misscaled.coef,
            "original_units": fit.coef / scaling.scale,
        },
        credit={"sample_sd": 0.5, "scaled_on_all_rows": 0.5, "original_units": 0.5},
    )
    intercept = Number(fit.intercept, mistakes={"penalised": penalised.intercept})
    predicted = intercept.answer + sum(weight * z for weight, z in zip(weights.answer, Z_valid[0], strict=True))
    terms = fit.coef * Z_valid[0]
    require(abs(float(predicted)) > (abs(fit.intercept) + abs(terms).sum()) / 1.8, "the prediction's terms cancel")
    prediction = Number(predicted, mistakes={"raw_features": fit.predict(X_valid[:1])[0]})
    mse = errors_of(fit)
    errors = Table(
        mse,
        rows=["Training", "Validation"],
        columns=["MSE"],
        corner="Rows",
        marks=2,
        mistakes={
            "root": np.sqrt(mse),
            "summed": mse * [len(y), len(y_valid)],
            "intercept_penalised": errors_of(penalised),
            slip: errors_of(misscaled),
        },
        credit={"root": 0.5, "summed": 0.5},
    )
    return Variant(
        values={"raw": raw, "lam": printed, "L2": ridge, "alpha": ridge_argument(convention, TRAINING_ROWS)},
        working={"scaling": scaling, "fit": fit, "z": Z_valid[0], "terms": terms, "mse": mse},
        parts={"weights": weights, "intercept": intercept, "prediction": prediction, "errors": errors},
        data={"split": ["train"] * len(y) + ["validation"] * len(y_valid), **raw.columns()},
        experiment=Experiment(
            "ridge", printed, (X, y), (X_valid, y_valid), names=raw.names, standardize=True, factor=factor
        ),
    )

import numpy as np
from numpy.random import Generator

from regquiz import Experiment, Number, Table, Variant, Vector, datasets, require, solver

from .._shared.columns import require_varying
from .._shared.raw_tables import ROWS, RawTable, in_mixed_units, own_table

FEATURES, TRAINING_ROWS = 4, 24
SMALLEST = 0.1  # weight or intercept, since tolerances here are relative


def simulated(rng: Generator) -> RawTable:
    Z, y, _ = datasets.sparse_linear(rng, ROWS, FEATURES, FEATURES, correlation=0.5, noise=2)
    return RawTable(in_mixed_units(rng, Z), datasets.rounded(rng.uniform(1.5, 4) * y + rng.integers(30, 80), 1))


def draw(rng: Generator, data: datasets.Dataset | None) -> Variant:
    raw = own_table(rng, data, FEATURES) if data else simulated(rng)
    lam = int(rng.integers(2, 16))
    (X, X_valid), (y, y_valid) = np.split(raw.X, [TRAINING_ROWS]), np.split(raw.y, [TRAINING_ROWS])
    require_varying(X)
    scaling = solver.scaling(X)
    Z, Z_valid = scaling.apply(X), scaling.apply(X_valid)
    fit, unscaled = solver.ridge(Z, y, lam), solver.ridge(X, y, lam)
    averaged, penalised = solver.ridge(Z, y, TRAINING_ROWS * lam), solver.ridge(Z, y, lam, intercept="penalized")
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
            "mean_error": averaged.coef,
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
            "mean_error": errors_of(averaged),
        },
        credit={"root": 0.5, "summed": 0.5},
    )
    return Variant(
        values={"raw": raw, "lam": lam},
        working={"scaling": scaling, "fit": fit, "z": Z_valid[0], "terms": terms, "mse": mse},
        parts={"weights": weights, "intercept": intercept, "prediction": prediction, "errors": errors},
        data={"split": ["train"] * len(y) + ["validation"] * len(y_valid), **raw.columns()},
        experiment=Experiment("ridge", lam, (X, y), (X_valid, y_valid), names=raw.names, standardize=True),
    )

"""The λ slider: the solver refits a question's model at every position, and each position is drawn when asked for."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from regquiz import solver
from regquiz.authoring.figures import to_svg
from regquiz.authoring.plots import Axis, Curve, Guide, Layer, Plot, Points
from regquiz.decimals import to_figures
from regquiz.solver.inputs import Floats
from regquiz.web.practice.records import Model, Rows

REACH = 12  # positions on each side of the question's own λ


@dataclass(frozen=True)
class Sweep:
    fits: solver.Grid
    samples: dict[str, Rows]
    errors: dict[str, Floats]  # the MSE on each sample, by position


@dataclass(frozen=True)
class Frame:
    """One position. Every number is already text."""

    lam: str
    errors: dict[str, str]
    weights: dict[str, str]
    pictures: dict[str, str]  # SVG by alt text


@lru_cache(maxsize=64)
def sweep(model: Model) -> Sweep:
    X, y = _features(model, model.train), model.train.y
    centre, decades = model.lam or 1.0, 3.0
    if model.method == "lasso":
        # Nothing moves once every weight is zero, so the slider ends just beyond there.
        top = solver.lambda_max(X, y, model.intercept, model.standardize)
        decades = float(np.log10(max(1.2 * top / centre, 10)))
    lambdas = [float(f"{centre * 10**power:.3g}") for power in np.linspace(-decades, decades, 2 * REACH + 1)]
    lambdas[REACH] = centre
    grid = solver.lasso_grid if model.method == "lasso" else solver.ridge_grid
    fits = grid(X, y, lambdas, model.intercept, model.standardize)
    samples = {"training": model.train} | ({model.held_out_name: model.held_out} if model.held_out else {})
    return Sweep(fits, samples, {name: fits.mse(_features(model, rows), rows.y) for name, rows in samples.items()})


@lru_cache(maxsize=256)
def frame(model: Model, position: int) -> Frame:
    """`position` runs from 0 to 2·REACH."""
    swept = sweep(model)
    fit, lam = swept.fits[position], _text(swept.fits.lambdas[position])
    names = model.names or [f"w{number + 1}" for number in range(len(fit.coef))]
    intercept = {} if model.intercept == "none" else {"intercept": _text(fit.intercept)}
    plots = {
        f"The fit at λ = {lam}, with the data": _fit_plot(model, swept, fit),
        f"Mean squared error against λ, marked at {lam}": _error_plot(swept, position),
        f"Each weight against λ, marked at {lam}": _weight_plot(swept, position),
    }
    return Frame(
        lam,
        {name: _text(errors[position]) for name, errors in swept.errors.items()},
        intercept | {name: _text(weight) for name, weight in zip(names, fit.coef, strict=False)},
        {alt: to_svg(plot) for alt, plot in plots.items()},
    )


def _text(value: float) -> str:
    return to_figures(value, 4).replace("-", "−")


def _features(model: Model, rows: Rows) -> Floats:
    return solver.polynomial_features(rows.X, model.degree) if model.degree else np.array(rows.X)


def _fit_plot(model: Model, swept: Sweep, fit: solver.Fit) -> Plot:
    """A curve where there is one x, and otherwise predicted against observed. The axes stay still as λ moves."""
    y = np.concatenate([rows.y for rows in swept.samples.values()])
    margin = 0.25 * float(np.ptp(y)) or 1.0
    limits = (float(y.min()) - margin, float(y.max()) + margin)
    layers: list[Layer]
    if len(model.train.X[0]) > 1:
        layers = [Points(rows.y, fit.predict(rows.X), name) for name, rows in swept.samples.items()]
        return Plot([*layers, Guide(limits, limits)], Axis("observed y", limits), Axis("predicted y", limits), "small")
    layers = [Points(np.ravel(rows.X), rows.y, name) for name, rows in swept.samples.items()]
    x = np.concatenate([np.ravel(rows.X) for rows in swept.samples.values()])
    across = np.linspace(x.min(), x.max(), 150)
    curve = Curve(across, fit.predict(solver.polynomial_features(across, model.degree or 1)), style=0)
    return Plot([*layers, curve], Axis("x"), Axis("y", limits), "small")


def _error_plot(swept: Sweep, position: int) -> Plot:
    curves = [Curve(swept.fits.lambdas, errors, name) for name, errors in swept.errors.items()]
    errors = np.array(list(swept.errors.values()))
    wide = bool(errors.max() > 20 * errors.min() > 0)
    return _against_lambda(swept, position, curves, errors, Axis("MSE", log=wide))


def _weight_plot(swept: Sweep, position: int) -> Plot:
    paths = swept.fits.coefs.T
    return _against_lambda(swept, position, [Curve(swept.fits.lambdas, path) for path in paths], paths, Axis("weights"))


def _against_lambda(swept: Sweep, position: int, curves: list[Curve], heights: Floats, axis: Axis) -> Plot:
    lam = swept.fits.lambdas[position]
    here = [Guide([lam, lam], [heights.min(), heights.max()])]
    dots = [Points([lam], [row[position]], style=style) for style, row in enumerate(heights)]
    return Plot([*curves, *here, *dots], Axis("λ", log=True), axis, "small")

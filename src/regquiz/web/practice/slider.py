"""The λ slider: the solver refits a question's model at every position, and each position is drawn when asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from regquiz import solver
from regquiz.authoring.figures import COLOURS, DASHES, to_svg
from regquiz.authoring.plots import Axis, Curve, Guide, Layer, Plot, Points
from regquiz.decimals import to_figures
from regquiz.solver.inputs import Floats
from regquiz.web.practice.records import Rows, SliderData

_REACH = 12  # positions on each side of the question's own λ
_MOST_POINTS = 150  # of one sample, in a picture
_MARKERS = "●▲■◆▼✚✖★"  # the plots' own, as text


@dataclass(frozen=True)
class Sweep:
    """Each array has λ along its first axis. The weights are those that the penalty acts on."""

    strengths: Floats  # as the question would print them
    fits: solver.Grid
    intercepts: Floats
    weights: Floats
    samples: dict[str, Rows]
    errors: dict[str, Floats]  # the MSE on each sample


@dataclass(frozen=True)
class Weight:
    """One weight's value, and how its path is drawn."""

    name: str
    value: str
    colour: str
    dashes: tuple[float, ...]
    marker: str
    beaded: bool


@dataclass(frozen=True)
class SliderFrame:
    """One position. Every number is already text."""

    lam: str
    errors: dict[str, str]
    intercept: str | None
    weights: list[Weight]
    standardized: bool
    pictures: dict[str, str]  # SVG by alt text


def offsets(data: SliderData) -> range:
    """The slider's positions, counted from the question's own λ. Nothing lies below a λ of zero."""
    return range(-_REACH, _REACH + 1) if data.lam else range(2 * _REACH + 1)


@lru_cache(maxsize=64)
def sweep(data: SliderData) -> Sweep:
    X, y = _features(data, data.train), data.train.y
    centre, decades = data.lam or 1.0, 3.0  # the slider runs that many powers of ten each way
    if data.method == "lasso":
        # Nothing moves once every weight is zero, so the slider ends just beyond there.
        top = solver.lambda_max(X, y, data.intercept, data.standardize) / data.factor
        decades = float(np.log10(max(1.2 * top / centre, 10)))
    lambdas = [float(f"{centre * 10**power:.3g}") for power in np.linspace(-decades, decades, len(offsets(data)))]
    lambdas[offsets(data).index(0)] = data.lam
    grid = solver.lasso_grid if data.method == "lasso" else solver.ridge_grid
    fits = grid(X, y, data.factor * np.array(lambdas), data.intercept, data.standardize)
    intercepts, weights = fits.intercepts, fits.coefs
    if data.standardize:
        # The solver answers in the data's own units.
        scaling = solver.scaling(X)
        intercepts, weights = intercepts + weights @ scaling.mean, weights * scaling.scale
    samples = {"training": data.train} | ({data.held_out_name: data.held_out} if data.held_out else {})
    errors = {name: fits.mse(_features(data, rows), rows.y) for name, rows in samples.items()}
    return Sweep(np.array(lambdas), fits, intercepts, weights, samples, errors)


@lru_cache(maxsize=256)
def frame(data: SliderData, offset: int) -> SliderFrame:
    swept, position = sweep(data), offsets(data).index(offset)
    lam, values = _text(swept.strengths[position]), swept.weights[position]
    names = data.names or [f"{data.weight}{number + 1}" for number in range(len(values))]
    plots = {
        f"The fit at {data.strength} = {lam}, with the data": _fit_plot(data, swept, swept.fits[position]),
        f"Mean squared error against {data.strength}, marked at {lam}": _error_plot(data, swept, position),
        f"Each weight against {data.strength}, marked at {lam}": _against_lambda(
            data, swept, position, swept.weights.T, Axis("weights")
        ),
    }
    return SliderFrame(
        lam,
        {name: _text(errors[position]) for name, errors in swept.errors.items()},
        None if data.intercept == "none" else _text(swept.intercepts[position]),
        [_weight(number, name, value) for number, (name, value) in enumerate(zip(names, values, strict=False))],
        data.standardize,
        {alt: to_svg(plot) for alt, plot in plots.items()},
    )


def _weight(number: int, name: str, value: float) -> Weight:
    style = number % len(COLOURS)
    return Weight(name, _text(value), COLOURS[style], DASHES[style], _MARKERS[style], _is_beaded(number))


def _is_beaded(number: int) -> bool:
    """Once the styles run out, a path is told apart by markers all along it."""
    return number >= len(COLOURS)


def _text(value: float) -> str:
    return to_figures(value, 4).replace("-", "−")


def _features(data: SliderData, rows: Rows) -> Floats:
    return solver.polynomial_features(rows.X, data.degree) if data.degree else np.array(rows.X)


def _fit_plot(data: SliderData, swept: Sweep, fit: solver.Fit) -> Plot:
    """A curve where there is one x, and otherwise predicted against observed. The axes stay still as λ moves."""
    y = np.concatenate([rows.y for rows in swept.samples.values()])
    margin = 0.25 * float(np.ptp(y)) or 1.0
    limits = (float(y.min()) - margin, float(y.max()) + margin)
    layers: list[Layer]
    if len(data.train.X[0]) > 1:
        layers = [_points(np.array(rows.y), fit.predict(rows.X), name) for name, rows in swept.samples.items()]
        return Plot([*layers, Guide(limits, limits)], Axis("observed y", limits), Axis("predicted y", limits), "small")
    layers = [_points(np.ravel(rows.X), np.array(rows.y), name) for name, rows in swept.samples.items()]
    x = np.concatenate([np.ravel(rows.X) for rows in swept.samples.values()])
    across = np.linspace(x.min(), x.max(), 150)
    curve = Curve(across, fit.predict(solver.polynomial_features(across, data.degree or 1)), style=0)
    return Plot([*layers, curve], Axis("x"), Axis("y", limits), "small")


def _points(x: Floats, y: Floats, name: str) -> Points:
    """A large sample is thinned and drawn faintly, so that it does not bury the fit."""
    # At random, since a sample that repeats its x values would alias with a regular step.
    kept = np.random.default_rng(0).permutation(len(x))[:_MOST_POINTS]
    return Points(x[kept], y[kept], name, faint=len(x) > 40)


def _error_plot(data: SliderData, swept: Sweep, position: int) -> Plot:
    errors = np.array(list(swept.errors.values()))
    wide = bool(errors.max() > 20 * errors.min() > 0)
    return _against_lambda(data, swept, position, errors, Axis("MSE", log=wide), list(swept.errors))


def _against_lambda(
    data: SliderData, swept: Sweep, position: int, paths: Floats, axis: Axis, labels: Sequence[str] = ()
) -> Plot:
    """The axis is logarithmic, so a λ of zero is left off it."""
    lambdas = swept.strengths
    lam, shown = lambdas[position], lambdas > 0
    layers: list[Layer] = [
        Curve(lambdas[shown], path[shown], labels[number] if labels else "", markers=_is_beaded(number))
        for number, path in enumerate(paths)
    ]
    if lam:
        layers.append(Guide([lam, lam], [paths.min(), paths.max()]))
        layers += [Points([lam], [path[position]], style=number) for number, path in enumerate(paths)]
    return Plot(layers, Axis(data.strength, log=True), axis, "small")

import numpy as np
from numpy.random import Generator

from regquiz import Code, Variant, datasets, require, solver
from regquiz.authoring.datasets import Floats

from .._shared.lambdas import LEADING_DIGITS, times_powers_of_ten
from .._shared.picks import one_of
from .._shared.programs import told_apart

ROWS, SAMPLES, NEW_POINTS = 12, 20, 5


def squared_bias(predictions: Floats, truth: Floats) -> Floats:
    """`predictions` ends in an axis of samples and one of points."""
    return np.asarray(((predictions.mean(axis=-2) - truth) ** 2).mean(axis=-1))


def variance(predictions: Floats, ddof: int = 0) -> Floats:
    return np.asarray(predictions.var(axis=-2, ddof=ddof).mean(axis=-1))


def draw(rng: Generator) -> Variant:
    noise, degree = int(rng.integers(2, 5)), int(rng.integers(6, 10))
    curve, level = datasets.smooth_curve(rng, amplitude=5), int(rng.integers(3, 9))
    x = curve.sample(rng, ROWS).x
    x_new = curve.sample(rng, NEW_POINTS, inside=x).x
    Y = datasets.rounded(level + curve(x) + noise * datasets.normal(rng, SAMPLES, ROWS), 2)
    truth = datasets.rounded(level + curve(x_new), 2)
    lams = times_powers_of_ten(one_of(rng, LEADING_DIGITS), (-5, -2, 1))
    powers, new_powers = (solver.polynomial_features(each, degree) for each in (x, x_new))

    def predicted(intercept: solver.Intercept) -> Floats:
        """By λ, sample and point. A fit is linear in y, so one for each unit vector serves every sample."""
        fits = [solver.ridge_grid(powers, unit, lams, intercept=intercept) for unit in np.eye(ROWS)]
        return Y @ np.stack([fit.predict(new_powers) for fit in fits], axis=1)

    right, penalised = predicted("free"), predicted("penalized")
    biases, variances = squared_bias(right, truth), variance(right)
    totals = biases + variances
    require((np.diff(biases) > 0).all(), "the bias does not rise with λ")
    require(min(totals[0], totals[2]) > 1.2 * totals[1], "the middle λ does not clearly win")

    slips = {
        "intercept_penalised": penalised[1, 0],
        "power_short": solver.ridge(powers[:, :-1], Y[0], lams[1]).predict(new_powers[:, :-1]),
        "mean_error": solver.ridge(powers, Y[0], ROWS * lams[1]).predict(new_powers),
    }
    one = {"x": x, "y": Y[0], "degree": degree, "lam": lams[1], "x_new": x_new}
    fit = Code(right[1, 0], "fit_predict", one, marks=2, mistakes=told_apart(right[1, 0], slips))

    # Another model's predictions, so that this part neither needs the last one nor gives it away.
    P = datasets.rounded(truth + 1.5 * datasets.normal(rng, NEW_POINTS) + datasets.normal(rng, 8, NEW_POINTS), 1)
    bias, spread = squared_bias(P, truth), variance(P)
    slips = {
        "sample_variance": [bias, variance(P, 1)],
        "averaged_first": [(P.mean() - truth.mean()) ** 2, spread],
        "total_error": [bias + spread, spread],
        "pooled": [bias, P.var()],
    }
    mistakes, credit = told_apart([bias, spread], slips), {"sample_variance": 0.5}
    split = Code([bias, spread], "decompose", {"P": P, "truth": truth}, marks=2, mistakes=mistakes, credit=credit)

    slips = {
        "intercept_penalised": np.r_[squared_bias(penalised, truth), variance(penalised)],
        "sample_variance": np.r_[biases, variance(right, 1)],
        "total_error": np.r_[totals, variances],
        "interleaved": np.c_[biases, variances].ravel(),
    }
    simulation = Code(
        np.r_[biases, variances],
        "simulate_fits",
        {"x": x, "Y": Y, "degree": degree, "lams": lams, "x_new": x_new, "truth": truth},
        marks=3,
        mistakes=told_apart(np.r_[biases, variances], slips),
        credit=dict.fromkeys(slips, 0.5) | {"interleaved": 0.75},
    )
    return Variant(
        values={"degree": degree},
        working={"lams": lams, "biases": biases, "variances": variances, "totals": totals},
        parts={"fit": fit, "split": split, "simulation": simulation},
    )

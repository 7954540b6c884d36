from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from regquiz import Experiment, Integer, Selection, Variant, Vector, datasets, fairness, require, solver
from regquiz.authoring.conventions import Convention
from regquiz.authoring.plots import Axis, Curve, Guide, Plot
from regquiz.decimals import exact

from .._shared.columns import MOST_CONDITION, standardised, without_near_copies
from .._shared.mistakes import arising
from .._shared.names import flagged, numbered
from .._shared.rounding import significant
from .._shared.software import argument

ROWS, FEATURES = 40, 8
SMALLEST_SURVIVOR = 0.05


class Plan(NamedTuple):
    zeros: int
    disagreements: int


def plan(rng: Generator) -> Plan:
    # At least two, so that copying the earlier study's list earns nothing.
    return Plan(zeros=int(rng.integers(2, 7)), disagreements=int(rng.integers(2, 7)))


def path_plot(strengths: datasets.Floats, weights: datasets.Floats, names: list[str], lam: float) -> Plot:
    """The path is straight between its knots, so they are all that need be drawn."""
    curves = [Curve(strengths, column, name) for name, column in zip(names, weights.T, strict=True)]
    return Plot([Guide([lam, lam], [weights.min(), weights.max()]), *curves], Axis("λ"), Axis("lasso weight"))


def draw(rng: Generator, plan: Plan, data: datasets.Dataset | None, convention: Convention) -> Variant:
    if data:
        table = without_near_copies(rng, data.sample(rng, ROWS, min(FEATURES, max(4, len(data.features)))))
        names, target = list(table.features), table.target
        X, y = standardised(table.X), standardised(table.y[:, None])[:, 0]
    else:
        names, target = numbered("x", FEATURES), "y"
        X, y, _ = datasets.sparse_linear(rng, ROWS, FEATURES, FEATURES - plan.zeros, correlation=0.5, noise=1.5)
        X = standardised(X)

    require(np.linalg.cond(X - X.mean(axis=0)) < MOST_CONDITION, "no three features are far enough from dependent")
    path = solver.lasso_path(X, y)
    zero_counts = ((path.coefs[:-1] + path.coefs[1:]) == 0).sum(axis=1)
    wide = path.lambdas[:-1] > 1.4 * path.lambdas[1:]
    stretches = np.flatnonzero(wide & (zero_counts > 0) & (zero_counts < len(names) - 1))
    require(len(stretches), "no wide stretch of the path has both zeros and survivors")
    stretch = stretches[abs(zero_counts[stretches] - plan.zeros).argmin()]
    factor = convention.lasso.factor(ROWS)
    strengths = path.lambdas / float(factor)
    lam = significant(np.sqrt(strengths[stretch] * strengths[stretch + 1]), 2)
    fairness.require_away_from_knots(lam, strengths)
    plain = float(factor * exact(lam))
    fit = path.at(plain)
    zeroed = fit.coef == 0
    require(abs(fit.coef[~zeroed]).min() > SMALLEST_SURVIVOR, "a surviving weight is nearly zero")

    doubled = path.at(2 * plain).coef
    smallest = np.argsort(np.argsort(abs(path.coefs[-1]))) < zeroed.sum()
    wrong = {"survivors": ~zeroed, "alpha_is_lambda": path.at(2 * ROWS * lam).coef == 0, "lost_two": doubled == 0}
    wrong |= {"as_plain": path.at(lam).coef == 0, "smallest_least_squares": smallest}
    mistakes = arising(flagged(names, zeroed), {name: flagged(names, flags) for name, flags in wrong.items()})

    zeros = Selection(flagged(names, zeroed), options=names, marks=3, mistakes=mistakes)
    flipped = rng.permutation(len(names)) < min(plan.disagreements, len(names) - 1)
    listed = np.where(flipped, zeroed, ~zeroed)  # the features that the earlier study kept
    require(0 < listed.sum() < len(names), "the earlier study's list is empty or full")
    disagreements = sum(tick if on_list else 1 - tick for tick, on_list in zip(zeros.answer, listed, strict=True))
    return Variant(
        values={"lam": lam, "names": names, "target": target, "listed": flagged(names, listed), "data": data},
        working={
            "plain": plain,
            "alpha": argument(convention, factor / (2 * ROWS)),
            "fit": fit,
            "pulls": 2 * X.T @ fit.residuals(X, y),
            "extra": flagged(names, ~zeroed & ~listed),
            "missed": flagged(names, zeroed & listed),
        },
        parts={
            "zeros": zeros,
            "weights": Vector(
                fit.coef, abs_tol=0.01, marks=2, mistakes={"lost_two": doubled, "unpenalised": path.coefs[-1]}
            ).named(names),
            "compare": Integer(disagreements),
        },
        plots={"path": path_plot(strengths, path.coefs, names, lam)},
        data={**dict(zip(names, X.T, strict=True)), target: y},
        experiment=Experiment("lasso", lam, (X, y), names=names, factor=float(factor)),
    )

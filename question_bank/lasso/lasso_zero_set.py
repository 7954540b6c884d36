from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from regquiz import Experiment, Integer, Selection, Variant, Vector, datasets, fairness, require, solver
from regquiz.decimals import to_figures

from .._shared.samples import require_well_conditioned, standardised

ROWS, FEATURES = 40, 8
SMALLEST_SURVIVOR = 0.05


class Plan(NamedTuple):
    zeros: int
    disagreements: int


def plan(rng: Generator) -> Plan:
    # At least two, so that copying the earlier study's list earns nothing.
    return Plan(zeros=int(rng.integers(2, 7)), disagreements=int(rng.integers(2, 7)))


def draw(rng: Generator, plan: Plan, data: datasets.Dataset | None) -> Variant:
    if data:
        table = data.sample(rng, ROWS, min(FEATURES, max(4, len(data.features))))
        names, target = list(table.features), table.target
        X, y = standardised(table.X), standardised(table.y[:, None])[:, 0]
    else:
        names, target = [f"x{j + 1}" for j in range(FEATURES)], "y"
        X, y, _ = datasets.sparse_linear(rng, ROWS, FEATURES, FEATURES - plan.zeros, correlation=0.5, noise=1.5)
        X = standardised(X)

    require_well_conditioned(X)
    path = solver.lasso_path(X, y)
    zero_counts = ((path.coefs[:-1] + path.coefs[1:]) == 0).sum(axis=1)
    wide = path.lambdas[:-1] > 1.4 * path.lambdas[1:]
    stretches = np.flatnonzero(wide & (zero_counts > 0) & (zero_counts < len(names) - 1))
    require(len(stretches), "no wide stretch of the path has both zeros and survivors")
    stretch = stretches[abs(zero_counts[stretches] - plan.zeros).argmin()]
    lam = float(to_figures(np.sqrt(path.lambdas[stretch] * path.lambdas[stretch + 1]), 2))
    fairness.require_away_from_knots(lam, path.lambdas)
    fit = path.at(lam)
    zeroed = fit.coef == 0
    require(abs(fit.coef[~zeroed]).min() > SMALLEST_SURVIVOR, "a surviving weight is nearly zero")

    def named(flags: NDArray[np.bool_]) -> list[str]:
        return [name for name, flag in zip(names, flags.tolist(), strict=True) if flag]

    doubled = path.at(2 * lam).coef
    smallest = np.argsort(np.argsort(abs(path.coefs[-1]))) < zeroed.sum()
    wrong = {"survivors": ~zeroed, "alpha_is_lambda": path.at(2 * ROWS * lam).coef == 0, "lost_two": doubled == 0}
    wrong["smallest_least_squares"] = smallest
    # A wrong method can land on the key, or on another's answer; it is then no mistake to name.
    sets = [named(flags) for flags in (zeroed, *wrong.values())]
    mistakes = {name: sets[at] for at, name in enumerate(wrong, 1) if sets[at] not in sets[:at]}

    zeros = Selection(named(zeroed), options=names, marks=3, mistakes=mistakes)
    flipped = rng.permutation(len(names)) < min(plan.disagreements, len(names) - 1)
    listed = zeroed == flipped
    require(0 < listed.sum() < len(names), "the earlier study's list is empty or full")
    disagreements = sum(tick if on_list else 1 - tick for tick, on_list in zip(zeros.answer, listed, strict=True))
    return Variant(
        values={"lam": lam, "names": names, "target": target, "listed": named(listed), "data": data},
        working={
            "fit": fit,
            "pulls": 2 * X.T @ fit.residuals(X, y),
            "extra": named(~zeroed & ~listed),
            "missed": named(zeroed & listed),
        },
        parts={
            "zeros": zeros,
            "weights": Vector(
                fit.coef, abs_tol=0.01, marks=2, mistakes={"lost_two": doubled, "unpenalised": path.coefs[-1]}
            ).named(names),
            "compare": Integer(disagreements),
        },
        data={**dict(zip(names, X.T, strict=True)), target: y},
        experiment=Experiment("lasso", lam, (X, y), names=names),
    )

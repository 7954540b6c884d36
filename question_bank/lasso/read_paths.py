from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from regquiz import Integer, Matching, Ordering, Variant, require, solver
from regquiz.authoring.conventions import Convention
from regquiz.authoring.datasets import Floats
from regquiz.authoring.plots import Axis, Curve, Guide, Plot

from .._shared.mistakes import arising
from .._shared.names import numbered
from .._shared.picks import coin, one_of
from .._shared.rounding import significant

NAMES, METHODS = numbered("x", 4), ["ridge", "lasso"]
DESIGNS = 80  # drawn at once, since few give curves that are easy to tell apart


class Plan(NamedTuple):
    order: list[int]
    active: int
    lasso_plot: int
    natural: bool  # whether the axis shows ln λ or log₁₀ λ


def plan(rng: Generator) -> Plan:
    return Plan(rng.permutation(4).tolist(), int(rng.integers(1, 4)), int(rng.integers(1, 3)), coin(rng))


def _problem(rng: Generator, knots: Floats, rows: int) -> tuple[Floats, Floats]:
    """XᵀX and Xᵀy for standardised features that are built to enter, in column order, at these knots."""
    loadings = rng.normal(size=(DESIGNS, 4, 6))
    loadings /= np.linalg.norm(loadings, axis=2, keepdims=True)
    gram = rows * (0.85 * loadings @ loadings.transpose(0, 2, 1) + 0.15 * np.eye(4))
    signs = rng.choice([-1.0, 1.0], (DESIGNS, 4))
    xty, good = signs * knots / 2, np.ones(DESIGNS, dtype=bool)
    # At each knot, solve for the k weights that have entered. Then set Xᵀy so that the next feature enters there.
    for k, lam in enumerate([*knots[1:], 0], 1):
        w = np.linalg.solve(gram[:, :k, :k], (xty - signs * lam / 2)[:, :k, None])[..., 0]
        good &= (w * signs[:, :k] > 0.1 * abs(w).max(axis=1, keepdims=True)).all(axis=1)
        if k < 4:
            xty[:, k] += (gram[:, k, :k] * w).sum(axis=1)
    sizes = abs(w) / abs(w).max(axis=1, keepdims=True)
    good &= (sizes.min(axis=1) > 0.25) & (np.diff(np.sort(sizes)).min(axis=1) > 0.08)
    good &= (np.diff(sizes) > 0).any(axis=1)  # or ranking the least-squares weights would give the order
    require(good.any(), "no design has clearly separate paths")
    return gram[good.argmax()], xty[good.argmax()]


def draw(rng: Generator, plan: Plan, convention: Convention) -> Variant:
    rows = one_of(rng, (30, 40, 50, 60, 80))
    knots = rows * rng.uniform(3, 7) * np.exp(-np.cumsum([0, *rng.uniform(0.6, 0.75, 3)]))
    gram, xty = _problem(rng, knots, rows)
    root = np.linalg.cholesky(gram)
    X, y = root.T[:, np.argsort(plan.order)], np.linalg.solve(root, xty)
    path = solver.lasso_path(X, y, intercept="none")
    require(len(path.lambdas) == 5 and np.allclose(path.lambdas[:4], knots), "a feature enters early, or leaves")

    for_lasso, for_ridge = (float(each.factor(rows)) for each in (convention.lasso, convention.ridge))
    entries = knots / for_lasso
    lam = significant(np.sqrt(entries[plan.active - 1] * entries[plan.active]), 2)
    log, other_log = (np.log, np.log10) if plan.natural else (np.log10, np.log)
    grid = np.sort(np.append(np.geomspace(knots[3] / 8, knots[0] * 2, 50), knots))
    lasso = np.column_stack([np.interp(grid, path.lambdas[::-1], weights[::-1]) for weights in path.coefs.T])
    ridge = solver.ridge_grid(X, y, grid, intercept="none").coefs

    def plot(number: int) -> Plot:
        weights, factor = (lasso, for_lasso) if number == plan.lasso_plot else (ridge, for_ridge)
        places, step = log(grid / factor), 0.5 if plan.natural else 0.2
        ticks = (np.round(np.arange(np.ceil(places[0] / step), places[-1] / step) * step, 1) + 0.0).tolist()
        across = Axis("ln λ" if plan.natural else "log₁₀ λ", (places[0], places[-1]), ticks)
        curves = [Curve(places, weights[:, j], name) for j, name in enumerate(NAMES)]
        return Plot([Guide(places[[0, -1]], [0, 0]), *curves], across, Axis(f"weight in Plot {number}"))

    order = [NAMES[j] for j in path.entry_order]
    by_size = [NAMES[j] for j in np.argsort(-abs(lasso[0]))]
    require(by_size != order, "the sizes at the left-hand edge give the order away")
    methods = {f"Plot {number}": "lasso" if number == plan.lasso_plot else "ridge" for number in (1, 2)}
    wrong_count = {"other_log": int((log(entries) > other_log(lam)).sum()), "zeros": 4 - plan.active}
    return Variant(
        values={"rows": rows, "lam": lam, "axis": r"\ln \lambda" if plan.natural else r"\log_{10} \lambda"},
        working={"lasso_plot": plan.lasso_plot, "entered": order, "places": log(entries), "place": log(lam)},
        parts={
            "methods": Matching(methods, options=METHODS),
            "order": Ordering(
                order,
                options=NAMES,
                marks=2,
                mistakes=arising(order, {"reversed": order[::-1], "final_size": by_size}),
                credit={"reversed": 0.5},
            ),
            "count": Integer(plan.active, mistakes=arising(plan.active, wrong_count)),
        },
        plots={f"plot{number}": plot(number) for number in (1, 2)},
    )

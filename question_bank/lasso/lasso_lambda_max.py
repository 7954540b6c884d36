from fractions import Fraction

import numpy as np
from numpy.random import Generator

from regquiz import Choice, Number, Table, Variant, carry, datasets, require, solver
from regquiz.authoring.conventions import Convention
from regquiz.authoring.plots import Axis, Curve, Plot
from regquiz.decimals import exact

from .._shared.mistakes import arising
from .._shared.names import numbered
from .._shared.picks import one_of
from .._shared.strengths import if_per_row

ROWS, NAMES = 5, numbered("x", 3)
CANDIDATES = 60  # columns drawn at once, since few sum to zero in small numbers


def plan(rng: Generator) -> int:
    return int(rng.integers(len(NAMES)))


def draw(rng: Generator, plan: int, convention: Convention) -> Variant:
    columns = datasets.small_integers(rng, (CANDIDATES, ROWS), -3, 3)
    columns[:, -1] -= columns.sum(axis=1)
    y = datasets.small_integers(rng, ROWS, 1, 12)
    X = columns[(abs(columns[:, -1]) <= 4) & (abs(columns @ y) > 1)][:3].T
    require(X.shape[1] == 3 and np.linalg.cond(X) < 6, "the features are nearly dependent")
    sizes = np.sort(abs(y @ X))
    require(sizes[1] < 0.8 * sizes[2] and sizes[2] > 8, "the top two correlations are close")
    X = np.roll(X, plan - int(abs(y @ X).argmax()), axis=1)
    if y @ X[:, plan] > 0 and rng.random() < 0.4:  # a negative leader tests the absolute value
        X[:, plan] *= -1
    sums: list[int] = (y @ X).tolist()
    top, length = abs(sums[plan]), int(X[:, plan] @ X[:, plan])
    path = solver.lasso_path(X, y)
    share = one_of(rng, (Fraction(3, 4), Fraction(4, 5), Fraction(7, 10), Fraction(3, 5)))
    require(path.lambdas[1] < 0.9 * share * 2 * top, "a second feature enters too soon")
    ols = datasets.rounded(path.coefs[-1], 2)
    require(abs(ols).argmax() != plan or rng.random() < 0.3, "the largest least-squares weight would usually score")

    products = Table(sums, rows=["$c_j$"], columns=NAMES, abs_tol=0)
    strengths = [abs(each) for each in products.answer]
    wrong_limit: dict[str, float] = {"lost_two": top, "least_squares": 2 * float(abs(ols).max())}
    if max(sums) > 0:
        wrong_limit["signed"] = 2 * max(sums)
    wrong_first = {"signed": NAMES[int(np.argmax(sums))], "least_squares": NAMES[int(abs(ols).argmax())]}
    factor = convention.lasso.factor(ROWS)
    limit = Number(
        2 * carry.largest(*strengths) / factor,
        abs_tol=0,
        marks=2,
        mistakes=arising(2 * top / factor, {name: exact(wrong) / factor for name, wrong in wrong_limit.items()})
        | {"as_plain": if_per_row(convention.lasso, 2 * top)},
        credit={"lost_two": 0.5},
    )
    first = Choice(carry.position_of_greatest(strengths), options=NAMES, mistakes=arising(NAMES[plan], wrong_first))
    moved = carry.shrink(carry.pick(first.answer, products.answer), limit.answer * (factor * share / 2))
    weight = Number(
        moved / carry.pick(first.answer, (X * X).sum(axis=0).tolist()),
        marks=2,
        mistakes={
            "no_length": moved.value,
            "unshrunk": Fraction(sums[plan], length),
            "sign_lost": -moved.value / length if sums[plan] < 0 else None,
        },
        credit={"sign_lost": 0.5},
    )
    lambdas = np.array([2.3 * top, *path.lambdas]) / float(factor)
    curves = [Curve(lambdas, [0, *path.coefs[:, j]], name) for j, name in enumerate(NAMES)]
    return Variant(
        values={"X": X, "y": y, "ols": ols, "share": share},
        working={"sums": sums, "top": top, "j": plan, "length": length, "lam": 2 * top * share, "factor": factor},
        parts={"products": products, "limit": limit, "first": first, "weight": weight},
        plots={"path": Plot(curves, Axis("λ"), Axis("lasso weight"))},
    )

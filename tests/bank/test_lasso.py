import re
from fractions import Fraction
from itertools import product

import numpy as np
from as_printed import in_every_scaling, numbers, papers
from scipy.optimize import brentq, minimize_scalar
from sklearn.linear_model import ElasticNet, Lasso, LinearRegression, Ridge

from regquiz.authoring.plots import Guide, Note, Points, Region

SEEDS = 15
NAMES = np.array(["x1", "x2", "x3", "x4"])
TIGHT = {"tol": 1e-12, "max_iter": 100_000}


def lasso(X, y, lam, intercept=False):
    return Lasso(alpha=lam / (2 * len(y)), fit_intercept=intercept, **TIGHT).fit(X, y).coef_


def net(X, y, l1, l2):
    a, b = l1 / (2 * len(y)), l2 / len(y)
    return ElasticNet(alpha=a + b, l1_ratio=a / (a + b), fit_intercept=False, **TIGHT).fit(X, y).coef_


def least_lambda_for_zeros(fit):
    return round(brentq(lambda lam: -1 if fit(lam).any() else 1, 0.1, 1000, xtol=1e-4), 2)


def argmin(objective):
    return minimize_scalar(objective, bounds=(-50, 50), method="bounded", options={"xatol": 1e-9}).x


def design(paper):
    """Some X and y with the printed XᵀX and Xᵀy."""
    root = np.linalg.cholesky(paper.matrix(0))
    return root.T, np.linalg.solve(root, paper.matrix(1)[:, 0])


def along(X, y, lam, w, j):
    """The lasso objective as a function of weight j alone."""

    def objective(value):
        moved = np.where(np.arange(len(w)) == j, value, w)
        return np.sum((y - X @ moved) ** 2) + lam * abs(moved).sum()

    return objective


def orthonormal(paper):
    X = np.linalg.qr(np.random.default_rng(0).normal(size=(9, 4)))[0]
    return X, X @ numbers(" ".join(paper.table()[1][1:]))


def test_soft_threshold():
    for paper in in_every_scaling("soft-threshold", SEEDS):
        (X, y), lam = orthonormal(paper), paper.factor(lasso=True) * paper.find(r"|w_j|$, here with $\lambda = #")
        for_ridge = paper.factor() * paper.find(r"w_j^2$, here with $\lambda = #")
        for_subset = paper.find(r"weights, here with $\lambda = #")
        weights = lasso(X, y, lam)
        paper.expect("zeros", NAMES[weights == 0])
        paper.expect("lasso", weights)
        paper.expect("ridge", Ridge(alpha=for_ridge, fit_intercept=False).fit(X, y).coef_)
        subsets = [np.linalg.lstsq(X * kept, y)[0] * kept for kept in product([0, 1], repeat=4)]
        paper.expect("subset", min(subsets, key=lambda w: np.sum((y - X @ w) ** 2) + for_subset * np.count_nonzero(w)))
        assert paper.mark("lasso", lasso(X, y, 2 * lam)).mistake == "cut_at_lambda"


def test_elastic_net():
    for paper in papers("elastic-net", SEEDS):
        X, y = orthonormal(paper)
        l1, l2 = paper.find(r"\lambda_1 = #$ and $\lambda_2 = #")
        paper.expect("weights", net(X, y, l1, l2))
        paper.expect("limit", least_lambda_for_zeros(lambda lam, X=X, y=y, l2=l2: net(X, y, lam, l2)))
        twin = int(paper.find("Feature x# is now")) - 1
        paper.expect("total", net(np.column_stack([X, X[:, twin]]), y, l1, l2)[[twin, 4]].sum())


def test_lasso_lambda_max():
    for paper in in_every_scaling("lasso-lambda-max", SEEDS):
        *columns, y = paper.columns()
        X = np.column_stack(columns)
        assert np.allclose(paper.find("about $(#, #, #)"), LinearRegression().fit(X, y).coef_, atol=0.0051)
        limit = least_lambda_for_zeros(lambda lam, X=X, y=y: lasso(X, y, lam, intercept=True))
        weights = lasso(X, y, paper.find(r"At $\lambda = #") * limit, intercept=True)
        (first,) = np.flatnonzero(weights)
        paper.expect("products", X.T @ (y - y.mean()))
        paper.expect("limit", limit / paper.factor(lasso=True))
        paper.expect("first", NAMES[first])
        paper.expect("weight", weights[first])


def test_why_lasso_zeroes():
    h = 1e-5
    for paper in papers("why-lasso-zeroes", SEEDS):
        rss = np.poly1d(numbers(re.search(r"\(w\) = (.*) \.", paper.text)[1].replace("^2", "").replace("- ", "-")))
        lam, w = paper.find(r"\lambda = #"), np.array([numbers(row)[0] for row in paper.headings("slopes")])
        paper.expect("slopes", lam / h * np.column_stack([((w + h) ** 2 - (w - h) ** 2) / 2, abs(w + h) - abs(w)]))
        paper.expect("sides", [rss.deriv()(0) + lam * h / step for step in (-h, h)])
        best = round(argmin(lambda w, rss=rss, lam=lam: rss(w) + lam * abs(w)), 5)
        paper.expect("place", "zero" if best == 0 else "positive" if best > 0 else "negative")
        paper.expect("ridge", argmin(rss + np.poly1d([lam, 0, 0])))


def test_lasso_optimality():
    for paper in in_every_scaling("lasso-optimality", 40):
        (X, y), lam, w = (
            design(paper),
            paper.factor(lasso=True) * paper.find(r"\lambda = #"),
            np.array(paper.find("$w = (#, #, #, #)")),
        )
        movable = [f"w{j + 1}" for j in range(4) if abs(argmin(along(X, y, lam, w, j)) - w[j]) > 1e-4]
        paper.expect("correlations", X.T @ (y - X @ w))
        paper.expect("violators", movable)
        assert np.allclose(lasso(X, y, lam), w) == (not movable)


def test_coordinate_descent():
    for paper in in_every_scaling("coordinate-descent", SEEDS):
        (X, y), lam, w = (
            design(paper),
            paper.factor(lasso=True) * paper.find(r"\lambda = #"),
            np.array(paper.find("$w = (#, #, #)")),
        )
        order = [int(j) - 1 for j in paper.find("update $w_#$, then $w_#$, then $w_#$")]
        paper.expect("partial", X[:, order[0]] @ (y - X[:, order[1:]] @ w[order[1:]]))
        for j in order:
            w[j] = argmin(along(X, y, lam, w, j))
        paper.expect("update", w[order[0]])
        paper.expect("sweep", w)

        slipped = np.array(paper.find("$w = (#, #, #)"))
        for j in order:
            slipped[j] = round(argmin(along(X, y, 2 * lam, slipped, j)), 6)
        mark = paper.mark("sweep", slipped)
        assert mark.mistake == "cut_at_lambda"
        assert (mark.boxes[0].credit > 0) == slipped.any()


def test_duplicate_features():
    for paper in papers("duplicate-features", SEEDS):
        sxx, sxy, lam = paper.find("x_i^2 = #"), paper.find("x_i y_i = #"), paper.find(r"\lambda = #")
        x = np.array([[0.6], [0.8]]) * sxx**0.5
        X, y = np.tile(x, int(paper.find("leaves # identical"))), x[:, 0] * sxy / sxx
        ridge, best = Ridge(alpha=lam, fit_intercept=False).fit(X, y).coef_, lasso(X, y, lam)
        paper.expect("ridge", ridge[0])
        paper.expect("equivalent", sxy / ridge.sum() - sxx)
        paper.expect("lasso", best.sum())
        optimal = []
        for text, label in paper.options("splits").items():
            shares = [Fraction(re.sub("^T", "1", term).replace("T", "")) for term in text[2:-2].split(", ")]
            w = best.sum() * np.array(shares, dtype=float)
            if along(X, y, lam, w, 0)(w[0]) < along(X, y, lam, best, 0)(best[0]) + 1e-6:
                optimal.append(label)
        paper.expect("splits", optimal)


def test_equivalent_lambda_can_be_worked_from_the_rounded_ridge_weight():
    for paper in papers("duplicate-features", 60):
        sxx, sxy, lam = paper.find("x_i^2 = #"), paper.find("x_i y_i = #"), paper.find(r"\lambda = #")
        copies = paper.find("leaves # identical")
        weight = float(f"{sxy / (copies * sxx + lam):.3g}")
        marks = paper.mark_together(ridge=weight, equivalent=sxy / (copies * weight) - sxx)
        assert [marks[part].boxes[0].credit for part in ("ridge", "equivalent")] == [1, 1]


def test_read_paths():
    for paper in in_every_scaling("read-paths", SEEDS):
        plots = [paper.plots["plot1"], paper.plots["plot2"]]
        sparse = [all(curve.y[-1] == 0 for curve in plot.layers[1:]) for plot in plots]
        paper.expect("methods", ["lasso" if flag else "ridge" for flag in sparse])
        plot = plots[sparse.index(True)]
        entries = {curve.label: curve.x[curve.y == 0].min() for curve in plot.layers[1:]}
        paper.expect("order", sorted(entries, key=entries.get, reverse=True))
        place = (np.log if plot.x.label == "ln λ" else np.log10)(paper.find(r"at $\lambda = #"))
        # Over the printed range, ridge has as much to show as lasso.
        to_plain = np.log if plot.x.label == "ln λ" else np.log10
        rows = paper.find("using # ")
        starts = [
            each.x.limits[0] + to_plain(paper.factor(rows, flag)) for each, flag in zip(plots, sparse, strict=True)
        ]
        assert np.isclose(*starts)
        paper.expect("count", sum(entry > place for entry in entries.values()))
        assert np.diff(sorted([place, *entries.values()])).min() > 0.04 * np.ptp(plot.x.limits)


def test_constraint_geometry():
    for paper in papers("constraint-geometry", 40):
        layers = paper.plots["picture"].layers
        region, ellipse, points = (
            [layer for layer in layers if isinstance(layer, kind)][-1] for kind in (Region, Guide, Points)
        )
        edge = np.column_stack([region.x, region.y])
        shapes = {0.5: "sqrt", 1: "$|w_1| +", 2: "^2"}
        q = min(shapes, key=lambda q: np.ptp((abs(edge) ** q).sum(axis=1)))
        paper.expect("penalty", paper.option("penalty", shapes[q]))

        # The drawn ellipse is enough to recover the RSS, up to scale.
        ring = np.column_stack([ellipse.x, ellipse.y])[:-1]
        away = edge - ring.mean(axis=0)
        best = edge[np.sum(away @ np.linalg.inv(np.cov(ring.T)) * away, axis=1).argmin()]
        notes = [layer for layer in layers if isinstance(layer, Note)]
        note = min(notes, key=lambda note: np.hypot(note.x - best[0], note.y - best[1]))
        assert np.hypot(points.x - best[0], points.y - best[1]).min() < 0.1
        paper.expect("point", note.text)
        paper.expect("zeroed", "w1" if best[0] == 0 else "w2" if best[1] == 0 else "neither")

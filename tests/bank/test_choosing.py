import re
from itertools import product

import mpmath
import numpy as np
import pytest
from as_printed import numbers, papers
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, LeaveOneOut, cross_val_predict

SEEDS = 15


def strengths(text):
    """Each number in the text, reading a power of ten as one number."""
    found = re.findall(r"(?:(\d) \\times )?10\^\{(-\d+)\}|(\d+(?:\.\d+)?)", text)
    return [float(plain or f"{factor or 1}e{power}") for factor, power, plain in found]


def test_read_sweep():
    for paper in papers("read-sweep", SEEDS):
        training, validation, norms = paper.columns(start=1)
        row = [strengths(cells[0])[0] for cells in paper.table()[1:]].index
        start, stop = map(row, strengths(re.search(r"rises from (.*?)\?", paper.text)[1]))
        paper.expect("change", [training[stop] - training[start], validation[stop] - validation[start]])
        paper.expect("shrinkage", norms[start] / norms[stop])
        paper.expect("baseline", validation[0] / paper.find("validation MSE of #. "))
        # Judged from the errors alone, not from the row's place in the table.
        verdicts = np.where(training < validation.min(), "overfits", "underfits")
        verdicts[validation.argmin()] = "balanced"
        paper.expect("verdicts", [str(verdicts[row(strengths(item)[0])]) for item in paper.items("verdicts")])


def test_pick_degree():
    for paper in papers("pick-degree", SEEDS):
        degrees, training, validation, test = paper.columns()
        best = validation.argmin()
        paper.expect("degree", degrees[best])
        paper.expect("count", len(np.polyfit(range(12), range(12), int(degrees[best]))))
        paper.expect("report", test[best])
        assert paper.mark("degree", degrees[training.argmin()]).mistake == "highest"
        assert test[best] != validation[best]


def test_split_roles():
    for paper in papers("split-roles", SEEDS):
        rows = np.arange(paper.find("each of #"))
        edges = np.cumsum(paper.find("get #%, #% and #%"))
        sizes = np.bincount(np.searchsorted(edges, 100 * (rows + 0.5) / len(rows)))
        paper.expect("sizes", sizes)
        share = sizes[1] / (len(rows) - sizes[2])
        paper.expect("second_cut", share)
        paper.expect("second_cut", f"{100 * share:.3g}%")
        assert paper.mark("second_cut", 100 * share).mistake == "percentage"


def test_geometric_grid():
    for paper in papers("geometric-grid", SEEDS):
        grid = np.geomspace(*paper.find("first value is # and whose last is #"), int(paper.find("try # values")))
        paper.expect("ratio", grid[1] / grid[0])
        paper.expect("inner", grid[1:4])
        grids = paper.options("best_grid")
        paper.expect("best_grid", grids[min(grids, key=lambda text: np.diff(np.log(numbers(text))).max())])
        winner = re.search("least at the (.*?) value", paper.text)[1]
        words = {"smallest": "Below", "largest": "Above", "second smallest": "third smallest"}
        paper.expect("next_step", paper.option("next_step", words.get(winner, "third largest")))


def test_kfold_table():
    for paper in papers("kfold-table", SEEDS):
        lambdas, *folds = paper.columns()
        paper.expect("means", np.mean(folds, axis=0))
        paper.expect("best", lambdas[np.mean(folds, axis=0).argmin()])
        assert paper.mark("best", lambdas[np.min(folds, axis=0).argmin()]).mistake == "best_single_fold"


def test_one_se_rule():
    for paper in papers("one-se-rule", SEEDS):
        lambdas, means, sds = paper.columns()
        error = sds[means.argmin()] / paper.find("by #-fold") ** 0.5
        paper.expect("standard_error", error)
        paper.expect("cut_off", means.min() + error)
        paper.expect("choice", lambdas[means <= means.min() + error].max())
        assert paper.mark("choice", lambdas[means.argmin()]).mistake == "minimum"


def search(rows, grids, folds):
    """The number of rows in each fit of a grid search, with the refit last."""
    splits = list(KFold(folds).split(rows))
    return [len(kept) for _ in product(*map(range, grids)) for kept, _ in splits] + [len(rows)]


def test_count_fits():
    for paper in papers("count-fits", SEEDS):
        rows, folds = np.arange(paper.find("tuned on # rows")), int(paper.find("by #-fold"))
        grids = [int(size) for size in re.search(r"combination of (\d+) .+? and (\d+)", paper.text).groups()]
        plain = search(rows, grids, folds)
        outer = KFold(int(paper.find("into # equal outer"))).split(rows)
        nested = [size for kept, _ in outer for size in search(kept, grids, folds)]
        paper.expect("rows", plain[0])
        paper.expect("fits", len(plain))
        paper.expect("nested", len(nested))
        paper.expect("inner_rows", nested[0])


def test_leave_one_out():
    for paper in papers("leave-one-out", SEEDS):
        x, y, residuals, leverages = np.array(
            [[(numbers(cell) or [np.nan])[0] for cell in row[1:]] for row in paper.table()[1:]]
        ).T
        left = int(paper.find("Leave out point #")) - 1
        shown = np.arange(4) != left
        assert np.isnan([residuals[left], leverages[left]]).all(), "the formula in (b) would answer (a)"
        model, X = Ridge(alpha=paper.find(r"\lambda = #"), fit_intercept=False), x[:, None]
        left_out = y - cross_val_predict(model, X, y, cv=LeaveOneOut())
        hat = model.fit(X, np.eye(4)).predict(X)
        assert residuals[shown] == pytest.approx((y - hat @ y)[shown])
        assert leverages[shown] == pytest.approx(np.diag(hat)[shown])
        paper.expect("one_point", left_out[left])
        paper.expect("loo", np.mean(left_out**2))
        rss, trace = paper.find("squares of #, and its leverages add up to #")
        hat = Ridge(alpha=x @ x / trace - x @ x, fit_intercept=False).fit(X, np.eye(4)).predict(X)
        assert rss == pytest.approx(np.sum((y - hat @ y) ** 2), rel=1e-3)
        paper.expect("gcv", 4 * rss / np.trace(np.eye(4) - hat) ** 2)


def test_subsets_and_criteria():
    for paper in papers("subsets-and-criteria", SEEDS):
        rss = {frozenset(numbers(names)): float(total) for names, total in paper.table()[1:]}
        assert all(rss[small] >= rss[large] for small, large in product(rss, rss) if small < large)
        features = max(rss, key=len)
        assert all(rss[features] < rss[subset] for subset in rss if subset != features)
        best, forward, backward = min((s for s in rss if len(s) == 2), key=rss.get), frozenset(), features
        for _ in range(2):
            forward = min((forward | {j} for j in features - forward), key=rss.get)
            backward = min((backward - {j} for j in backward), key=rss.get)
        assert len({best, forward, backward}) > 1
        for part, subset in {"best": best, "forward": forward, "backward": backward}.items():
            paper.expect(part, paper.option(part, ", ".join(f"$x_{j:.0f}$" for j in sorted(subset))))
        n, variance = paper.find("$n = #$"), paper.find(r"\hat\sigma^2 = #")
        misfit = n * np.log(rss[best] / n)
        paper.expect("criteria", [rss[best] / variance - n + 6, misfit + 6, misfit + 3 * np.log(n)])


def scientific(paper, before):
    factor, power = re.search(re.escape(before) + r"(?:([\d.]+) \\times )?10\^\{(-?\d+)\}", paper.text).groups()
    return float(f"{factor or 1}e{power}")


def chapter_points():
    state, points = 99, []
    for x in [*range(1, 13), *[whole + part for whole in range(1, 13) for part in (0, 0.25, 0.5)] * 50]:
        noise = -12
        for _ in range(3):
            state = (1664525 * state + 1013904223) % 2**32
            noise += 8 * state / 2**32
        points.append((x, 40 + 6 * x - 0.3 * x**2 + noise))
    return np.array(points[:12]).T, np.array(points[12:]).T


@mpmath.workdps(60)
def test_chapter_experiment():
    (x, y), (x_test, y_test) = chapter_points()
    design = mpmath.matrix([[(mpmath.mpf(at) / 10) ** power for power in range(11)] for at in x])
    gram, moments = design.T * design, design.T * mpmath.matrix(y)
    smallest, *_, largest = sorted(mpmath.eigsy(gram, eigvals_only=True))

    def fit(lam):
        weights = np.array([float(w) for w in mpmath.lu_solve(gram + float(lam) * mpmath.eye(11), moments)])
        return weights, (y_test - np.polyval(weights[::-1], x_test / 10)) ** 2

    variants = papers("chapter-experiment", SEEDS)
    accurate = [fit(lam)[1].mean() for lam in variants[0].columns()[0]]
    for paper in variants:
        _, printed, reordered, shown = paper.columns()
        assert shown == pytest.approx(accurate, abs=6e-4)
        assert printed[1:].tolist() == reordered[1:].tolist() == shown[1:].tolist()
        assert len({printed[0], reordered[0], shown[0]}) == 3
        lam = scientific(paper, r"left when $\lambda = ")
        paper.expect("digits", 16 - float(mpmath.log10((largest + lam) / (smallest + lam))))
        paper.expect("beyond", fit(scientific(paper, r"accurate fit at $\lambda = "))[1][x_test > 12].mean())
        weights, _ = fit(paper.find(r"At $\lambda = #$ the constant"))
        share = weights[0] ** 2 / (weights @ weights)
        paper.expect("share", share)
        paper.expect("share", f"{100 * share:.3g}%")

    lambdas, _, free, standardised = variants[0].columns(1)
    X, X_test = (np.vander(values / 10, 11)[:, :-1] for values in (x, x_test))
    for column, scale in ((free, 1), (standardised, X.std(axis=0))):
        fits = [Ridge(alpha=lam, solver="svd").fit(X / scale, y) for lam in lambdas]
        assert column == pytest.approx([np.mean((y_test - f.predict(X_test / scale)) ** 2) for f in fits], abs=1e-3)
    # The pool's fixed claims rest on these.
    assert standardised.argmin() == 4
    assert free[4] < accurate[4] * 2 / 3
    assert variants[0].find("targets scores #") == pytest.approx(np.mean((y_test - y.mean()) ** 2), abs=6e-4)

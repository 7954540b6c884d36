import numpy as np
from numpy.random import Generator

from regquiz import Code, Variant, datasets, fairness, require, solver
from regquiz.authoring.datasets import Floats

from .._shared.programs import told_apart
from .._shared.rounding import significant

ROWS, FEATURES = 20, 6


def swept(w: Floats, X: Floats, y: Floats, cut: float, slip: str = "") -> Floats:
    new = w.copy()
    for j, column in enumerate(X.T):
        seen = w if slip == "stale" else new
        pull = column @ (y - X @ seen + (0 if slip == "own_term" else column * seen[j]))
        new[j] = solver.soft_threshold(pull, cut) / (ROWS if slip == "rows_for_norm" else column @ column)
    return new


def draw(rng: Generator) -> Variant:
    t = int(rng.integers(8, 20)) / 10
    sizes = np.r_[t * rng.uniform(0.2, 0.8, 2), t * rng.uniform(1.3, 3, 4)] * [1, -1, 1, -1, 1, -1]
    z = datasets.rounded(rng.permutation(sizes), 2)
    shrunk = solver.soft_threshold(z, t)
    slips = {"hard": np.where(abs(z) > t, z, 0), "sign_lost": abs(shrunk), "overshoot": z - np.sign(z) * t}
    threshold = Code(shrunk, "soft_threshold", {"z": z, "t": t}, mistakes=told_apart(shrunk, slips))

    X, y, _ = datasets.sparse_linear(rng, ROWS, FEATURES, int(rng.integers(2, 5)), correlation=0.5)
    require(np.linalg.cond(X) < 6, "the features are too strongly correlated")
    path = solver.lasso_path(X, y, intercept="none")
    lam = significant(path.lambdas[0] * rng.uniform(0.06, 0.25), 2)
    fairness.require_away_from_knots(lam, path.lambdas)
    best = path.at(lam).coef
    require(2 <= np.count_nonzero(best) < FEATURES, "the lasso must drop some features, and keep some")

    w = datasets.rounded(rng.uniform(0.3, 1.5, FEATURES) * rng.choice([-1, 1], FEATURES), 1)
    after = swept(w, X, y, lam / 2)
    slips = {"cut_at_lambda": swept(w, X, y, lam)}
    slips |= {name: swept(w, X, y, lam / 2, name) for name in ("stale", "own_term", "rows_for_norm")}
    given = {"X": X, "y": y, "lam": lam}
    sweep = Code(after, "one_sweep", {"w": w, **given}, marks=3, mistakes=told_apart(after, slips))

    slips = {"cut_at_lambda": path.at(2 * lam).coef, "one_sweep": swept(0 * w, X, y, lam / 2)}
    mistakes = told_apart(best, slips, gap=0.01)
    fit = Code(best, "lasso_fit", given, abs_tol=0.001, marks=2, mistakes=mistakes, credit={"cut_at_lambda": 0.5})
    return Variant(
        values={"lam": lam},
        working={"zeros": int((best == 0).sum())},
        parts={"threshold": threshold, "sweep": sweep, "fit": fit},
    )

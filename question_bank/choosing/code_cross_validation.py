import numpy as np
from numpy.random import Generator

from regquiz import Code, Variant, datasets, fairness, require, solver
from regquiz.authoring.datasets import Floats

from .._shared.lambdas import decade_grid
from .._shared.programs import fold_labels, told_apart

ROWS, FEATURES, FOLDS, CANDIDATES = 20, 10, 5, 5


def draw(rng: Generator) -> Variant:
    Z, y, _ = datasets.sparse_linear(rng, ROWS + 1, FEATURES, 5, correlation=0.6, noise=2.5, intercept=20)
    units = rng.permutation(np.resize([0.5, 2, 10, 40], FEATURES))
    raw = datasets.rounded(units * (Z + rng.uniform(4, 8, FEATURES)), 2)
    X, x_new, y = raw[:ROWS], raw[ROWS], y[:ROWS]
    folds, lams = fold_labels(rng, ROWS, FOLDS), decade_grid(rng, CANDIDATES, int(rng.integers(-3, 0)))

    errors = solver.fold_errors(X, y, folds, lams, standardize=True)
    means = errors.mean(axis=1)
    best = fairness.clear_winner(means)
    require(min(means[0], means[-1]) > 1.2 * means[best], "the error has no clear minimum inside the grid")
    require(means[best] < 0.7 * y.var(), "the best model hardly beats a flat line")

    squares = solver.ridge_grid(X, y, lams, standardize=True).residuals(X, y) ** 2
    wrong: dict[str, Floats] = {
        "leak": solver.fold_errors(solver.standardize(X), y, folds, lams),
        "sample_sd": solver.fold_errors(X, y, folds, lams, standardize=True, ddof=1),
        "unscaled": solver.fold_errors(X, y, folds, lams),
        "not_held_out": np.array([squares[:, folds == fold].mean(axis=1) for fold in range(1, FOLDS + 1)]).T,
    }
    given = {"X": X, "y": y, "folds": folds}
    at = int(rng.choice([each for each in range(CANDIDATES) if 0.5 <= lams[each] <= 50]))
    mistakes = told_apart(errors[at], {name: each[at] for name, each in wrong.items()} | {"root": errors[at] ** 0.5})
    require(mistakes["leak"] is not None, "leakage makes no difference")
    by_fold = Code(
        errors[at], "fold_errors", given | {"lam": lams[at]}, marks=4, mistakes=mistakes, credit={"sample_sd": 0.75}
    )

    def chosen(curve: Floats) -> Floats:
        return np.array([lams[curve.argmin()], curve.min()])

    slips = {name: chosen(each.mean(axis=1)) for name, each in wrong.items()}
    slips |= {"best_fold": chosen(errors.min(axis=1)), "summed": chosen(errors.sum(axis=1))}
    choice = Code(
        chosen(means),
        "choose_penalty",
        given | {"lams": lams},
        marks=2,
        mistakes=told_apart(chosen(means), slips),
        credit=dict.fromkeys(["leak", "sample_sd", "unscaled", "summed"], 0.5),
    )

    offsets = x_new - X.mean(axis=0)
    z = offsets / X.std(axis=0)
    slips = {
        "sample_sd": offsets / X.std(axis=0, ddof=1),
        "variance": offsets / X.var(axis=0),
        "leak": solver.standardize(raw)[ROWS],
    }
    scores = Code(z, "z_scores", {"X": X, "x_new": x_new}, mistakes=told_apart(z, slips), credit={"sample_sd": 0.5})
    return Variant(
        values={"lam": lams[at], "lams": lams},
        working={"means": means, "best": lams[best]},
        parts={"scores": scores, "folds": by_fold, "choice": choice},
    )

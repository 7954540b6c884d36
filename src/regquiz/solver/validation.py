"""Judging a choice of λ: held-out error, cross-validation, leverages and degrees of freedom."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from regquiz.solver import inputs, precise
from regquiz.solver.design import Design, Intercept, Problem
from regquiz.solver.errors import SingularProblem, SolverError
from regquiz.solver.inputs import EPSILON, Floats
from regquiz.solver.l1 import lasso_grid
from regquiz.solver.l2 import ridge_grid

Method = Literal["ridge", "lasso"]


def validation_error(
    X: ArrayLike,
    y: ArrayLike,
    X_held_out: ArrayLike,
    y_held_out: ArrayLike,
    lambdas: ArrayLike,
    method: Method = "ridge",
    intercept: Intercept = "free",
    standardize: bool = False,
    ddof: int = 0,
) -> Floats:
    """Mean squared error on the held-out rows for each λ. Scaling is learnt from the training rows alone."""
    if method not in ("ridge", "lasso"):
        raise SolverError(f'method is {method!r}. Use "ridge" or "lasso".')
    fit = ridge_grid if method == "ridge" else lasso_grid
    return fit(X, y, lambdas, intercept, standardize, ddof).mse(X_held_out, y_held_out)


def fold_errors(
    X: ArrayLike,
    y: ArrayLike,
    folds: ArrayLike,
    lambdas: ArrayLike,
    method: Method = "ridge",
    intercept: Intercept = "free",
    standardize: bool = False,
    ddof: int = 0,
) -> Floats:
    """Held-out MSE, a row per λ and a column per fold in sorted order. `folds` has a label for each row."""
    features, targets = inputs.data(X, y)
    labels = np.asarray(folds)
    if labels.shape != targets.shape or (labels != labels).any() or len(np.unique(labels)) < 2:
        raise SolverError(f"Give a fold label for each of the {len(targets)} rows, with at least two different labels.")
    errors = []
    for label in np.unique(labels):
        out = labels == label
        split = features[~out], targets[~out], features[out], targets[out]
        errors.append(validation_error(*split, lambdas, method, intercept, standardize, ddof))
    return np.column_stack(errors)


def kfold_error(
    X: ArrayLike,
    y: ArrayLike,
    folds: ArrayLike,
    lambdas: ArrayLike,
    method: Method = "ridge",
    intercept: Intercept = "free",
    standardize: bool = False,
    ddof: int = 0,
) -> Floats:
    """The plain mean of the folds' errors for each λ. Each fold counts equally, whatever its size."""
    return np.asarray(fold_errors(X, y, folds, lambdas, method, intercept, standardize, ddof).mean(axis=1))


def leave_one_out_error(
    X: ArrayLike,
    y: ArrayLike,
    lambdas: ArrayLike,
    method: Method = "ridge",
    intercept: Intercept = "free",
    standardize: bool = False,
    ddof: int = 0,
) -> Floats:
    """Cross-validation with a fold per row, for each λ. It refits, as r/(1 − h) fails for lasso and for rescaling."""
    return kfold_error(X, y, np.arange(len(inputs.matrix(X))), lambdas, method, intercept, standardize, ddof)


def leverages(
    X: ArrayLike, lam: float = 0, intercept: Intercept = "free", standardize: bool = False, ddof: int = 0
) -> Floats:
    """The diagonal of ridge's hat matrix, the intercept's part included."""
    features, lam = inputs.matrix(X), inputs.penalty(lam)
    problem = Problem(features, np.zeros(len(features)), intercept, standardize, ddof)
    penalised = _penalised_leverages(problem, lam)
    return penalised + 1 / len(features) if intercept == "free" else penalised


def effective_df(
    X: ArrayLike, lam: float, intercept: Intercept = "free", standardize: bool = False, ddof: int = 0
) -> float:
    """Ridge's Σd²/(d² + λ). A free intercept is not counted: add 1 for the trace of the hat matrix."""
    features = inputs.matrix(X)
    problem = Problem(features, np.zeros(len(features)), intercept, standardize, ddof)
    return float(_penalised_leverages(problem, inputs.penalty(lam)).sum())


def _penalised_leverages(problem: Problem, lam: float) -> Floats:
    design = Design(problem)
    if lam == 0 and design.underdetermined:
        raise SingularProblem
    if not design.A.size:
        return np.zeros(len(design.A))
    U, values, _ = np.linalg.svd(design.A, full_matrices=False)
    floor = values[-1] ** 2 + lam
    if EPSILON * np.linalg.norm(design.sizes) < 1e-10 * np.sqrt(floor) and floor > inputs.LARGEST**-2:
        return np.asarray(U**2 @ (values**2 / (values**2 + lam)))
    if lam == 0:
        precise.refuse_rounded_dependence(problem)
    with precise.precisely(problem, lam) as high:
        A = high.design.A
        if A.shape[1] > len(A):
            gram = precise.gram(A.T)
            return np.asarray(precise.solve(gram, precise.number(lam), gram, high.negligible).diagonal(), np.float64)
        solved = precise.solve(precise.gram(A), precise.number(lam), A.T, high.negligible)
        return np.asarray((A * solved.T).sum(axis=1), np.float64)

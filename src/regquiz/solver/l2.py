"""Ridge and least squares: by SVD with an error bound, then with columns balanced, then in high precision."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from regquiz.solver import inputs, precise
from regquiz.solver.design import Design, Intercept, Problem
from regquiz.solver.errors import SingularProblem
from regquiz.solver.fits import Fit, Grid
from regquiz.solver.inputs import EPSILON, Floats

# The error bound must be this small relative to each weight, and relative to the largest.
EACH_WEIGHT = 1e-7
ALL_WEIGHTS = 1e-10


def least_squares(X: ArrayLike, y: ArrayLike, intercept: Intercept = "free") -> Fit:
    """Minimise RSS. Raises SingularProblem if the columns are dependent."""
    return ridge(X, y, 0, intercept)


def ridge(
    X: ArrayLike, y: ArrayLike, lam: float, intercept: Intercept = "free", standardize: bool = False, ddof: int = 0
) -> Fit:
    """Minimise RSS + λ·Σw². With `standardize` the penalty is on the weights of z-scores (divisor n − ddof)."""
    return ridge_grid(X, y, [inputs.penalty(lam)], intercept, standardize, ddof)[0]


def ridge_grid(
    X: ArrayLike,
    y: ArrayLike,
    lambdas: ArrayLike,
    intercept: Intercept = "free",
    standardize: bool = False,
    ddof: int = 0,
) -> Grid:
    """Ridge at every λ, in the order given, from one factorisation."""
    return solve_grid(Problem(*inputs.data(X, y), intercept, standardize, ddof), inputs.penalties(lambdas))


def solve_grid(problem: Problem, lambdas: Floats) -> Grid:
    design = Design(problem)
    if design.underdetermined and not lambdas.all():
        raise SingularProblem
    if not design.A.size:
        return Grid(lambdas, *design.restore(np.zeros((len(lambdas), 0))))

    with np.errstate(all="ignore"):  # Infinities and NaNs fail the accuracy test.
        weights, errors = _by_svd(design.A, design.y, lambdas, design.sizes, design.y_size)
        trusted = _accurate(design, weights, errors, 1.0)
        # Balancing adds a row for each column, which is too slow if there are far more columns than rows.
        if not trusted.all() and design.greatest_rank * 4 >= design.A.shape[1]:
            for k in np.flatnonzero(~trusted).tolist():
                weights[k], trusted[k] = _balanced(design, lambdas[k])
        intercepts, coefs = design.restore(weights)
    if trusted.all():
        return Grid(lambdas, intercepts, coefs)
    unrounded = dict(
        zip(np.flatnonzero(~trusted).tolist(), _in_high_precision(problem, lambdas[~trusted]), strict=True)
    )
    for k, row in unrounded.items():
        intercepts[k], coefs[k] = row[0], row[1:]
    return Grid(lambdas, intercepts + 0.0, coefs + 0.0, _unrounded=unrounded)


def _by_svd(A: Floats, y: Floats, lambdas: Floats, sizes: Floats, y_size: float) -> tuple[Floats, Floats]:
    """Weights for each λ, and how far rounding errors in A and y can have moved them (to first order)."""
    U, values, Vt = np.linalg.svd(A, full_matrices=False)
    along = y @ U
    outside = y - U @ along
    inverse = 1 / (values * values + lambdas[:, None])
    gain = values * inverse
    rotated = gain * along
    norm = np.sqrt((rotated * rotated).sum(axis=1))
    dual = np.sqrt((inverse * inverse) @ (along * along))
    size = np.sqrt(sizes @ sizes)
    # δw = (AᵀA + λI)⁻¹ (Aᵀ(δy − δA·w) + δAᵀ·r). When A is wide, r/λ is the dual solution.
    residual = dual if len(values) < A.shape[1] else (lambdas * dual + np.sqrt(outside @ outside)) * inverse[:, -1]
    errors = 2 * EPSILON * (gain.max(axis=1) * (y_size + size * norm) + size * residual)
    # A singular value lost in rounding could really be anything up to that rounding.
    lost = 8 * EPSILON * size
    if not values[-1] > lost or size < 1 / inputs.LARGEST:
        errors[(lambdas <= 1e6 * lost * lost) | (size < 1 / inputs.LARGEST)] = np.inf
    return rotated @ Vt, errors


def _accurate(design: Design, weights: Floats, errors: Floats, units: Floats | float) -> NDArray[np.bool_]:
    """Whether each row of weights, measured in `units`, is known well enough, and with it the intercept."""
    magnitudes = np.abs(weights * units)
    centre = design.centre / units
    intercept_scale = np.abs(design.y_centre - weights @ design.centre) + np.abs(design.y).max()
    return np.asarray(
        (errors < np.minimum(EACH_WEIGHT * magnitudes.min(axis=1), ALL_WEIGHTS * magnitudes.max(axis=1)))
        & (errors * np.sqrt(centre @ centre) <= EACH_WEIGHT * intercept_scale)
    )


def _balanced(design: Design, lam: float) -> tuple[Floats, bool]:
    """Ridge as least squares with extra rows, whose columns can be given equal length. This cures unequal units."""
    count = design.A.shape[1]
    units = np.sqrt(design.sizes**2 + lam)
    if units.min() < 1 / inputs.LARGEST:
        return np.zeros(count), False
    A = np.vstack([design.A, np.sqrt(lam) * np.eye(count)]) / units
    weights, errors = _by_svd(A, np.append(design.y, np.zeros(count)), np.zeros(1), np.ones(count), design.y_size)
    weights = weights / units
    return weights[0], bool(_accurate(design, weights, errors, units)[0])


def _in_high_precision(problem: Problem, lambdas: Floats) -> Floats:
    """A row of Decimals for each λ: the intercept, then the coefficients."""
    if not lambdas.all():
        precise.refuse_rounded_dependence(problem)
    with precise.precisely(problem, *lambdas) as high:
        A, y = high.design.A, high.design.y
        wide = A.shape[1] > len(A)  # Then w = Aᵀ(AAᵀ + λI)⁻¹y is the smaller system.
        gram, right = (precise.gram(A.T), y) if wide else (precise.gram(A), y @ A)
        weights = np.array(
            [precise.solve(gram, lam, right, high.negligible)[:, 0] for lam in precise.decimals(lambdas)]
        )
        if wide:
            weights = weights @ A
        weights[np.abs(weights) <= high.negligible * np.abs(weights).max(axis=1, keepdims=True)] = 0
        intercepts, coefs = high.design.in_original_units(weights)
        intercepts[np.abs(intercepts) <= high.negligible * high.design.y_size] = 0
        return np.column_stack([intercepts, coefs])

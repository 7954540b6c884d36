"""The reference solver: minimisers of RSS + l1·Σ|w| + l2·Σw², checked before they are returned."""

from regquiz.solver import exact
from regquiz.solver.design import Intercept
from regquiz.solver.errors import NonUniqueSolution, SingularProblem, SolverError
from regquiz.solver.features import Scaling, polynomial_features, scaling, standardize
from regquiz.solver.fits import Fit, Grid
from regquiz.solver.l1 import LassoPath, elastic_net, lambda_max, lasso, lasso_grid, lasso_path, soft_threshold
from regquiz.solver.l2 import least_squares, ridge, ridge_grid
from regquiz.solver.validation import (
    effective_df,
    fold_errors,
    kfold_error,
    leave_one_out_error,
    leverages,
    validation_error,
)

__all__ = [
    "Fit",
    "Grid",
    "Intercept",
    "LassoPath",
    "NonUniqueSolution",
    "Scaling",
    "SingularProblem",
    "SolverError",
    "effective_df",
    "elastic_net",
    "exact",
    "fold_errors",
    "kfold_error",
    "lambda_max",
    "lasso",
    "lasso_grid",
    "lasso_path",
    "least_squares",
    "leave_one_out_error",
    "leverages",
    "polynomial_features",
    "ridge",
    "ridge_grid",
    "scaling",
    "soft_threshold",
    "standardize",
    "validation_error",
]

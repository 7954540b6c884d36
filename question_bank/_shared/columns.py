"""Standardising a sample's columns, some of which may be constant in an instructor's own table."""

import numpy as np
from numpy.random import Generator

from regquiz import datasets, require, solver
from regquiz.authoring.datasets import Floats

# On nearly dependent features, lasso software at its default tolerance stops far from the solution.
MOST_CONDITION, FEWEST_COLUMNS = 8, 3


def require_varying(X: Floats) -> None:
    require(np.ptp(X, axis=0).all(), "a column is constant in the rows of a fit")


def standardised(X: Floats, decimals: int = 2) -> Floats:
    require_varying(X)
    return datasets.rounded(solver.standardize(X), decimals)


def without_near_copies(rng: Generator, table: datasets.Dataset) -> datasets.Dataset:
    """Drops one of the columns that are nearest to dependent, and so on, until lasso software can be trusted."""
    Z, kept = standardised(table.X), list(range(len(table.features)))
    while np.linalg.cond(Z[:, kept]) >= MOST_CONDITION - 1 and len(kept) > FEWEST_COLUMNS:
        involved = np.linalg.svd(Z[:, kept], full_matrices=False)[2][-1] ** 2
        kept.pop(rng.choice(len(kept), p=involved / involved.sum()))
    return datasets.Dataset(tuple(table.features[j] for j in kept), table.target, table.X[:, kept], table.y)

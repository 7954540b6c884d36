"""Standardising a sample's columns, some of which may be constant in an instructor's own table."""

import numpy as np

from regquiz import datasets, require, solver
from regquiz.authoring.datasets import Floats


def require_varying(X: Floats) -> None:
    require(np.ptp(X, axis=0).all(), "a column is constant in the rows of a fit")


def standardised(X: Floats, decimals: int = 2) -> Floats:
    require_varying(X)
    return datasets.rounded(solver.standardize(X), decimals)

"""Unscaled tables for the families in which standardising is part of the student's task."""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from regquiz import datasets, require
from regquiz.authoring.datasets import Floats

from .names import numbered

ROWS = 40


class RawTable(NamedTuple):
    X: Floats
    y: Floats
    sources: tuple[str, ...] = ()  # an instructor's names for the features
    target: str = ""
    multiplier: float = 1  # by which the instructor's target was multiplied

    @property
    def names(self) -> list[str]:
        return numbered("x", self.X.shape[1])

    def columns(self) -> dict[str, Floats]:
        return {**dict(zip(self.names, self.X.T, strict=True)), "y": self.y}


def in_mixed_units(rng: Generator, Z: Floats) -> Floats:
    """Columns of unit spread, each given its own mean and spread."""
    spreads = rng.permutation(np.geomspace(0.5, 25, Z.shape[1]))
    return datasets.rounded(spreads * (Z - Z.min(axis=0) + rng.uniform(2, 6, Z.shape[1])), 2)


def as_levels(rng: Generator, y: Floats) -> Floats:
    """Rescaled to values that a score out of 100 could take."""
    centred = y - y.mean()
    return datasets.rounded(rng.integers(45, 62) + rng.uniform(22, 36) * centred / abs(centred).max(), 1)


def own_table(rng: Generator, data: datasets.Dataset, most_features: int) -> RawTable:
    """Rows in random order. A power of ten brings the target's SD to between 10 and 100, so answers print well."""
    table = data.sample(rng, ROWS, min(most_features, len(data.features)))
    require(np.ptp(table.y), "the target is constant in this sample")
    multiplier = 10.0 ** (1 - math.floor(math.log10(np.std(data.y))))
    order = rng.permutation(ROWS)
    y = datasets.rounded(multiplier * table.y[order], 4)
    return RawTable(table.X[order], y, table.features, table.target, multiplier)

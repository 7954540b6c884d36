"""Significant figures, so that a key follows from what is printed. For decimal places, see `datasets.rounded`."""

from typing import SupportsFloat

import numpy as np

from regquiz.authoring.datasets import Floats
from regquiz.decimals import to_figures


def significant(value: SupportsFloat, figures: int) -> float:
    return float(to_figures(value, figures))


def each_significant(values: Floats, figures: int) -> Floats:
    return np.array([significant(value, figures) for value in values.tolist()])

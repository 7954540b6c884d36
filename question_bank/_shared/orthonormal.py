"""Weights for orthonormal features, where each penalty acts on each least-squares weight alone."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.random import Generator

from regquiz.authoring.plots import Axis, Curve, Guide, Layer, Plot, Points

from .picks import plus_or_minus


def weights_around(rng: Generator, cut: Fraction, below: Sequence[bool]) -> list[Fraction]:
    """Weights in tenths, all different in size and clear of the cut. One survivor is negative."""
    tenths = int(10 * cut)
    small = iter(rng.permutation(np.arange(1, tenths - tenths // 8)).tolist())
    # The first survivor is under twice the cut, so that cutting there instead loses it.
    near = int(rng.integers(tenths + 2, 2 * tenths))
    large = [near, *rng.permutation(np.arange(2 * tenths + 1, 2 * tenths + 25)).tolist()][: below.count(False)]
    signs = [-1, *(plus_or_minus(rng) for _ in large[1:])]
    survivors = iter(rng.permutation(rng.permutation(large) * signs).tolist())
    return [Fraction(plus_or_minus(rng) * next(small) if flag else next(survivors), 10) for flag in below]


def shrinkage_plot(curves: Sequence[Curve], z: Sequence[Fraction], fitted: Sequence[Fraction]) -> Plot:
    """Each method's weight against the least-squares weight, with this question's weights on the first curve."""
    ends = np.asarray(curves[0].x)[[0, -1]]
    marked = Points(np.array(z, dtype=float), np.array(fitted, dtype=float), style=0)
    layers: list[Layer] = [Guide(ends, ends, "no penalty"), *curves, marked]
    return Plot(layers, Axis("least-squares weight z"), Axis("penalised weight w"))

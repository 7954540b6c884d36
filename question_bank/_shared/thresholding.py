"""Pieces of the lasso questions that are worked by hand."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TypeVar

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from regquiz.authoring.plots import Axis, Curve, Guide, Layer, Plot, Points

T = TypeVar("T")


def one_of(rng: Generator, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def either_sign(rng: Generator, low: int, high: int) -> int:
    """A whole number whose size is from low to high inclusive."""
    return one_of(rng, (-1, 1)) * int(rng.integers(low, high + 1))


def numbered(letter: str, count: int) -> list[str]:
    return [f"{letter}{j + 1}" for j in range(count)]


def flagged(names: Iterable[T], flags: Iterable[object]) -> list[T]:
    return [name for name, flag in zip(names, flags, strict=True) if flag]


def arising(key: T, wrong: Mapping[str, T]) -> dict[str, T | None]:
    """A wrong method can land on the key, or on an earlier method's answer. It is then no mistake to name."""
    answers = [key, *wrong.values()]
    return {name: None if answers[at] in answers[:at] else answers[at] for at, name in enumerate(wrong, 1)}


def gram_matrix(rng: Generator, size: int, diagonal: Sequence[int]) -> NDArray[np.int64]:
    """Off the diagonal are ±1 and ±2, so it is positive definite if `diagonal` is all above 2(size − 1)."""
    upper = np.triu(rng.choice([-2, -1, 1, 2], (size, size)), 1)
    gram: NDArray[np.int64] = upper + upper.T + np.diag(rng.choice(diagonal, size))
    return gram


def weights_around(rng: Generator, cut: Fraction, below: Sequence[bool]) -> list[Fraction]:
    """Weights in tenths, all different in size and clear of the cut. One survivor is negative."""
    tenths = int(10 * cut)
    small = iter(rng.permutation(np.arange(1, tenths - tenths // 8)).tolist())
    # The first survivor is under twice the cut, so that cutting there instead loses it.
    near = int(rng.integers(tenths + 2, 2 * tenths))
    large = [near, *rng.permutation(np.arange(2 * tenths + 1, 2 * tenths + 25)).tolist()][: below.count(False)]
    signs = [-1, *(either_sign(rng, 1, 1) for _ in large[1:])]
    survivors = iter(rng.permutation(rng.permutation(large) * signs).tolist())
    return [Fraction(either_sign(rng, 1, 1) * next(small) if flag else next(survivors), 10) for flag in below]


def shrinkage_plot(curves: Sequence[Curve], z: Sequence[Fraction], fitted: Sequence[Fraction]) -> Plot:
    """Each method's weight against the least-squares weight, with this question's weights on the first curve."""
    ends = np.asarray(curves[0].x)[[0, -1]]
    marked = Points(np.array(z, dtype=float), np.array(fitted, dtype=float), style=0)
    layers: list[Layer] = [Guide(ends, ends, "no penalty"), *curves, marked]
    return Plot(layers, Axis("least-squares weight z"), Axis("penalised weight w"))

from fractions import Fraction

import numpy as np
from numpy.random import Generator

from regquiz import Choice, Integer, Variant, Vector, datasets, require, shuffled
from regquiz.authoring.conventions import Convention
from regquiz.solver import exact

from .._shared.picks import coin, either_sign, one_of
from .._shared.strengths import printed_strength

FEATURES = 3
PAIRS = 60  # of vectors drawn at once, since few are orthogonal
COUNTS = {
    "many": r"Infinitely many when $\lambda = 0$, and just one when $\lambda > 0$.",
    "one": r"Just one when $\lambda = 0$, and just one when $\lambda > 0$.",
}


def plan(rng: Generator) -> tuple[int, int, bool]:
    """The rank, the number of rows, and whether a further row leaves two columns dependent."""
    return int(rng.integers(1, 3)), int(rng.integers(2, 5)), coin(rng)


def draw(rng: Generator, plan: tuple[int, int, bool], convention: Convention) -> Variant:
    rank, n, still_dependent = plan
    # Each column is a multiple of one of `rank` orthogonal vectors, so the eigenvalues can be found by hand.
    pairs = datasets.small_integers(rng, (PAIRS, 2, n), -2, 2)
    usable = (pairs.prod(axis=1).sum(axis=1) == 0) & ((pairs != 0).sum(axis=2).min(axis=1) >= 2)
    usable &= abs(pairs[:, :rank]).sum(axis=1).min(axis=1) > 0  # no row of zeros
    require(usable.any(), "no two vectors are orthogonal")
    base = pairs[usable.argmax(), :rank]
    multiples = np.array([[1, one_of(rng, [-2, -1, 1, 2]), one_of(rng, [-2, -1, 1, 2])]])
    if rank == 2:
        multiples = np.array([[*multiples[0, :2], 0], [0, 0, 1]])
    multiples = rng.permutation(multiples, axis=1)
    X = base.T @ multiples
    y = base.T @ datasets.small_integers(rng, rank, -4, 4, zero=False) + datasets.small_integers(rng, n, -2, 2)
    gram, xy, lam = X.T @ X, X.T @ y, int(rng.integers(2, 10))
    positive = (base**2).sum(axis=1) * (multiples**2).sum(axis=1)
    require(positive.max() <= 60, "the numbers are too large")
    before = np.sort([*positive, *[0] * (FEATURES - rank)])[::-1]
    own = (positive @ (multiples != 0)).tolist()  # the eigenvalue of each column's group
    w = exact.solve(gram + lam * np.eye(FEATURES, dtype=int), xy)
    require(min(map(abs, w)) >= 0.1, "a weight is near zero")

    pair = np.sort(rng.permutation(np.flatnonzero(multiples[0]))[:2])
    first, second = multiples[0, pair].tolist()
    extra = either_sign(rng, 2, 4) * np.array([first, second if still_dependent else -second])
    count, other = ("many", "one") if still_dependent else ("one", "many")
    solutions = Choice(count, options=shuffled(rng, COUNTS), mistakes={"new_row": other})

    eigenvalues = Vector(
        before + lam,
        abs_tol=0,
        marks=2,
        mistakes={
            "multiplied": before * lam,
            "still_singular": np.where(before > 0, before + lam, before),
            "no_penalty": before,
            "diagonal": np.sort(gram.diagonal())[::-1] + lam,
        },
        credit={"no_penalty": 0.5, "still_singular": 0.5},
    )
    weights = Vector(
        [top / eigenvalues.answer[before.tolist().index(value)] for top, value in zip(xy.tolist(), own, strict=True)],
        marks=2,
        mistakes={
            "separately": xy / (gram.diagonal() + lam),
            "no_penalty": [Fraction(top, bottom) for top, bottom in zip(xy.tolist(), own, strict=True)],
        },
    )
    return Variant(
        values={"X": X, "y": y, "n": n, "gram": gram, "xy": xy, "lam": printed_strength(convention.ridge, lam, n)}
        | {"pair": pair + 1, "extra": extra},
        working={"before": before, "own": own, "w": w, "groups": [np.flatnonzero(row) + 1 for row in multiples]}
        | {"direction": multiples[0], "positive": positive, "plain": lam}
        | {"ratio": Fraction(second, first), "still_dependent": still_dependent},
        parts={
            "rank": Integer(rank, mistakes={"columns": FEATURES}),
            "solutions": solutions,
            "eigenvalues": eigenvalues,
            "weights": weights,
        },
    )

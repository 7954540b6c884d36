"""Seeded data for questions. Everything comes back already rounded, so keys follow from the printed data.

Every draw is built on Generator.random, the method least likely to change between numpy versions.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from regquiz.errors import AuthoringError, RegquizError

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# The first 20 Chebyshev polynomials, a row each, at their interpolation points.
_CHEBYSHEV = np.cos(np.outer(np.arange(20), np.pi * (np.arange(20) + 0.5) / 20))


def rounded(values: ArrayLike, decimals: int) -> Floats:
    """The values as they will be printed, with no negative zero."""
    return np.asarray(values, np.float64).round(decimals) + 0.0


def normal(rng: Generator, *shape: int) -> Floats:
    """Standard normal values (Box–Muller), not rounded."""
    radius, angle = rng.random((2, *shape))
    return np.asarray(np.sqrt(-2 * np.log1p(-radius)) * np.cos(2 * np.pi * angle))


def _pick(rng: Generator, population: int, count: int) -> Integers:
    """Different numbers from range(population), in random order."""
    return np.argsort(rng.random(population), kind="stable")[:count].astype(np.int64)


def small_integers(
    rng: Generator, size: int | tuple[int, ...], low: int = -3, high: int = 3, distinct: bool = False, zero: bool = True
) -> Integers:
    """Whole numbers from low to high inclusive, for working by hand."""
    pool = np.array([value for value in range(low, high + 1) if zero or value], np.int64)
    count = int(np.prod(size))
    if len(pool) < (count if distinct else 1):
        raise AuthoringError(f"{low} to {high} has too few whole numbers to draw {count}. Widen the range.")
    chosen = _pick(rng, len(pool), count) if distinct else (rng.random(count) * len(pool)).astype(np.int64)
    return pool[chosen].reshape(size)


class Sample(NamedTuple):
    x: Floats
    y: Floats


@dataclass(frozen=True, eq=False)
class Curve:
    """A true curve on [low, high], and the standard deviation of the noise around it."""

    coefficients: Floats  # Of the Chebyshev polynomials on [low, high], each of which stays within ±1 there.
    low: float
    high: float
    noise: float

    def __call__(self, x: ArrayLike) -> Floats:
        position = (2 * np.asarray(x, np.float64) - self.low - self.high) / (self.high - self.low)
        # Beyond [low, high] the angle is complex, and the cosine still gives the polynomial.
        angle = np.arccos(position + 0j if np.abs(position).max(initial=0) > 1 else position)
        angles = np.multiply.outer(angle, np.arange(len(self.coefficients)))
        return np.asarray(np.cos(angles).real @ self.coefficients)

    def sample(
        self, rng: Generator, rows: int, x_decimals: int = 2, y_decimals: int = 2, inside: ArrayLike | None = None
    ) -> Sample:
        """Noisy points with distinct, rising x, one from each of `rows` equal stretches of the range.

        Pass the training x as `inside` to keep a held-out sample within its range and off its values.
        """
        # Each x is a whole number of steps, such as hundredths.
        unit = 10.0**x_decimals
        taken = [] if inside is None else np.asarray(inside, np.float64).ravel().tolist()
        low, high = (self.low, self.high) if inside is None else (min(taken), max(taken))
        first, last = math.ceil(round(low * unit, 6)), math.floor(round(high * unit, 6))
        skipped = sorted(step for step in {round(each * unit) for each in taken} if first <= step <= last)
        room = last - first + 1 - len(skipped)
        if not 1 <= rows <= room:
            raise AuthoringError(
                f"Cannot draw {rows} different x from {low:g} to {high:g} with {x_decimals} decimals. "
                "Ask for at least one row, and use more decimals or a wider range."
            )
        edges = np.arange(0, (rows + 1) * room, room) // rows
        steps = first + edges[:-1] + np.floor(rng.random(rows) * (edges[1:] - edges[:-1]))
        if skipped:
            steps += np.array([step - before for before, step in enumerate(skipped)]).searchsorted(steps, "right")
        x = rounded(steps / unit, x_decimals)
        return Sample(x, rounded(self(x) + self.noise * normal(rng, rows), y_decimals))


def polynomial_curve(
    rng: Generator, degree: int = 3, noise: float = 0.3, low: float = -1, high: float = 1, amplitude: float = 1
) -> Curve:
    """A polynomial of exactly this degree. Each of its terms swings by between half of `amplitude` and all of it."""
    if degree < 0 or noise < 0 or not low < high:
        raise AuthoringError("A curve needs degree ≥ 0, noise ≥ 0 and low < high.")
    return Curve(_signed(rng, degree + 1, amplitude / 2, amplitude), low, high, noise)


def smooth_curve(rng: Generator, noise: float = 0.3, low: float = -1, high: float = 1, amplitude: float = 1) -> Curve:
    """A wave of roughly this amplitude and about one period, which no low-degree polynomial matches exactly."""
    frequency, phase = rng.random(2) * [1.5, 2 * np.pi] + [2.5, 0]
    coefficients = _CHEBYSHEV @ (amplitude * np.sin(frequency * _CHEBYSHEV[1] + phase)) / 10
    coefficients[0] /= 2
    return Curve(rounded(coefficients, 10), low, high, noise)


def _signed(rng: Generator, count: int, smallest: float, largest: float) -> Floats:
    size, side = rng.random((2, count))
    return np.asarray((smallest + size * (largest - smallest)) * np.where(side < 0.5, -1, 1))


class SparseLinear(NamedTuple):
    X: Floats
    y: Floats
    weights: Floats


def sparse_linear(
    rng: Generator,
    rows: int = 40,
    features: int = 8,
    nonzero: int = 3,
    correlation: float = 0.5,
    noise: float = 1,
    intercept: float = 0,
    decimals: int = 2,
) -> SparseLinear:
    """y = intercept + Xw + noise, where `nonzero` weights, at random places, have sizes from 1 to 3.

    The features have unit variance, and columns i and j have correlation `correlation`^|i − j|.
    """
    if rows < 1 or features < 1 or not 0 <= nonzero <= features or not -1 < correlation < 1 or noise < 0:
        raise AuthoringError(
            "sparse_linear needs rows ≥ 1, features ≥ 1, 0 ≤ nonzero ≤ features, −1 < correlation < 1 and noise ≥ 0."
        )
    X = normal(rng, rows, features)
    for j in range(1, features):
        X[:, j] = correlation * X[:, j - 1] + math.sqrt(1 - correlation**2) * X[:, j]
    X = rounded(X, decimals)
    weights = np.zeros(features)
    weights[_pick(rng, features, nonzero)] = rounded(_signed(rng, nonzero, 1, 3), 1)
    return SparseLinear(X, rounded(intercept + X @ weights + noise * normal(rng, rows), decimals), weights)


@dataclass(frozen=True, eq=False)
class Dataset:
    """An instructor's own table: named feature columns X and a target y."""

    features: tuple[str, ...]
    target: str
    X: Floats
    y: Floats

    def __post_init__(self) -> None:
        if np.ndim(self.y) != 1 or np.shape(self.X) != (len(self.y), len(self.features)):
            raise RegquizError(
                f"The table for {self.target} has {len(self.features)} feature names, X of shape {np.shape(self.X)} "
                f"and y of shape {np.shape(self.y)}. Give a name for each column and a target for each row."
            )

    def sample(self, rng: Generator, rows: int, features: int) -> "Dataset":
        """A random subset of the rows and of the feature columns, both kept in the table's order."""
        for kind, wanted, held in (("rows", rows, len(self.y)), ("feature columns", features, len(self.features))):
            if not 1 <= wanted <= held:
                raise RegquizError(
                    f"The question needs {wanted} {kind}, but the table for {self.target} has {held}. "
                    f"Add {kind} to the table, or ask for between 1 and {held}."
                )
        chosen = np.sort(_pick(rng, len(self.y), rows))
        columns = np.sort(_pick(rng, len(self.features), features))
        X, y = np.asarray(self.X)[np.ix_(chosen, columns)], np.asarray(self.y)[chosen]
        return Dataset(tuple(self.features[j] for j in columns), self.target, X + 0.0, y + 0.0)

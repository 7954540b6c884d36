"""Small random choices, as plain Python values."""

from collections.abc import Sequence
from typing import TypeVar

from numpy.random import Generator

T = TypeVar("T")


def one_of(rng: Generator, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def in_random_order(rng: Generator, items: Sequence[T]) -> list[T]:
    return [items[at] for at in rng.permutation(len(items))]


def coin(rng: Generator) -> bool:
    return one_of(rng, (False, True))


def plus_or_minus(rng: Generator) -> int:
    return one_of(rng, (-1, 1))


def either_sign(rng: Generator, low: int, high: int) -> int:
    """A whole number whose size is from low to high inclusive."""
    return plus_or_minus(rng) * int(rng.integers(low, high + 1))

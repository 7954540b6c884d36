"""Round values of λ: 1, 2, 3 or 5 times a power of ten."""

from collections.abc import Iterable

from numpy.random import Generator

from .picks import one_of

LEADING_DIGITS = (1, 2, 3, 5)


def times_powers_of_ten(digit: int, powers: Iterable[int]) -> list[float]:
    """Read from text, since 3 * 10.0**-5 is not quite 0.00003."""
    return [float(f"{digit}e{power}") for power in powers]


def decade_grid(rng: Generator, count: int, lowest_power: int) -> list[float]:
    """`count` values, each ten times the last."""
    return times_powers_of_ten(one_of(rng, LEADING_DIGITS), range(lowest_power, lowest_power + count))

"""Round values of λ: 1, 2, 3 or 5 times a power of ten."""

import math
from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.random import Generator

from regquiz import fairness
from regquiz.authoring.datasets import Floats

from .held_out import has_one_dip
from .picks import one_of

LEADING_DIGITS = (1, 2, 3, 5)
CANDIDATES = 7  # with fewer, too few places lie inside the grid for a guess to be poor
ENDS_ABOVE = 1.22  # times the least error, leaving room for rounding


def times_powers_of_ten(digit: int, powers: Iterable[int]) -> list[float]:
    """Read from text, since 3 * 10.0**-5 is not quite 0.00003."""
    return [float(f"{digit}e{power}") for power in powers]


def decade_grid(rng: Generator, count: int, lowest_power: int) -> list[float]:
    """`count` values, each ten times the last."""
    return times_powers_of_ten(one_of(rng, LEADING_DIGITS), range(lowest_power, lowest_power + count))


def inner_place(rng: Generator) -> int:
    """Where in a grid the best λ is to stand."""
    return int(rng.integers(1, CANDIDATES - 1))


def ladder(lowest_power: int, decades: int, factor: float = 1) -> Floats:
    """Every round λ, rising. The powers are those of the plain strength, which is `factor` times λ."""
    return np.array(_rungs(lowest_power - round(math.log10(factor)), decades))


@cache
def _rungs(start: int, decades: int) -> tuple[float, ...]:
    return tuple(float(f"{digit}e{power}") for power in range(start, start + decades) for digit in LEADING_DIGITS)


def grids_around(errors: Floats, place: int, u_shaped: bool = True) -> list[slice]:
    """The tenfold grids on a ladder whose errors have a clear least at this place, and make a single U if they must.

    So the grid moves to suit the data, and the data are never picked to suit a grid.
    """
    step = len(LEADING_DIGITS)
    span = step * (CANDIDATES - 1) + 1
    grids = errors[np.arange(len(errors) - span + 1)[:, None] + np.arange(0, span, step)]
    least, runner_up = grids[:, place], np.sort(grids, axis=1)[:, 1]
    suits = least < (0.99 - fairness.WINNING_MARGIN) * runner_up
    if u_shaped and suits.any():
        suits &= has_one_dip(grids) & (np.minimum(grids[:, 0], grids[:, -1]) >= ENDS_ABOVE * least)
    return [slice(start, start + span, step) for start in np.flatnonzero(suits).tolist()]


def grid_around(rng: Generator, errors: Floats, place: int) -> slice:
    grids = grids_around(errors, place)
    fairness.require(grids, "no grid has a clear least error at the planned place")
    return one_of(rng, grids)


def grid_for_own_data(rng: Generator, errors: Floats, place: int) -> slice:
    """A real table may have no U to show, and then any grid with a clear winner will do."""
    clear = (grid for other in range(CANDIDATES) for grid in grids_around(errors, other, u_shaped=False))
    grids = grids_around(errors, place) or list(clear)
    fairness.require(grids, "no grid has a clear least error")
    return one_of(rng, grids)

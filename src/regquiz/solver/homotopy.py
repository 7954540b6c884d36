"""Following the lasso solution as its penalty falls, in doubles or in Decimals.

With G = AᵀA + l2·I, c = Aᵀy and level t = λ/2, the weights are optimal when each correlation c − Gw equals
t·sign(w) where w is not zero, and is at most t in size elsewhere. Between knots both are linear in t.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from regquiz.solver.inputs import Floats


class Segment(NamedTuple):
    """From `top` down to `bottom`, start − t·slope is the weight where signs ≠ 0 and the correlation elsewhere."""

    top: float
    bottom: float
    signs: Floats
    start: Floats
    slope: Floats
    event: int  # The variable that enters or leaves at the bottom.
    inflation: float  # The largest variance inflation factor so far, which measures how much errors grow.


class Ties(NamedTuple):
    """What counts as equal. Without this the path assumes no ties, and its result must be checked."""

    level: float  # Relative distance between two knots.
    correlation: Floats
    weight: Floats


class Stalled(ArithmeticError):
    """Rounding errors have made the path impossible to follow."""


def follow(
    column: Callable[[int], Floats], c: Floats, greatest_rank: int, ties: Ties | None = None, positive: bool = False
) -> Iterator[Segment]:
    """Yield the segments from t = ∞ to 0. `column(j)` is a fresh copy of column j of G.

    With `positive`, no weight may be negative. Multiplying by 0 gives a zero of the same type, double or Decimal.
    """
    signs = np.zeros(len(c), c.dtype)
    squares = signs.copy()  # The diagonal of G, filled in as variables enter.
    active: list[int] = []
    # Row 0 holds the values at t = 0; row k holds their response to the correlation of the kth active variable.
    tableau = np.zeros((greatest_rank + 1, len(c)), c.dtype)
    tableau[0] = c
    top, inflation = np.inf, 1.0
    for _ in range(100 * len(c) + 1000):
        index = np.array(active, np.intp)
        rows = tableau[: len(active) + 1]
        start, slope, idle = rows[0].copy(), signs[index] @ rows[1:], signs == 0
        if active:
            inflation = max(inflation, (rows[1:, index].diagonal() * squares[index]).max())
        if len(active) == greatest_rank:
            start[idle] *= 0  # The active columns span the rest.
        if ties:
            start[np.abs(start) <= np.where(idle, ties.correlation, ties.weight)] *= 0
        heading = np.sign(start)
        # A weight that would have changed sign by t = 0 must leave; a correlation that is not 0 there must enter.
        may_enter = heading > 0 if positive else heading != 0
        due = np.where(idle, may_enter, heading * signs < 0)
        # The level at which each of those reaches zero, or ±t. The others get 0.
        levels = np.divide(start, np.where(idle, slope + heading, slope), out=start * 0, where=due)
        event = int(levels.argmax())
        bottom = levels[event]
        if ties and bottom > 0 and active and bottom >= top * (1 - ties.level):
            # Several variables meet at this knot. Always moving the first (Murty's rule) cannot cycle.
            event = int(np.argmax(levels >= top * (1 - ties.level)))
        else:
            if not bottom < top:
                raise Stalled
            yield Segment(top, max(bottom, 0), signs.copy(), start, slope, event, inflation)
            if bottom <= 0:
                return
            top = bottom

        # One pivot of the tableau makes the variable active, or idle again.
        if idle[event]:
            entering = column(event)
            pivots = entering[index] @ rows[1:] + np.where(idle, entering, 0)
            if not pivots[event] > 0:
                raise Stalled
            squares[event] = entering[event]
            active.append(event)
            signs[event] = heading[event]
            rows = tableau[: len(active) + 1]
            rows[-1] = 0
            rows[-1, event] = 1
        else:
            slot = active.index(event)
            pivots = rows[slot + 1].copy()
            rows[slot + 1], active[slot] = rows[-1], active[-1]
            active.pop()
            signs[event] = 0
            rows = rows[:-1]
        exchanged = rows[:, event] / pivots[event]
        rows -= exchanged[:, None] * pivots
        rows[:, event] = exchanged
    raise Stalled

"""When a draw is unfair. The engine applies the general rules; questions call the rest."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import SupportsFloat

from regquiz.decimals import to_figures
from regquiz.kinds import Earlier
from regquiz.kinds.numeric import MISTAKE_DISTANCE as MISTAKE_DISTANCE
from regquiz.model.paper import Part

WINNING_MARGIN = 0.05
KNOT_MARGIN = 0.1
HAND_FIGURES = 4


class Unfair(Exception):
    """This draw is discarded, and the engine draws again."""


def require(condition: object, reason: str) -> None:
    """Redraw unless the condition holds. The reason is reported if no draw ever passes."""
    if not condition:
        raise Unfair(reason)


def clear_winner(scores: Iterable[SupportsFloat], margin: float = WINNING_MARGIN) -> int:
    """The position of the least score. Redraws if the runner-up is within the margin."""
    values = [float(score) for score in scores]
    best, second = sorted(values)[:2]
    require(second - best > margin * max(abs(best), abs(second)), "the best two candidates are too close")
    return values.index(best)


def require_away_from_knots(lam: SupportsFloat, knots: Iterable[SupportsFloat]) -> None:
    """Near a knot, a solver's stopping rule decides which weights are zero."""
    at = float(lam)
    require(all(abs(at - float(knot)) > KNOT_MARGIN * max(at, float(knot)) for knot in knots), "λ is near a knot")


def by_hand(value: SupportsFloat) -> Fraction:
    """An intermediate value as a careful student would keep it."""
    return Fraction(to_figures(value, HAND_FIGURES))


def require_fair(parts: Sequence[Part], mode: str) -> None:
    """The rules that hold for every question."""
    for part in parts:
        if confusion := part.key.confusion(part.mistakes):
            raise Unfair(f"{part.name}: {confusion}")
    if mode == "hand":
        earlier = Earlier()
        for part in parts:
            require(part.key.survives_rounding(part.name, earlier, by_hand), f"{part.name}: rounding loses the mark")

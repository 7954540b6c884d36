"""When a draw is unfair. The engine applies the general rules; questions call the rest."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from typing import SupportsFloat

from regquiz import parsing
from regquiz.decimals import to_figures
from regquiz.marking.follow_through import Earlier
from regquiz.model.keys import FormulaKey, NumericKey, OptionKey
from regquiz.model.paper import Part
from regquiz.parsing import Domain, Node

MISTAKE_DISTANCE = 3  # tolerances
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
        key = part.key
        if isinstance(key, NumericKey):
            _require_distinct_numbers(part, key)
        elif isinstance(key, OptionKey):
            answers = [key.answer, *(mistake.values for mistake in part.mistakes)]
            require(len(set(answers)) == len(answers), f"{part.name}: a mistake is the key or another mistake")
            texts = {option.text or option.label for option in key.options}
            require(len(texts) == len(key.options), f"{part.name}: two options are the same")
        elif isinstance(key, FormulaKey):
            formulas = (key.formula, *(mistake.formula for mistake in part.mistakes if mistake.formula))
            distinct = _all_differ(formulas, tuple(key.domains.items()))
            require(distinct, f"{part.name}: a mistake equals the key or another mistake")
    if mode == "hand":
        _require_rounding_is_safe(parts)


def _require_distinct_numbers(part: Part, key: NumericKey) -> None:
    if not part.mistakes:
        return
    # Floats are ample for a margin of whole tolerances, and far quicker than fractions.
    absolute, relative = float(key.tolerance.absolute), float(key.tolerance.relative)

    def apart(first: Sequence[float], second: Sequence[float], tolerances: int) -> bool:
        return any(
            abs(a - b) > tolerances * max(absolute, relative * max(abs(a), abs(b)))
            for a, b in zip(first, second, strict=True)
        )

    right = [float(value) for value in key.values]
    wrong = {mistake.name: [float(value) for value in mistake.values] for mistake in part.mistakes}
    for name, values in wrong.items():
        require(apart(right, values, MISTAKE_DISTANCE), f"{part.name}: mistake {name} is too near the key")
    for first, second in combinations(wrong, 2):
        require(apart(wrong[first], wrong[second], 2), f"{part.name}: mistakes {first} and {second} overlap")


@lru_cache(maxsize=1024)
def _all_differ(formulas: tuple[Node, ...], domains: tuple[tuple[str, Domain], ...]) -> bool:
    return all(parsing.counterexample(a, b, dict(domains)) for a, b in combinations(formulas, 2))


def _require_rounding_is_safe(parts: Sequence[Part]) -> None:
    earlier = Earlier()
    for part in parts:
        key = part.key
        if isinstance(key, NumericKey):
            for value, rule in zip(key.values, key.rules, strict=False):
                carried = earlier.carry(rule)
                if carried and carried.values:
                    require(key.tolerance.accepts(value, carried.values[0]), f"{part.name}: rounding loses the mark")
            earlier.record(part.name, [by_hand(value) for value in key.values])

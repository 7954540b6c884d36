"""How near a number must be to its key, and how that is printed."""

import math
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import Literal

from regquiz.decimals import to_figures, to_places
from regquiz.frozen import Frozen

Precision = tuple[Literal["figures", "places", "exact"], int]


class Tolerance(Frozen, frozen=True):
    """An answer may miss by the larger of the two. The ends of the range count."""

    absolute: Fraction = Fraction(0)
    relative: Fraction = Fraction(0)

    def around(self, value: Fraction) -> Fraction:
        if not self.relative:
            return self.absolute
        margin = self.relative * abs(value)
        return max(self.absolute, margin) if self.absolute else margin

    def accepts(self, value: Fraction, given: Fraction) -> bool:
        """Whether |given − value| ≤ `around(value)`, with the denominators multiplied out since fractions are slow."""
        top, bottom = value.as_integer_ratio()
        given_top, given_bottom = given.as_integer_ratio()
        gap = abs(given_top * bottom - top * given_bottom)  # over bottom * given_bottom
        absolute, relative = self.absolute, self.relative
        return (
            gap * relative.denominator <= relative.numerator * abs(top) * given_bottom
            or gap * absolute.denominator <= absolute.numerator * bottom * given_bottom
        )

    def precision(self) -> Precision:
        """The coarsest rounding that never takes a right answer out of range."""
        return _precision(self.absolute.as_integer_ratio(), self.relative.as_integer_ratio())

    def phrase(self) -> str:
        """Completes "Give your answer …"."""
        unit, digits = self.precision()
        if unit == "exact":
            return "exactly"
        if not digits:
            return "to the nearest whole number or better"
        noun = "significant figure" if unit == "figures" else "decimal place"
        return f"to at least {digits} {noun}{'' if digits == 1 else 's'}"


def shown(value: Fraction, tolerance: Tolerance) -> str:
    """The value as text, with one digit more than students are asked for so that it is well inside its own range."""
    if value.denominator == 1:
        return str(value.numerator)
    unit, digits = tolerance.precision()
    if unit == "figures":
        return to_figures(value, digits + 1)
    text = to_places(value, digits + 1 if unit == "places" else 12)
    if Decimal(text).as_integer_ratio() == value.as_integer_ratio():
        return text.rstrip("0")
    return text if unit == "places" else str(value)


def accepted_range(value: Fraction, tolerance: Tolerance) -> tuple[str, str]:
    """Both ends, rounded inwards so that each printed end is itself accepted."""
    margin = tolerance.around(value)
    if not margin:
        return shown(value, tolerance), shown(value, tolerance)
    places = digits_within(margin) + 2
    scale = 10**places
    low, high = math.ceil((value - margin) * scale), math.floor((value + margin) * scale)
    return _in_full(Fraction(low, scale), places), _in_full(Fraction(high, scale), places)


def _in_full(value: Fraction, places: int) -> str:
    return to_places(value, places).rstrip("0").rstrip(".")


@lru_cache(maxsize=256)
def _precision(absolute: tuple[int, int], relative: tuple[int, int]) -> Precision:
    """Takes each tolerance as a numerator and a denominator, since a Fraction is slow to look up in a cache."""
    if relative[0]:
        return "figures", max(1, digits_within(Fraction(*relative) / 10))
    return ("places", digits_within(Fraction(*absolute))) if absolute[0] else ("exact", 0)


def digits_within(error: Fraction) -> int:
    """The fewest decimal places at which rounding moves a number by no more than `error`."""
    top, bottom = error.as_integer_ratio()
    return next(digits for digits in count() if 2 * top * 10**digits >= bottom)

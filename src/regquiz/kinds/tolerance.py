"""How near a number must be to its key, and how that is printed."""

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
        return max(self.absolute, self.relative * abs(value))

    def accepts(self, value: Fraction, given: Fraction) -> bool:
        return given == value or abs(given - value) <= self.around(value)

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
    """With one digit more than students are asked for, so that it is well inside its own range."""
    if value.denominator == 1:
        return str(value.numerator)
    return _shown(value.as_integer_ratio(), tolerance.precision())


@lru_cache(maxsize=4096)
def _shown(ratio: tuple[int, int], precision: Precision) -> str:
    """Each value is printed several times over, and whole numbers hash far quicker than fractions."""
    value, (unit, digits) = Fraction(*ratio), precision
    if unit == "figures":
        return to_figures(value, digits + 1)
    text = to_places(value, digits + 1 if unit == "places" else 12)
    if Decimal(text).as_integer_ratio() == ratio:
        return text.rstrip("0")
    return text if unit == "places" else str(value)


def accepted_range(value: Fraction, tolerance: Tolerance) -> tuple[str, str]:
    """Both ends, rounded inwards so that each printed end is itself accepted."""
    margin = tolerance.around(value)
    if not margin:
        return shown(value, tolerance), shown(value, tolerance)
    places = Tolerance(absolute=margin).precision()[1] + 2
    scale = 10**places
    low, high = -((margin - value) * scale // 1), (value + margin) * scale // 1
    return to_figures(Fraction(low, scale), 40), to_figures(Fraction(high, scale), 40)


@lru_cache(maxsize=256)
def _precision(absolute: tuple[int, int], relative: tuple[int, int]) -> Precision:
    if relative[0]:
        return "figures", max(1, _digits_within(Fraction(*relative) / 10))
    return ("places", _digits_within(Fraction(*absolute))) if absolute[0] else ("exact", 0)


def _digits_within(error: Fraction) -> int:
    top, bottom = error.as_integer_ratio()
    return next(digits for digits in count() if 2 * top * 10**digits >= bottom)

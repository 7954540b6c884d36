"""Exact numbers from floats, and plain decimals from exact numbers."""

from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from numbers import Integral
from typing import SupportsFloat

_WIDE = Context(prec=60, rounding=ROUND_HALF_UP)
# A number this short is data, such as 123.45, and prints whole. Anything longer is a result, and is rounded.
_DATA_DIGITS = 7


def exact(value: SupportsFloat) -> Fraction:
    """The number that was meant: 0.1 is 1/10, and so is 0.3 - 0.2."""
    if isinstance(value, Fraction):
        return value
    if isinstance(value, Integral):
        return Fraction(int(value))
    return Fraction(_decimal(value))


def to_places(value: SupportsFloat, places: int) -> str:
    """Rounded half away from zero, as by hand, keeping trailing zeros."""
    return _plain(_WIDE.quantize(_decimal(value), Decimal(1).scaleb(-places)))


def to_figures(value: SupportsFloat, figures: int, pad: bool = False) -> str:
    """To that many significant figures; fewer if it is exact, unless padded. Digits before the point are all kept."""
    number = _WIDE.normalize(_decimal(value))
    if not number or (not pad and len(number.as_tuple().digits) <= figures):
        return _plain(number)
    return to_places(number, max(0, figures - 1 - number.adjusted()))


def to_text(value: SupportsFloat) -> str:
    """Short numbers in full, others to four significant figures."""
    number = _WIDE.normalize(_decimal(value))
    return _plain(number) if len(number.as_tuple().digits) <= _DATA_DIGITS else to_figures(number, 4)


def _decimal(value: SupportsFloat) -> Decimal:
    if isinstance(value, Decimal):
        return value
    if isinstance(value, Fraction):
        return _WIDE.divide(value.numerator, value.denominator)
    if isinstance(value, int):
        return Decimal(value)
    number = Decimal(f"{float(value):.15g}")
    if not number.is_finite():
        raise ValueError(f"{value} is not a finite number")
    return number


def _plain(number: Decimal) -> str:
    return f"{number if number else abs(number):f}"

"""Exact numbers from floats, and plain decimals from exact numbers.

The arithmetic is on numerators and denominators, since a class's papers print too many numbers to use Fraction.
"""

import math
from decimal import Decimal
from fractions import Fraction
from numbers import Integral
from typing import SupportsFloat

# A number this short is data, such as 123.45, and prints whole. Anything longer is a result, and is rounded.
_DATA_DIGITS = 7


def exact(value: SupportsFloat) -> Fraction:
    """The number that was meant: 0.1 is 1/10, and so is 0.3 - 0.2."""
    return value if type(value) is Fraction else Fraction(*_ratio(value))


def to_places(value: SupportsFloat, places: int) -> str:
    """Rounded half away from zero, as by hand, keeping trailing zeros."""
    if text := _if_already_round(value, f".{places}f"):
        return text
    return _rounded(*_ratio(value), places)


def to_figures(value: SupportsFloat, figures: int, pad: bool = False) -> str:
    """To that many significant figures; fewer if it is exact, unless padded. Digits before the point are all kept."""
    top, bottom = _ratio(value)
    places = _places_for(top, bottom, figures)
    text = _rounded(top, bottom, places)
    return text.rstrip("0").rstrip(".") if places and not pad and not top * 10**places % bottom else text


def to_text(value: SupportsFloat) -> str:
    """Short numbers in full, others to four significant figures."""
    if text := _if_already_round(value, f".{_DATA_DIGITS}g"):
        return text
    top, bottom = _ratio(value)
    is_short = not top * 10 ** _places_for(top, bottom, _DATA_DIGITS) % bottom
    return to_figures(value, _DATA_DIGITS if is_short else 4)


def marks_text(marks: Fraction) -> str:
    """At most two decimal places. Totals are summed exactly and rounded only here."""
    return str(marks.numerator) if marks.denominator == 1 else to_places(marks, 2).rstrip("0").rstrip(".")


def _if_already_round(value: SupportsFloat, form: str) -> str:
    """Most printed floats are data, which need no rounding, so Python's own formatting is right. Otherwise empty."""
    if not (isinstance(value, float) and 0.0001 <= abs(value) < 10**_DATA_DIGITS):
        return ""
    text = format(value, form)
    return text if len(text) <= 15 and float(text) == value else ""


def _ratio(value: SupportsFloat) -> tuple[int, int]:
    if not isinstance(value, float):
        if type(value) is Fraction or isinstance(value, int | Decimal):
            return value.as_integer_ratio()
        if isinstance(value, Integral):
            return int(value), 1
        value = float(value)
    if not math.isfinite(value):
        raise ValueError(f"{value} is not a finite number")
    return Decimal(f"{value:.15g}").as_integer_ratio()


def _places_for(top: int, bottom: int, figures: int) -> int:
    if not top:
        return 0
    top = abs(top)
    power = len(str(top)) - len(str(bottom))
    is_below_power = top < bottom * 10**power if power >= 0 else top * 10**-power < bottom
    if is_below_power:
        power -= 1
    return max(0, figures - 1 - power)


def _rounded(top: int, bottom: int, places: int) -> str:
    units = (2 * abs(top) * 10**places + bottom) // (2 * bottom)
    digits = str(units).zfill(places + 1)
    sign = "-" if top < 0 and units else ""
    return f"{sign}{digits[:-places]}.{digits[-places:]}" if places else sign + digits

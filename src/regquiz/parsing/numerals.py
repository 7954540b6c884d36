"""One written number: decimal marks, digit grouping and e notation."""

import re
from fractions import Fraction

from regquiz.parsing.reading import MAX_EXPONENT, DecimalMark, Unreadable, quoted

# Takes in every mark that touches digits, so that 2.3.5 is refused whole and never read as 2.3 times .5.
NUMERAL = (
    r"(?:[1-9]\d{0,2}(?: \d{3})+(?!\d)|\d+|(?=\.\d))(?:[.,'_]\d+)*(?:\.(?![.\d]))?"
    r"(?:[eE][-+]?\d+| ?E ?[-+]? ?\d+| e[-+]?\d+|e ?[-+] ?\d+)?"
)

_WHOLE = re.compile(r"0*|[1-9]\d*|[1-9]\d{0,2}([.,'_ ])\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}")
_ONE_GROUP = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def numeral_value(numeral: str, decimal: DecimalMark) -> Fraction:
    if numeral.isdecimal() and numeral[0] != "0":
        return Fraction(int(numeral))
    digits, _, power = numeral.lower().partition("e")
    digits = digits.rstrip()
    mark = _decimal_mark(digits, decimal, scientific=bool(power))
    whole, _, fraction = digits.rpartition(mark) if mark else (digits, "", "")
    if not _WHOLE.fullmatch(whole) or (mark and mark in whole) or (fraction and not fraction.isdecimal()):
        raise Unreadable(f"{quoted(numeral)} is not a number: check its decimal mark and digit groups")
    if not mark and len(whole) > 1 and whole[0] == "0":
        raise Unreadable(f"{quoted(numeral)} starts with a zero: a decimal mark may be missing")
    exponent = int(power.replace(" ", "") or 0)
    if abs(exponent) > MAX_EXPONENT:
        raise Unreadable(f"{quoted(numeral)} is too large or too small to work out")
    mantissa = int(re.sub(r"\D", "", whole) + fraction)
    exponent -= len(fraction)
    return Fraction(mantissa * 10**exponent) if exponent >= 0 else Fraction(mantissa, 10**-exponent)


def _decimal_mark(digits: str, decimal: DecimalMark, scientific: bool) -> str:
    """The character that is the decimal mark here, or "" for a whole number."""
    marks = [character for character in digits if character in ".,"]
    if not marks or marks.count(marks[-1]) > 1:
        return ""
    mark = marks[-1]
    if _ONE_GROUP.fullmatch(digits) and not (scientific and digits[1] == mark):
        if (mark, decimal) == (",", "point"):
            return ""
        if (mark, decimal) in ((",", "auto"), (".", "comma")):
            whole, group = digits.split(mark)
            small = f"{whole}.{group}".rstrip("0").rstrip(".")
            raise Unreadable(f"{quoted(digits)} could mean {whole}{group} or {small}: the mark may group thousands")
    return mark

"""Accepted ranges as the absolute, symmetric, decimal bands that platforms need."""

import math
from collections.abc import Iterable
from decimal import Context
from fractions import Fraction

from regquiz import parsing
from regquiz.decimals import to_figures, to_places
from regquiz.exports.lms.tasks import Band
from regquiz.kinds import NumericKey, Tolerance, cell_name
from regquiz.model.paper import Question

MOST_WIDENING = 5  # tolerances: past that, rounding early is a mistake
FOUR_FIGURES = Tolerance(relative=Fraction(1, 2000))
_EXACT_FIGURES = 10
_SPARE_PLACES = 4
_WIDE = Context(prec=40)


def plain(number: Fraction) -> str:
    """ASCII digits with no exponent."""
    return f"{_WIDE.divide(number.numerator, number.denominator):f}"


def typeable(key: NumericKey) -> Tolerance:
    """Platforms read no fractions, so an exact key such as 1/3 needs some tolerance."""
    if key.tolerance != Tolerance():
        return key.tolerance
    return key.tolerance if all(Fraction(to_figures(v, _EXACT_FIGURES)) == v for v in key.values) else FOUR_FIGURES


def band(value: Fraction, margin: Fraction, credit: Fraction, feedback: str = "", places: int | None = None) -> Band:
    """The widest band, with ends and centre in so many decimal places, that lies within value ± margin."""
    if not margin:
        return Band(Fraction(to_figures(value, _EXACT_FIGURES)), margin, credit, feedback)
    scale = 10 ** (places or Tolerance(absolute=margin).precision()[1] + _SPARE_PLACES)
    # In whole numbers, since a class's quiz has a million bands.
    middle, half = value.numerator * margin.denominator * scale, margin.numerator * value.denominator * scale
    unit = value.denominator * margin.denominator
    low, high = -((half - middle) // unit), (middle + half) // unit
    if (low + high) % 2:  # give up the odd end: the even one may be a rounded answer
        low, high = low + low % 2, high - high % 2
    return Band(Fraction(low + high, 2 * scale), Fraction(high - low, 2 * scale), credit, feedback)


def margins(question: Question) -> dict[str, list[Fraction]]:
    """By part, how far each number may be from the key.

    With no follow-through, a student who rounds an answer as asked and carries it on must still land in range.
    """
    found: dict[str, list[Fraction]] = {}
    values: dict[str, Fraction] = {}
    errors: dict[str, Fraction] = {}
    for part in question.parts:
        key = part.key
        if not isinstance(key, NumericKey):
            values.update((cell_name(part.name, at), Fraction(value)) for at, value in enumerate(key.passed_on))
            continue
        tolerance, found[part.name] = typeable(key), []
        for at, value in enumerate(key.values):
            rule, own = key.rules[at] if key.rules else None, tolerance.around(value)
            carried = _carried_error(rule, values, errors) if rule and own else Fraction(0)
            if not carried:
                error = abs(_rounded(value, tolerance) - value)
            else:
                error = carried + _last_place(value, tolerance) / 2
                wrong = [each.values[at] for each in part.mistakes] + [Fraction(0)]
                own = max(own, min(error, MOST_WIDENING * own, *_halfway(value, own, wrong)))
            found[part.name].append(own)
            values[cell_name(part.name, at)], errors[cell_name(part.name, at)] = value, error
    return found


def _halfway(value: Fraction, margin: Fraction, wrong: Iterable[Fraction]) -> list[Fraction]:
    return [abs(other - value) / 2 for other in wrong if abs(other - value) > margin]


def _carried_error(rule: parsing.Node, values: dict[str, Fraction], errors: dict[str, Fraction]) -> Fraction:
    """To first order, with every earlier answer off in its worse direction."""
    total = Fraction(0)
    for name in parsing.symbols_in(rule):
        if error := errors.get(name):
            try:
                exact = parsing.evaluate(rule, values)
                moved = [parsing.evaluate(rule, {**values, name: values[name] + step}) for step in (-error, error)]
            except parsing.Undefined:
                continue
            total += max(abs(each - exact) for each in moved)
    return total


def _rounded(value: Fraction, tolerance: Tolerance) -> Fraction:
    unit, digits = tolerance.precision()
    return value if unit == "exact" else Fraction((to_figures if unit == "figures" else to_places)(value, digits))


def _last_place(value: Fraction, tolerance: Tolerance) -> Fraction:
    unit, digits = tolerance.precision()
    leading = math.floor(math.log10(abs(value))) + 1 if unit == "figures" and value else 0
    return Fraction(10) ** (leading - digits)

"""Accepted ranges as the absolute, symmetric, decimal bands that platforms need."""

import math
from collections.abc import Iterable
from decimal import Context, Decimal
from fractions import Fraction

from regquiz import parsing
from regquiz.decimals import to_figures, to_places
from regquiz.exports.lms.tasks import Band
from regquiz.kinds import NumericKey, Tolerance, cell_name
from regquiz.kinds.tolerance import digits_within
from regquiz.model.paper import Question

MOST_WIDENING = 5  # tolerances: past that, rounding early is a mistake
FOUR_FIGURES = Tolerance(relative=Fraction(1, 2000))
_EXACT_FIGURES = 10
_SPARE_PLACES = 4  # beyond those that an answer needs, so that a band is nearly as wide as the range it stands for
WIDE = Context(prec=40)  # for arithmetic on bands, which the usual 28 digits could round


def plain(number: Decimal) -> str:
    """ASCII digits, with no exponent and no trailing zeros."""
    return f"{WIDE.normalize(number):f}"


def typeable(key: NumericKey) -> Tolerance:
    """The key's tolerance on a platform. Platforms read no fractions, so an exact key such as 1/3 is given some."""
    if key.tolerance.absolute or key.tolerance.relative:
        return key.tolerance
    return key.tolerance if all(Fraction(to_figures(v, _EXACT_FIGURES)) == v for v in key.values) else FOUR_FIGURES


def band(value: Fraction, margin: Fraction, credit: Fraction, feedback: str = "", places: int | None = None) -> Band:
    """The widest band, with ends and centre in so many decimal places, that lies within value ± margin."""
    if not margin:
        return Band(Decimal(to_figures(value, _EXACT_FIGURES)), Decimal(0), credit, feedback)
    places = places or digits_within(margin) + _SPARE_PLACES
    # The ends are counted in units of the last place. Whole numbers are far quicker than fractions.
    (value_top, value_bottom), (margin_top, margin_bottom) = value.as_integer_ratio(), margin.as_integer_ratio()
    scale, bottom = 10**places, value_bottom * margin_bottom
    middle, half = value_top * margin_bottom * scale, margin_top * value_bottom * scale
    low, high = -((half - middle) // bottom), (middle + half) // bottom  # rounded up, and rounded down
    # The centre must be a whole unit too. If not, the odd end moves in: the even one may be a rounded answer.
    if (low + high) % 2:
        low, high = (low + 1, high) if low % 2 else (low, high - 1)
    return Band(WIDE.scaleb((low + high) // 2, -places), WIDE.scaleb((high - low) // 2, -places), credit, feedback)


def margins(question: Question) -> dict[str, list[Fraction]]:
    """For each numeric part, how far each of its numbers may be from the key.

    With no follow-through, a student who rounds an answer as asked and carries it on must still land in range.
    """
    found: dict[str, list[Fraction]] = {}
    rules = [rule for part in question.parts if isinstance(part.key, NumericKey) for rule in part.rules]
    carried_on = {name for rule in rules for name in parsing.symbols_in(rule)}
    # For each answer that is carried on: its true value, and how far from that a careful student's may be.
    values: dict[str, Fraction] = {}
    errors: dict[str, Fraction] = {}
    for part in question.parts:
        key = part.key
        if not isinstance(key, NumericKey):
            values.update((cell_name(part.name, at), Fraction(value)) for at, value in enumerate(key.passed_on))
            continue
        tolerance, found[part.name] = typeable(key), []
        for at, value in enumerate(key.values):
            rule, margin = key.rules[at] if key.rules else None, tolerance.around(value)
            error = _carried_error(rule, values, errors) if rule and margin else None
            if error:
                error += _last_place(value, tolerance) / 2  # the student rounds this answer too
                wrong = [each.values[at] for each in part.mistakes] + [Fraction(0)]
                margin = max(margin, min(error, MOST_WIDENING * margin, *_halfway(value, margin, wrong)))
            found[part.name].append(margin)
            if (name := cell_name(part.name, at)) in carried_on:
                values[name], errors[name] = value, error or abs(_rounded(value, tolerance) - value)
    return found


def differ_by_more(one: Fraction, other: Fraction, distance: Fraction) -> bool:
    """abs(one - other) > distance, but several times as quick, since no fraction is made and reduced."""
    (a, b), (c, d), (top, bottom) = one.as_integer_ratio(), other.as_integer_ratio(), distance.as_integer_ratio()
    return abs(a * d - c * b) * bottom > top * b * d


def _halfway(value: Fraction, margin: Fraction, wrong: Iterable[Fraction]) -> list[Fraction]:
    """Half the distance to each wrong answer that is out of range."""
    return [abs(other - value) / 2 for other in wrong if differ_by_more(other, value, margin)]


def _carried_error(rule: parsing.Node, values: dict[str, Fraction], errors: dict[str, Fraction]) -> Fraction:
    """How far the earlier answers' errors can move the rule's result: to first order, each in its worse direction."""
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
    """One unit in the last digit that students are asked for."""
    unit, digits = tolerance.precision()
    leading = math.floor(math.log10(abs(value))) + 1 if unit == "figures" and value else 0
    return Fraction(10) ** (leading - digits)

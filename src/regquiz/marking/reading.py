"""Which reader each kind of box gets. A reader is told what the paper shows, never the answer."""

from collections.abc import Sequence
from fractions import Fraction

from regquiz import parsing
from regquiz.marking.mark import BoxMark
from regquiz.model.keys import (
    ChoiceKey,
    FormulaKey,
    Key,
    MatchingKey,
    NumericKey,
    OptionKey,
    SelectionKey,
    VectorKey,
    WrittenKey,
)
from regquiz.parsing import DecimalMark, Node, Reading, Unreadable


def read_numbers(key: NumericKey, text: str, decimal: DecimalMark) -> Reading[tuple[Fraction, ...]]:
    """A vector's entries, or every value of a chain such as 3/7 ≈ 0.429."""
    if isinstance(key, VectorKey):
        return parsing.read_vector(text, key.shape, decimal, key.names)
    return parsing.read_number(text, decimal)


def read_options(key: OptionKey, text: str, decimal: DecimalMark) -> Reading[tuple[int, ...]]:
    if isinstance(key, ChoiceKey | MatchingKey):
        one = parsing.read_choice(text, key.labels, decimal)
        return Reading((one.value,), one.text, one.latex)
    if isinstance(key, SelectionKey):
        several = parsing.read_selection(text, key.labels, decimal)
        return Reading(tuple(sorted(several.value)), several.text, several.latex)
    order = parsing.read_sequence(text, key.labels, len(key.answer), decimal)
    if len(set(order.value)) < len(order.value):
        raise Unreadable("an item is listed twice")
    return order


def read_box(
    key: Key, text: str, decimal: DecimalMark = "auto"
) -> Reading[Sequence[Fraction | int]] | Reading[Node] | Reading[str]:
    """How one box's text will be read, for showing to a student. Raises Unreadable."""
    if isinstance(key, WrittenKey):
        return Reading(text, text, "")
    if isinstance(key, FormulaKey):
        return parsing.read_formula(text, tuple(key.domains), decimal)
    reading = read_options(key, text, decimal) if isinstance(key, OptionKey) else read_numbers(key, text, decimal)
    return Reading[Sequence[Fraction | int]](reading.value, reading.text, reading.latex)


def set_aside(text: str, problem: Unreadable | None = None) -> BoxMark:
    """The mark of a box that is empty, or that could not be read."""
    if problem is None:
        return BoxMark(text, "blank", reason="No answer.")
    reason = str(problem).rstrip(".")
    return BoxMark(text, "review", reason=f"Could not be read: {reason}.")

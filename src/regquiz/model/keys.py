"""The right answer to one part, in each of its kinds. Every text is Markdown with LaTeX maths."""

from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import Literal

import msgspec

from regquiz.parsing import Domain, Node


class Frozen(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The base of all stored data."""


class Tolerance(Frozen, frozen=True):
    """An answer may miss by the larger of the two. The ends of the range count."""

    absolute: Fraction = Fraction(0)
    relative: Fraction = Fraction(0)

    def around(self, value: Fraction) -> Fraction:
        return max(self.absolute, self.relative * abs(value))

    def accepts(self, value: Fraction, given: Fraction) -> bool:
        return given == value or abs(given - value) <= self.around(value)

    def precision(self) -> tuple[Literal["figures", "places", "exact"], int]:
        """The coarsest rounding that never takes a right answer out of range."""
        return _precision(self.absolute.as_integer_ratio(), self.relative.as_integer_ratio())


@lru_cache(maxsize=256)
def _precision(
    absolute: tuple[int, int], relative: tuple[int, int]
) -> tuple[Literal["figures", "places", "exact"], int]:
    if relative[0]:
        return "figures", max(1, _digits_within(Fraction(*relative) / 10))
    return ("places", _digits_within(Fraction(*absolute))) if absolute[0] else ("exact", 0)


def _digits_within(error: Fraction) -> int:
    return next(digits for digits in count() if 2 * error * 10**digits >= 1)


class Mistake(Frozen, frozen=True):
    """A wrong answer that was foreseen. `values` is laid out like its key's `values` or `answer`."""

    name: str
    feedback: str = ""
    credit: Fraction = Fraction(0)
    values: tuple[Fraction, ...] = ()
    formula: Node | None = None


class Option(Frozen, frozen=True):
    """`label` is what a student types. An option with no `text`, such as x3 or 0.01, is its own label."""

    label: str
    text: str = ""
    explanation: str = ""


class NumericKey(Frozen, frozen=True, tag_field="kind", kw_only=True):
    """`rules` has a follow-through rule or None for each value; symbols such as `slope[0]` are earlier answers."""

    values: tuple[Fraction, ...]
    tolerance: Tolerance
    rules: tuple[Node | None, ...] = ()


class NumberKey(NumericKey, frozen=True, tag="number"):
    integer: bool = False


class VectorKey(NumericKey, frozen=True, tag="vector"):
    """A vector or a matrix in one box, row by row. `names` lets a student label the entries in any order."""

    shape: tuple[int, ...]
    names: tuple[str, ...] = ()


class TableKey(NumericKey, frozen=True, tag="table"):
    """A box for each cell, row by row."""

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    corner: str = ""


class OptionKey(Frozen, frozen=True, tag_field="kind", kw_only=True):
    """`answer` holds positions in `options`."""

    options: tuple[Option, ...]
    answer: tuple[int, ...]

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(option.label for option in self.options)


class ChoiceKey(OptionKey, frozen=True, tag="choice"):
    rule: Node | None = None


class SelectionKey(OptionKey, frozen=True, tag="selection"):
    """To follow through, `rules` has one for each option, which is above zero if it should be ticked."""

    rules: tuple[Node, ...] = ()


class OrderingKey(OptionKey, frozen=True, tag="ordering"):
    pass


class MatchingKey(OptionKey, frozen=True, tag="matching"):
    """A box for each item; `answer` has each item's option."""

    items: tuple[Option, ...]


class FormulaKey(Frozen, frozen=True, tag_field="kind", tag="formula"):
    formula: Node
    latex: str
    domains: dict[str, Domain]


class Criterion(Frozen, frozen=True):
    """One point of a mark scheme. It earns `weight` out of the sum of the scheme's weights."""

    weight: Fraction
    text: str


class WrittenKey(Frozen, frozen=True, tag_field="kind", tag="written"):
    """A person marks it. The part's solution is the model answer."""

    rubric: tuple[Criterion, ...]


Key = NumberKey | VectorKey | TableKey | ChoiceKey | SelectionKey | OrderingKey | MatchingKey | FormulaKey | WrittenKey

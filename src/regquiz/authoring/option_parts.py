"""Answers made of options.

Options given as a list (x1, x2, … or 0.01, 0.1, …) are shown and typed as they are. Options given as a mapping from
private names to Markdown are lettered A, B, C. Either way they appear in the order given.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from string import ascii_uppercase
from typing import Any, Self, SupportsFloat, TypeAlias, TypeVar

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from regquiz import parsing
from regquiz.authoring.carry import Expr
from regquiz.authoring.part import Answer, Names, Wrong
from regquiz.decimals import to_text
from regquiz.kinds import NONE_OF_THESE, ChoiceKey, MatchingKey, Mistake, Option, OrderingKey, SelectionKey
from regquiz.parsing import DecimalMark

Name = TypeVar("Name", bound=Hashable)
Options: TypeAlias = Iterable[str | SupportsFloat] | Mapping[Any, str]


def shuffled(rng: Generator, options: Mapping[Name, str]) -> dict[Name, str]:
    names = list(options)
    return {names[position]: options[names[position]] for position in rng.permutation(len(names))}


class _WithOptions(Answer[Wrong]):
    def __init__(
        self,
        answer: Wrong,
        *,
        options: Options,
        marks: SupportsFloat = 1,
        mistakes: Mapping[str, Wrong | None] | None = None,
        credit: Mapping[str, SupportsFloat] | None = None,
    ) -> None:
        super().__init__(marks, mistakes, credit)
        self._names: list[Any] = list(options)
        if isinstance(options, Mapping):
            self.options = tuple(Option(ascii_uppercase[at], text) for at, text in enumerate(options.values()))
        else:
            self.options = tuple(Option(name if isinstance(name, str) else to_text(name)) for name in self._names)
        if len(self.options) < 2 or len({option.label for option in self.options}) < len(self.options):
            raise ValueError("there must be at least two options, all different")
        self._given = answer
        self._answer = self._positions(answer)

    def _position(self, name: object) -> int:
        if name not in self._names:
            raise ValueError(f"{name!r} is not one of the options {self._names}")
        return self._names.index(name)

    def _positions(self, answer: Any) -> tuple[int, ...]:
        return tuple(map(self._position, answer))

    def mistake(self, name: str, wrong: Wrong, credit: Fraction) -> Mistake:
        return Mistake(name, credit=credit, values=tuple(map(Fraction, self._positions(wrong))))


class Choice(_WithOptions[object]):
    """Exactly one option. Give the option itself, or an expression for its position to have it follow through."""

    def _positions(self, answer: object) -> tuple[int, ...]:
        return (int(answer.value) if isinstance(answer, Expr) else self._position(answer),)

    @property
    def answer(self) -> Expr:
        """The position of the chosen option, for use with `pick`."""
        return Expr(Fraction(self._answer[0]), source=(self, 0))

    def key(self, names: Names) -> ChoiceKey:
        rule = self._given.rule(names) if isinstance(self._given, Expr) and names is not None else None
        return ChoiceKey(rule, options=self.options, answer=self._answer)


class Selection(_WithOptions[Iterable[object]]):
    """Any number of the options, perhaps none."""

    _tests: Sequence[Expr] = ()

    def following(self, tests: Iterable[Expr]) -> Self:
        """Follow through by a test for each option, worked from earlier answers: above zero means ticked."""
        self._tests = list(tests)
        if len(self._tests) != len(self.options) or any(
            (test.value > 0) != (at in self._answer) for at, test in enumerate(self._tests)
        ):
            raise ValueError("give a test for each option, above zero for exactly those in the answer")
        return self

    def _positions(self, answer: Iterable[object]) -> tuple[int, ...]:
        return tuple(sorted(set(map(self._position, answer))))

    @property
    def answer(self) -> NDArray[Any]:
        """1 for each ticked option and 0 for the rest, for counts that follow through."""
        ticks = [Expr(Fraction(1 if at in self._answer else 0), source=(self, at)) for at in range(len(self.options))]
        return np.array(ticks, dtype=object)

    def key(self, names: Names) -> SelectionKey:
        if any(option.label.lower() == NONE_OF_THESE or ";" in option.label for option in self.options):
            raise ValueError("an option cannot be called 'none' or hold a semicolon. Give the options as a mapping")
        rules = [test.rule(names) or parsing.constant(test.value) for test in self._tests] if names else []
        return SelectionKey(tuple(rules), options=self.options, answer=self._answer)


class Ordering(_WithOptions[Iterable[object]]):
    """The options, or the first few of them, in the right order."""

    def key(self, names: Names) -> OrderingKey:
        return OrderingKey(options=self.options, answer=self._answer)


class Matching(_WithOptions[Mapping[str, object]]):
    """`answer` maps each item, as Markdown, to its option. Each item has a box and earns its share."""

    def _positions(self, answer: Mapping[str, object]) -> tuple[int, ...]:
        return tuple(self._position(answer[item]) for item in self._given)

    def key(self, names: Names) -> MatchingKey:
        items = tuple(Option(str(number), item) for number, item in enumerate(self._given, 1))
        return MatchingKey(items, options=self.options, answer=self._answer)

    def split(self, typed: str, decimal: DecimalMark) -> Sequence[str]:
        if parsing.is_blank(typed):
            return super().split(typed, decimal)
        labels = [option.label for option in self.options]
        return [labels[at] for at in parsing.read_sequence(typed, labels, len(self._answer), decimal).value]

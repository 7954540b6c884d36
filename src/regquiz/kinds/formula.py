"""A formula, marked by sampling it against the key."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from random import Random
from typing import Self

from msgspec.structs import replace

from regquiz import parsing
from regquiz.kinds.base import AnswerKey, Marking, Widget
from regquiz.kinds.mark import FULL, NOTHING, BoxMark, Mark, Mistake, unreadable
from regquiz.parsing import DecimalMark, Domain, Node, Reading, Unreadable


class FormulaKey(AnswerKey, frozen=True, tag="formula"):
    formula: Node
    latex: str
    domains: dict[str, Domain]

    @property
    def widget(self) -> Widget:
        return "long"

    def how_to_answer(self) -> str:
        return f"Give a formula, using only: {', '.join(map(_symbol, self.domains))}. Any equivalent form is accepted."

    def read(self, text: str, decimal: DecimalMark = "auto") -> Reading[Node]:
        return parsing.read_formula(text, tuple(self.domains), decimal)

    def mark(self, texts: Sequence[str], marking: Marking) -> Mark:
        (text,) = texts
        if box := marking.set_aside(0, text):
            return Mark((box,), marking.out_of)
        try:
            reading = self.read(text, marking.decimal)
            difference = parsing.counterexample(self.formula, reading.value, self.domains)
        except Unreadable as problem:
            return Mark((unreadable(text, problem),), marking.out_of)
        box = BoxMark(text, "wrong", NOTHING, reading.text, str(difference))
        if difference is None:
            return Mark((box.earning(FULL, "Equal to the key wherever tested."),), marking.out_of)
        for mistake in marking.mistakes:
            if mistake.formula and parsing.counterexample(mistake.formula, reading.value, self.domains) is None:
                box = box.earning(mistake.credit, f"{mistake.reason} {difference}")
                return Mark((box,), marking.out_of, mistake.name, mistake.feedback)
        return Mark((box,), marking.out_of)

    @property
    def reasons_quote_key(self) -> bool:
        """A wrong formula is shown a point at which the key has another value."""
        return True

    def typed(self, mistake: Mistake | None = None, decimal: DecimalMark = "auto") -> list[str]:
        return [parsing.to_text(mistake.formula if mistake and mistake.formula else self.formula)]

    def stated(self, mistake: Mistake | None = None) -> str:
        return f"${self.with_mistake(mistake).latex if mistake else self.latex}$"

    def in_prose(self, minus: str) -> str:
        return self.latex

    def with_answer(self, text: str, decimal: DecimalMark = "auto") -> Self:
        return self._with_formula(self.read(text, decimal).value)

    def with_mistake(self, mistake: Mistake) -> Self:
        return self._with_formula(mistake.formula) if mistake.formula else self

    def _with_formula(self, formula: Node) -> Self:
        return replace(self, formula=formula, latex=parsing.to_latex(formula))

    def oddities(self, boxes: Sequence[BoxMark]) -> Iterator[str]:
        return (f"`{box.read_as}`" for box in boxes if box.is_astray)

    def confusion(self, mistakes: Sequence[Mistake]) -> str:
        formulas = (self.formula, *(mistake.formula for mistake in mistakes if mistake.formula))
        return (
            "" if _all_differ(formulas, tuple(self.domains.items())) else "a mistake equals the key or another mistake"
        )

    @classmethod
    def guesses(cls, keys: Sequence[Self], printed: Sequence[Sequence[float]], to_be_known: bool) -> None:
        return None

    def slip(self, rng: Random, decimal: DecimalMark) -> list[str]:
        return [next(iter(self.domains))]


def _symbol(name: str) -> str:
    latex = parsing.to_latex(parsing.symbol(name))
    return f"${latex}$" if latex == name else f"${latex}$ (typed `{name}`)"


@lru_cache(maxsize=1024)
def _all_differ(formulas: tuple[Node, ...], domains: tuple[tuple[str, Domain], ...]) -> bool:
    return all(parsing.counterexample(a, b, dict(domains)) for a, b in combinations(formulas, 2))

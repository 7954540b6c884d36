"""An answer in the student's own words, which a person marks from a rubric."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import Self

from msgspec.structs import replace

from regquiz.kinds.base import AnswerKey, Criterion, Marking, Widget
from regquiz.kinds.mark import BoxMark, Mark, Mistake
from regquiz.parsing import DecimalMark, Reading, Unreadable


class WrittenKey(AnswerKey, frozen=True, tag="written"):
    """It has no answer of its own to state or amend: the part's solution is the model answer."""

    rubric: tuple[Criterion, ...]

    @property
    def widget(self) -> Widget:
        return "essay"

    def how_to_answer(self) -> str:
        return "Answer in your own words."

    def read(self, text: str, decimal: DecimalMark = "auto") -> Reading[str]:
        return Reading(text, text, "")

    def mark(self, texts: Sequence[str], marking: Marking) -> Mark:
        (text,) = texts
        waiting = BoxMark(text, "review", reason="A written answer: a person marks it from the rubric.")
        return Mark((marking.set_aside(0, text) or waiting,), marking.out_of)

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        return self.rubric

    @property
    def needs_marker(self) -> bool:
        return True

    def typed(self, mistake: Mistake | None = None, decimal: DecimalMark = "auto") -> list[str]:
        return [""]

    def stated(self, mistake: Mistake | None = None) -> str:
        return ""

    def in_prose(self, minus: str) -> str:
        return ""

    def with_answer(self, text: str, decimal: DecimalMark = "auto") -> Self:
        raise Unreadable("a person marks this part from its rubric, so it has no key to compare an answer with")

    def with_mistake(self, mistake: Mistake) -> Self:
        return self

    def with_criteria(self, criteria: tuple[Criterion, ...]) -> Self:
        return replace(self, rubric=criteria)

    def oddities(self, boxes: Sequence[BoxMark]) -> Iterable[str]:
        return ()

    def confusion(self, mistakes: Sequence[Mistake]) -> str:
        return ""

    @classmethod
    def guesses(cls, keys: Sequence[Self], printed: Sequence[Sequence[float]], to_be_known: bool) -> None:
        return None

    def slip(self, rng: Random, decimal: DecimalMark) -> list[str]:
        return [""]

"""What every kind of answer has in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Generic, SupportsFloat, TypeVar

from regquiz import parsing
from regquiz.decimals import exact
from regquiz.kinds import Key, Mark, Mistake
from regquiz.kinds.mark import unreadable
from regquiz.model.marking import mark_part
from regquiz.model.paper import Part
from regquiz.parsing import DecimalMark

Wrong = TypeVar("Wrong")
Names = Mapping[int, str] | None  # earlier parts by id(); None outside a question, where nothing follows through


class Answer(ABC, Generic[Wrong]):
    """`mistakes` names foreseen wrong answers; None means that one does not arise in this variant.

    `credit` gives some of them a share of the marks.
    """

    def __init__(
        self,
        marks: SupportsFloat,
        mistakes: Mapping[str, Wrong | None] | None,
        credit: Mapping[str, SupportsFloat] | None,
    ) -> None:
        self.marks = exact(marks)
        self._mistakes = mistakes or {}
        self._credit = {name: exact(share) for name, share in (credit or {}).items()}
        if self.marks <= 0:
            raise ValueError("marks must be above zero")
        for name, share in self._credit.items():
            if name not in self._mistakes or not 0 <= share <= 1:
                raise ValueError(f"credit for {name!r} must name a mistake and be a share from 0 to 1")

    @abstractmethod
    def key(self, names: Names) -> Key: ...

    @abstractmethod
    def mistake(self, name: str, wrong: Wrong, credit: Fraction) -> Mistake: ...

    def freeze(self, name: str, names: Names) -> Part:
        mistakes = tuple(
            self.mistake(label, wrong, self._credit.get(label, Fraction(0)))
            for label, wrong in self._mistakes.items()
            if wrong is not None
        )
        return Part(name, self.marks, self.key(names), mistakes)

    def mark(self, typed: str | Sequence[str], decimal: DecimalMark = "auto") -> Mark:
        """Mark one text, or a text for each box of a table or matching."""
        try:
            texts = self.split(typed, decimal) if isinstance(typed, str) else typed
        except parsing.Unreadable as problem:
            return Mark((unreadable(str(typed), problem),), self.marks)
        if len(texts) != self._alone.box_count:
            raise ValueError(f"this part has {self._alone.box_count} boxes, but {len(texts)} answers were given")
        return mark_part(self._alone, texts, decimal)

    def split(self, typed: str, decimal: DecimalMark) -> Sequence[str]:
        """One text as a text for each box."""
        return [typed] * self._alone.box_count

    @cached_property
    def _alone(self) -> Part:
        return self.freeze("answer", None)

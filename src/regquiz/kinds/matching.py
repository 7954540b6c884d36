"""Items that each take one of some options, with a box for each item."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random
from statistics import fmean
from typing import Self

from msgspec.structs import replace

from regquiz import parsing
from regquiz.kinds.base import Guesses, Option, Widget
from regquiz.kinds.mark import BoxMark, Mistake
from regquiz.kinds.options import OptionKey, commonest_share, unexplained
from regquiz.parsing import DecimalMark, Reading


class MatchingKey(OptionKey, frozen=True, tag="matching"):
    """`answer` has each item's option."""

    items: tuple[Option, ...]

    @property
    def widget(self) -> Widget:
        return "match"

    def how_to_answer(self) -> str:
        return "Choose one option for each numbered item."

    @property
    def box_suffixes(self) -> Sequence[str]:
        return [f".{item.label}" for item in self.items]

    def box_label(self, position: int) -> str:
        return f"Item {position + 1}"

    @property
    def to_match(self) -> tuple[Option, ...]:
        return self.items

    def read(self, text: str, decimal: DecimalMark = "auto") -> Reading[tuple[int, ...]]:
        return self._read_one(text, decimal)

    def _box_answer(self, index: int) -> tuple[int, ...]:
        return self.answer[index : index + 1]

    def _typed(self, labels: list[str]) -> list[str]:
        return labels

    def stated(self, mistake: Mistake | None = None) -> str:
        return ", ".join(self._pairs(mistake))

    def _leads(self) -> list[tuple[Option, str]]:
        return [(item, f"{pair}.") for item, pair in zip(self.items, self._pairs(), strict=True)]

    def _pairs(self, mistake: Mistake | None = None) -> list[str]:
        return [f"{item.label} → {label}" for item, label in zip(self.items, self.typed(mistake), strict=True)]

    def with_answer(self, text: str, decimal: DecimalMark = "auto") -> Self:
        return self._with_positions(parsing.read_sequence(text, self.labels, len(self.items), decimal).value)

    def with_option(self, option: Option) -> list[Self]:
        at = [item.label for item in self.items].index(option.label)
        before, after = self.answer[:at], self.answer[at + 1 :]
        return [self._with_positions((*before, match, *after)) for match in range(len(self.options))]

    def _with_positions(self, answer: tuple[int, ...]) -> Self:
        return replace(super()._with_positions(answer), items=unexplained(self.items))

    def oddities(self, boxes: Sequence[BoxMark]) -> Iterator[str]:
        for item, box in zip(self.items, boxes, strict=True):
            if box.is_astray:
                yield f"matched “{item.text}” with “{self.words_of(box.values)[0]}”"

    @classmethod
    def guesses(cls, keys: Sequence[Self], printed: Sequence[Sequence[float]], to_be_known: bool) -> Guesses:
        def box_by_box(answers: Iterable[Sequence[object]]) -> float:
            return fmean(map(commonest_share, zip(*answers, strict=True)))

        scores = [("fixed position", box_by_box(key.answer for key in keys))]
        if not to_be_known:
            scores.append(("commonest answer", box_by_box(key.words_of(key.answer) for key in keys)))
        return Guesses(fmean(1 / len(key.options) for key in keys), scores)

    def slip(self, rng: Random, decimal: DecimalMark) -> list[str]:
        return rng.choices(self.labels, k=len(self.items))

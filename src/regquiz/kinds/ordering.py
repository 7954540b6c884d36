"""Some options, or the first few of them, in order."""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Self

from regquiz import parsing
from regquiz.kinds.base import Guesses, Option, Widget
from regquiz.kinds.mark import BoxMark
from regquiz.kinds.options import OptionKey, commonest_share
from regquiz.parsing import DecimalMark, Reading, Unreadable


class OrderingKey(OptionKey, frozen=True, tag="ordering"):
    @property
    def widget(self) -> Widget:
        return "order"

    def how_to_answer(self) -> str:
        return f"List {len(self.answer)} labels in order, separated by commas."

    def read(self, text: str, decimal: DecimalMark = "auto") -> Reading[tuple[int, ...]]:
        order = parsing.read_sequence(text, self.labels, len(self.answer), decimal, self._texts)
        if len(set(order.value)) < len(order.value):
            raise Unreadable("an item is listed twice")
        return order

    def _leads(self) -> list[tuple[Option, str]]:
        return [(self.options[position], f"{self.options[position].label}.") for position in self.answer]

    def oddities(self, boxes: Sequence[BoxMark]) -> Iterator[str]:
        return (f"the order {', '.join(self.words_of(box.values))}" for box in boxes if box.is_astray)

    @classmethod
    def guesses(cls, keys: Sequence[Self], printed: Sequence[Sequence[float]], to_be_known: bool) -> Guesses:
        scores = [("fixed position", commonest_share(key.answer for key in keys))]
        if not to_be_known:
            scores.append(("commonest answer", commonest_share(tuple(key.words_of(key.answer)) for key in keys)))
        return Guesses(fmean(1 / math.perm(len(key.options), len(key.answer)) for key in keys), scores)

"""Exactly one of some options."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Self

from msgspec.structs import replace

from regquiz.kinds.base import Guesses, Option, Widget
from regquiz.kinds.follow_through import Earlier, awaiting, followed
from regquiz.kinds.mark import FULL, BoxMark
from regquiz.kinds.options import OptionKey, commonest_share
from regquiz.parsing import DecimalMark, Node, Reading


class ChoiceKey(OptionKey, frozen=True, tag="choice"):
    """To follow through, `rule` gives the position of the option to choose."""

    rule: Node | None = None

    @property
    def widget(self) -> Widget:
        return "choose"

    def how_to_answer(self) -> str:
        return "Choose one."

    def read(self, text: str, decimal: DecimalMark = "auto") -> Reading[tuple[int, ...]]:
        return self._read_one(text, decimal)

    def _other_credit(self, box: BoxMark, given: tuple[int, ...], earlier: Earlier) -> BoxMark:
        carried = earlier.carry(self.rule)
        if carried is None:
            return box
        if not carried.values:
            return box.in_review(awaiting(carried.source))
        return box.earning(FULL, followed(carried.source)) if given[0] == carried.values[0] else box

    def _feedback(self, given: tuple[int, ...]) -> str:
        return self.options[given[0]].explanation

    @property
    def own_feedback(self) -> Sequence[str]:
        return [option.explanation for option in self.options]

    @property
    def carry_rules(self) -> Sequence[Node]:
        return [self.rule] if self.rule else []

    def with_option(self, option: Option) -> list[Self]:
        return [self._with_positions((self.labels.index(option.label),))]

    def _with_positions(self, answer: tuple[int, ...]) -> Self:
        return replace(super()._with_positions(answer), rule=None)

    @classmethod
    def guesses(cls, keys: Sequence[Self], printed: Sequence[Sequence[float]], to_be_known: bool) -> Guesses:
        scores = [("fixed position", commonest_share(key.answer for key in keys))]
        if not to_be_known:
            scores.append(("commonest answer", commonest_share(key.words_of(key.answer)[0] for key in keys)))
        scores.append(("longest option", fmean(key._chance_by_length(max) for key in keys)))
        scores.append(("shortest option", fmean(key._chance_by_length(min) for key in keys)))
        return Guesses(fmean(1 / len(key.options) for key in keys), scores)

    def _chance_by_length(self, choose: Callable[[list[int]], int]) -> float:
        lengths = self.lengths
        target = choose(lengths)
        return 1 / lengths.count(target) if lengths[self.answer[0]] == target else 0.0

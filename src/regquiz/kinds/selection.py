"""Any number of some options, perhaps none."""

import operator
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from random import Random
from statistics import fmean, median
from typing import Self

from msgspec.structs import replace

from regquiz import parsing
from regquiz.kinds.base import Guesses, Marking, Option, Widget
from regquiz.kinds.follow_through import Earlier, awaiting, followed
from regquiz.kinds.mark import FULL, NOTHING, BoxMark, Mistake
from regquiz.kinds.options import MATCHES, OptionKey
from regquiz.parsing import DecimalMark, Node, Reading

NONE_OF_THESE = "none"
# With fewer options than this, a random selection is one slip from the key too often to pay for it.
SLIP_NEEDS_OPTIONS = 5
SLIP_CREDIT = Fraction(1, 2)


def selection_credit(answer: Sequence[int], given: Sequence[int], options: int) -> tuple[Fraction, str]:
    """Full credit for the key, half for one slip, and nothing for ticking all or none."""
    slips = len(set(answer) ^ set(given))
    if not slips:
        return FULL, MATCHES
    if len(given) in (0, options):
        return NOTHING, "Ticking all or none earns nothing unless that is the key."
    if slips == 1 and options >= SLIP_NEEDS_OPTIONS:
        return SLIP_CREDIT, "One option is wrongly ticked or left out: half marks."
    return NOTHING, f"{slips} of {options} options wrongly ticked or left out."


class SelectionKey(OptionKey, frozen=True, tag="selection"):
    """To follow through, `rules` has one for each option, which is above zero if it should be ticked."""

    rules: tuple[Node, ...] = ()

    @property
    def widget(self) -> Widget:
        return "tick"

    def how_to_answer(self) -> str:
        rule = "One slip earns half marks." if len(self.options) >= SLIP_NEEDS_OPTIONS else "All must be right."
        return f"Tick all that apply. {rule}"

    def read(self, text: str, decimal: DecimalMark = "auto") -> Reading[tuple[int, ...]]:
        several = parsing.read_selection(text, self.labels, decimal, self._texts)
        return Reading(tuple(sorted(several.value)), several.text, several.latex)

    def _other_credit(self, box: BoxMark, given: tuple[int, ...], earlier: Earlier) -> BoxMark:
        box = box.earning(*selection_credit(self.answer, given, len(self.options)))
        carried = earlier.carry(*self.rules) if box.credit < 1 else None
        if carried is None:
            return box
        if not carried.values:
            return box.in_review(awaiting(carried.source))
        follows = given == tuple(at for at, value in enumerate(carried.values) if value > 0)
        return box.earning(FULL, followed(carried.source)) if follows and 0 < len(given) < len(self.options) else box

    def _pass_on(self, given: tuple[int, ...], marking: Marking) -> None:
        ticks = self._ticks(given)
        marking.earlier.record(marking.part_name, ticks, trivial=len(set(ticks)) == 1)

    def _ticks(self, positions: tuple[int, ...]) -> list[int]:
        return [1 if at in positions else 0 for at in range(len(self.options))]

    @property
    def carry_rules(self) -> Sequence[Node]:
        return self.rules

    @property
    def passed_on(self) -> Sequence[int]:
        return self._ticks(self.answer)

    def _typed(self, labels: list[str]) -> list[str]:
        return super()._typed(labels or [NONE_OF_THESE])

    def stated(self, mistake: Mistake | None = None) -> str:
        return super().stated(mistake) or "None of these"

    def in_prose(self, minus: str) -> str:
        return super().in_prose(minus) or NONE_OF_THESE

    def marking_notes(self) -> list[str]:
        if len(self.options) < SLIP_NEEDS_OPTIONS:
            return []
        return ["One option wrongly ticked or left out earns half, unless all or none are ticked."]

    def with_option(self, option: Option) -> list[Self]:
        return [self._with_positions(tuple(sorted(set(self.answer) ^ {self.labels.index(option.label)})))]

    def _with_positions(self, answer: tuple[int, ...]) -> Self:
        return replace(super()._with_positions(answer), rules=())

    def oddities(self, boxes: Sequence[BoxMark]) -> Iterator[str]:
        yield from super().oddities(boxes)
        (box,) = boxes
        if box.is_astray:
            yield from (f"left out “{self.options[at].words}”" for at in self.answer if at not in box.values)

    @classmethod
    def guesses(cls, keys: Sequence[Self], printed: Sequence[Sequence[float]], to_be_known: bool) -> Guesses:
        return Guesses(fmean(2.0 ** -len(key.options) for key in keys), _scores(keys, to_be_known))

    def slip(self, rng: Random, decimal: DecimalMark) -> list[str]:
        return self._typed(
            [label for at, label in enumerate(self.labels) if (at in self.answer) != (rng.random() < 0.3)]
        )


def _scores(keys: Sequence[SelectionKey], to_be_known: bool) -> Iterator[tuple[str, float]]:
    def score(ticks: Callable[[SelectionKey], Sequence[int]]) -> float:
        return fmean(float(selection_credit(key.answer, ticks(key), len(key.options))[0]) for key in keys)

    def by_length(key: SelectionKey, compare: Callable[[float, float], bool]) -> list[int]:
        lengths = key.lengths
        return [at for at, length in enumerate(lengths) if compare(length, median(lengths))]

    yield "all ticked", score(lambda key: range(len(key.options)))
    yield "longest options", score(lambda key: by_length(key, operator.gt))
    yield "shortest options", score(lambda key: by_length(key, operator.lt))
    answers = Counter((key.answer, len(key.options)) for key in keys)
    singles = [(at,) for at in range(len(keys[0].options))]
    for ticked in {*(answer for (answer, _), _ in answers.most_common(10)), *singles}:
        earned = sum(count * selection_credit(answer, ticked, size)[0] for (answer, size), count in answers.items())
        yield "fixed position", float(earned) / len(keys)
    if not to_be_known:
        usual = Counter(frozenset(key.words_of(key.answer)) for key in keys).most_common(1)[0][0]
        yield "commonest answer", score(lambda key: [at for at, each in enumerate(key.options) if each.words in usual])

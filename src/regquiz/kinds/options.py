"""What choices, selections, orderings and matchings share."""

import math
import re
import zlib
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Self

from msgspec.structs import replace

from regquiz import parsing
from regquiz.kinds.base import AnswerKey, Cell, Marking, Option
from regquiz.kinds.follow_through import Earlier
from regquiz.kinds.mark import FULL, NOTHING, BoxMark, Mark, Mistake, unreadable
from regquiz.parsing import DecimalMark, Reading, Unreadable

MATCHES = "Matches the key."


class OptionKey(AnswerKey, frozen=True, kw_only=True):
    """`answer` holds positions in `options`."""

    options: tuple[Option, ...]
    answer: tuple[int, ...]

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(option.label for option in self.options)

    @property
    def _texts(self) -> list[str]:
        return [option.text for option in self.options]

    @property
    def offered(self) -> tuple[Option, ...]:
        return self.options

    @abstractmethod
    def read(self, text: str, decimal: DecimalMark = "auto") -> Reading[tuple[int, ...]]: ...

    def _read_one(self, text: str, decimal: DecimalMark) -> Reading[tuple[int, ...]]:
        one = parsing.read_choice(text, self.labels, decimal, self._texts)
        return Reading((one.value,), one.text, one.latex)

    def mark(self, texts: Sequence[str], marking: Marking) -> Mark:
        boxes = tuple(
            marking.set_aside(index, text) or self._read_and_mark(index, text, marking)
            for index, text in enumerate(texts)
        )
        mark = Mark(boxes, marking.out_of)
        if any(box.verdict == "review" and not box.read_as for box in boxes):
            marking.earlier.record_unread(marking.part_name, len(self.passed_on))
        if any(box.verdict in ("blank", "review") for box in boxes):
            return mark
        given = tuple(int(position) for box in boxes for position in box.values)
        self._pass_on(given, marking)
        if mark.verdict == "correct":
            return mark
        for mistake in marking.mistakes:
            if mistake.values == given:
                raised = tuple(box if box.verdict == "correct" else _diagnosed(box, mistake) for box in boxes)
                return Mark(raised, marking.out_of, mistake.name, mistake.feedback)
        return Mark(boxes, marking.out_of, feedback=self._feedback(given))

    def _read_and_mark(self, index: int, text: str, marking: Marking) -> BoxMark:
        try:
            reading = self.read(text, marking.decimal)
        except Unreadable as problem:
            return unreadable(text, problem)
        box = BoxMark(
            text, "wrong", NOTHING, reading.text, "Does not match the key.", tuple(map(Fraction, reading.value))
        )
        if reading.value == self._box_answer(index):
            return box.earning(FULL, MATCHES)
        return self._other_credit(box, reading.value, marking.earlier)

    def _box_answer(self, index: int) -> tuple[int, ...]:
        return self.answer

    def _other_credit(self, box: BoxMark, given: tuple[int, ...], earlier: Earlier) -> BoxMark:
        """What a box earns that does not match the key."""
        return box

    def _pass_on(self, given: tuple[int, ...], marking: Marking) -> None:
        marking.earlier.record(marking.part_name, given)

    def _feedback(self, given: tuple[int, ...]) -> str:
        return ""

    @property
    def passed_on(self) -> Sequence[int]:
        return self.answer

    def typed(self, mistake: Mistake | None = None, decimal: DecimalMark = "auto") -> list[str]:
        return self._typed(self._labels_of(mistake.values if mistake else self.answer))

    def _typed(self, labels: list[str]) -> list[str]:
        return ["; ".join(labels)]

    def stated(self, mistake: Mistake | None = None) -> str:
        return ", ".join(self._labels_of(mistake.values if mistake else self.answer))

    def in_prose(self, minus: str) -> str:
        return ", ".join(self._labels_of(self.answer))

    def explanations(self) -> list[str]:
        return [f"**{lead}** {option.explanation}" for option, lead in self._leads() if option.explanation]

    def _leads(self) -> list[tuple[Option, str]]:
        """Whatever may have an explanation, with the words that introduce it."""
        return [
            (each, f"{each.label}: {'yes' if at in self.answer else 'no'}.") for at, each in enumerate(self.options)
        ]

    def _labels_of(self, positions: Iterable[Fraction | int]) -> list[str]:
        return [self.options[int(position)].label for position in positions]

    def words_of(self, positions: Iterable[Fraction | int]) -> list[str]:
        return [self.options[int(position)].words for position in positions]

    def with_answer(self, text: str, decimal: DecimalMark = "auto") -> Self:
        return self._with_positions(self.read(text, decimal).value)

    def with_mistake(self, mistake: Mistake) -> Self:
        return self._with_positions(tuple(map(int, mistake.values)))

    def _with_positions(self, answer: tuple[int, ...]) -> Self:
        return replace(self, answer=answer, options=unexplained(self.options))

    def oddities(self, boxes: Sequence[BoxMark]) -> Iterator[str]:
        for box in boxes:
            if box.is_astray:
                yield from (
                    f"chose “{words}”" for words in self.words_of(at for at in box.values if at not in self.answer)
                )

    def cells(self, boxes: Sequence[BoxMark]) -> Iterator[Cell]:
        for index, box in enumerate(boxes):
            answer = self._box_answer(index)
            is_wrong = box.read_as and tuple(map(int, box.values)) != answer
            yield Cell(self._stand_in(answer), self._stand_in(box.values) if is_wrong else math.nan, 0.0)

    def _stand_in(self, positions: Iterable[Fraction | int]) -> float:
        """A number for these options, so that they can be compared across papers as numeric answers are."""
        return float(zlib.crc32(";".join(self._labels_of(positions)).encode()))

    def confusion(self, mistakes: Sequence[Mistake]) -> str:
        if len({self.answer, *(mistake.values for mistake in mistakes)}) <= len(mistakes):
            return "a mistake is the key or another mistake"
        return "two options are the same" if len({each.words for each in self.options}) < len(self.options) else ""

    @property
    def lengths(self) -> list[int]:
        return [printed_length(option.words) for option in self.options]

    def slip(self, rng: Random, decimal: DecimalMark) -> list[str]:
        return self._typed(rng.sample(self.labels, k=len(self.answer)))


def _diagnosed(box: BoxMark, mistake: Mistake) -> BoxMark:
    return box.earning(max(box.credit, mistake.credit), f"{box.reason} {mistake.reason}")


def unexplained(options: Iterable[Option]) -> tuple[Option, ...]:
    return tuple(Option(option.label, option.text) for option in options)


def commonest_share(answers: Iterable[object]) -> float:
    counts = Counter(answers)
    return max(counts.values()) / counts.total()


@lru_cache(maxsize=4096)
def printed_length(text: str) -> int:
    """Roughly: a LaTeX command is one character."""
    return len(re.sub(r"[${}^_]", "", re.sub(r"\\[a-zA-Z]+", "x", text)))

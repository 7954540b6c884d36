"""What numbers, vectors and tables share. They are marked by the key, then follow-through, then the named mistakes."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from random import Random
from statistics import fmean
from typing import Self

from msgspec.structs import replace

from regquiz import parsing
from regquiz.decimals import to_text
from regquiz.kinds.base import AnswerKey, Cell, Magnitude, Marking
from regquiz.kinds.follow_through import Carried, Earlier, awaiting, followed
from regquiz.kinds.mark import FULL, NOTHING, BoxMark, Mark, Mistake, unreadable
from regquiz.kinds.tolerance import Tolerance, shown
from regquiz.parsing import DecimalMark, Node, Reading, Unreadable

INSIDE, OUTSIDE = "Within the accepted range.", "Outside the accepted range."
MISTAKE_DISTANCE = 3  # tolerances
_ABSURD = 100  # times the key
_PER_CENT = re.compile(r"[%％٪]|per ?cent", re.IGNORECASE)

Range = tuple[float, float]  # a value, and the margin around it


class NumericKey(AnswerKey, frozen=True, kw_only=True):
    """`rules` has a follow-through rule or None for each value; symbols such as `slope[0]` are earlier answers."""

    values: tuple[Fraction, ...]
    tolerance: Tolerance
    rules: tuple[Node | None, ...] = ()

    def read(self, text: str, decimal: DecimalMark = "auto") -> Reading[tuple[Fraction, ...]]:
        """Every value of a chain such as 3/7 ≈ 0.429."""
        return parsing.read_number(text, decimal)

    def mark(self, texts: Sequence[str], marking: Marking) -> Mark:
        width = len(self.values) // len(texts)  # how many values each box holds
        earlier = marking.earlier
        boxes: list[BoxMark] = []
        for index, text in enumerate(texts):
            box = marking.set_aside(index, text) or self._read_and_mark(index, width, text, marking)
            if box.values:
                earlier.record(marking.part_name, box.values, index * width, trivial=not any(box.values))
            elif box.verdict == "review":
                earlier.record_unread(marking.part_name, width, index * width)
            boxes.append(box)

        mistake, explained = self._likeliest_mistake(marking.mistakes, boxes)
        if mistake is None:
            return Mark(tuple(boxes), marking.out_of)
        for index in explained:
            boxes[index] = boxes[index].earning(mistake.credit, mistake.reason)
        return Mark(tuple(boxes), marking.out_of, mistake.name, mistake.feedback)

    def _read_and_mark(self, index: int, width: int, text: str, marking: Marking) -> BoxMark:
        try:
            reading = self.read(text, marking.decimal)
        except Unreadable as problem:
            return unreadable(text, problem)
        return self._mark_reading(index, width, text, reading, marking)

    def _mark_reading(
        self, index: int, width: int, text: str, reading: Reading[tuple[Fraction, ...]], marking: Marking
    ) -> BoxMark:
        given = reading.value[-width:]  # a chain's last value is the one that is recorded
        box = BoxMark(text, "wrong", NOTHING, reading.text, OUTSIDE, given)
        return self._mark_box(index, box, reading.value, marking.earlier)

    def _mark_box(self, index: int, box: BoxMark, given: Sequence[Fraction], earlier: Earlier) -> BoxMark:
        """A box for one number, which may be `given` as a chain of equal values."""

        def judge(target: Fraction, reason: str) -> BoxMark | None:
            inside = [self.tolerance.accepts(target, value) for value in given]
            if all(inside):
                return box.earning(FULL, reason)
            if any(inside):
                return box.in_review("The values given as equal disagree.")
            return None

        if mark := judge(self.values[index], INSIDE):
            return mark
        if _PER_CENT.search(box.typed) and self.tolerance.accepts(self.values[index], 100 * given[-1]):
            return box.in_review("The per cent sign may only repeat the unit asked for.")
        if self.rules and (carried := self._carry(index, earlier)):
            if not carried.values:
                return box.in_review(awaiting(carried.source))
            if mark := judge(carried.values[0], followed(carried.source)):
                return mark
        return box

    def _carry(self, index: int, earlier: Earlier) -> Carried | None:
        """What one value's rule gives from the student's earlier answers.

        None if that is only an absurdly large earlier answer over again. Such an answer swamps whatever is added to it,
        so repeating it would earn the mark with no work.
        """
        carried = earlier.carry(self.rules[index])
        if not carried or not carried.values:
            return carried
        result = carried.values[0]
        is_absurd = abs(result) > _ABSURD * (1 + abs(self.values[index]))
        if is_absurd and any(self.tolerance.accepts(result, value) for value in carried.inputs):
            return None
        return carried

    def _likeliest_mistake(
        self, mistakes: Sequence[Mistake], boxes: Sequence[BoxMark]
    ) -> tuple[Mistake | None, list[int]]:
        """The mistake that explains most of the wrong boxes, and those boxes. The right ones settle a tie.

        It must explain at least half of the wrong boxes, since a few may match by chance.
        """
        wrong = [index for index, box in enumerate(boxes) if box.verdict == "wrong"]
        if not wrong:
            return None, []
        best: tuple[Mistake | None, list[int]] = (None, [])
        best_fit = (0, 0)
        for mistake in mistakes:
            width = len(mistake.values) // len(boxes)
            fitting = [
                index
                for index, box in enumerate(boxes)
                if box.values and self._matches(mistake.values[index * width : (index + 1) * width], box.values)
            ]
            explained = [index for index in fitting if index in wrong]
            if 2 * len(explained) >= len(wrong) and (fit := (len(explained), len(fitting))) > best_fit:
                best, best_fit = (mistake, explained), fit
        return best

    def _matches(self, targets: Sequence[Fraction], given: Sequence[Fraction]) -> bool:
        return all(self.tolerance.accepts(*pair) for pair in zip(targets, given, strict=True))

    @property
    def carry_rules(self) -> Sequence[Node]:
        return [rule for rule in self.rules if rule]

    @property
    def passed_on(self) -> Sequence[Fraction]:
        return self.values

    def typed(self, mistake: Mistake | None = None, decimal: DecimalMark = "auto") -> list[str]:
        return self._typed(mistake.values if mistake else self.values, decimal)

    def _typed(self, values: Sequence[Fraction], decimal: DecimalMark) -> list[str]:
        point = "," if decimal == "comma" else "."
        return [shown(value, self.tolerance).replace(".", point) for value in values]

    def latex(self, values: Sequence[Fraction]) -> str:
        """A number, or a row of numbers in brackets."""
        cells = [shown(value, self.tolerance) for value in values]
        return cells[0] if len(cells) == 1 else "(" + ", ".join(cells) + ")"

    def stated(self, mistake: Mistake | None = None) -> str:
        return f"${self.latex(mistake.values if mistake else self.values)}$"

    def in_prose(self, minus: str) -> str:
        return self.latex(self.values).replace("-", minus)

    def accepted(self) -> str:
        margins = []
        if self.tolerance.absolute:
            margins.append(f"±{to_text(self.tolerance.absolute)}")
        if self.tolerance.relative:
            margins.append(f"±{to_text(100 * self.tolerance.relative)}%")
        return f"Accepted: each entry within {' or '.join(margins)}." if margins else ""

    def with_mistake(self, mistake: Mistake) -> Self:
        return self._with_values(mistake.values)

    def _with_values(self, values: Sequence[Fraction]) -> Self:
        """A value that changes loses its follow-through rule, which led to the old one."""
        kept = zip(self.rules, self.values, values, strict=False)
        rules = tuple(rule if old == new else None for rule, old, new in kept)
        return replace(self, values=tuple(values), rules=rules if any(rules) else ())

    @property
    def takes_tolerance(self) -> bool:
        return True

    def with_tolerance(self, tolerance: Tolerance) -> Self:
        return replace(self, tolerance=tolerance) if self.takes_tolerance else self

    def widened(self, tolerance: Tolerance) -> Self:
        own = self.tolerance
        return self.with_tolerance(
            Tolerance(max(own.absolute, tolerance.absolute), max(own.relative, tolerance.relative))
        )

    def oddities(self, boxes: Sequence[BoxMark]) -> Iterator[str]:
        """Papers differ, so a shared misreading shows as a shared ratio to the key."""
        wrong = [(at, box) for at, box in enumerate(boxes) if box.is_astray]
        pairs = (pair for at, box in wrong for pair in zip(box.values, self.values[at:], strict=False))
        if len(ratios := {f"{_float(given / value):.2g}" for given, value in pairs if value}) == 1:
            yield f"about {ratios.pop()} times the key"

    def cells(self, boxes: Sequence[BoxMark]) -> Iterator[Cell]:
        width = len(self.values) // len(boxes)
        absolute, relative = float(self.tolerance.absolute), float(self.tolerance.relative)
        for at, value in enumerate(self.values):
            given = boxes[at // width].values[at % width :]
            wrong = _float(given[0]) if given and not self.tolerance.accepts(value, given[0]) else math.nan
            yield Cell(float(value), wrong, max(absolute, relative * abs(wrong)))

    def magnitude(self) -> Magnitude:
        largest = max(map(abs, self.values))
        return Magnitude(float(largest), shown(largest, self.tolerance), "largest entry in size")

    def confusion(self, mistakes: Sequence[Mistake]) -> str:
        if not mistakes:
            return ""
        # Floats are ample for a margin of whole tolerances, and far quicker than fractions.
        absolute, relative = float(self.tolerance.absolute), float(self.tolerance.relative)

        def apart(first: Sequence[float], second: Sequence[float], tolerances: int) -> bool:
            return any(
                abs(a - b) > tolerances * max(absolute, relative * max(abs(a), abs(b)))
                for a, b in zip(first, second, strict=True)
            )

        right = [float(value) for value in self.values]
        wrong = {mistake.name: [float(value) for value in mistake.values] for mistake in mistakes}
        for name, values in wrong.items():
            if not apart(right, values, MISTAKE_DISTANCE):
                return f"mistake {name} is too near the key"
        for first, second in combinations(wrong, 2):
            if not apart(wrong[first], wrong[second], 2):
                return f"mistakes {first} and {second} overlap"
        return ""

    def fault(self) -> str:
        sizes = [abs(float(value)) for value in self.values if value]
        if sizes and not self.tolerance.absolute and min(sizes) < 1e-13 * max(1, *sizes):
            return "a value is rounding noise around zero. Make it exact, or give abs_tol."
        return ""

    def survives_rounding(self, part_name: str, earlier: Earlier, keep: Callable[[Fraction], Fraction]) -> bool:
        for value, rule in zip(self.values, self.rules, strict=False):
            carried = earlier.carry(rule)
            if carried and carried.values and not self.tolerance.accepts(value, carried.values[0]):
                return False
        earlier.record(part_name, [keep(value) for value in self.values])
        return True

    @property
    def ranges(self) -> list[Range]:
        return [(float(value), float(self.tolerance.around(value))) for value in self.values]

    def slip(self, rng: Random, decimal: DecimalMark) -> list[str]:
        slipped = [value * Fraction(rng.lognormvariate(0, 0.4)) for value in self.values]
        return self._typed([value.limit_denominator(10**6) for value in slipped], decimal)


def rows_of(cells: Sequence[str], width: int) -> list[Sequence[str]]:
    return [cells[start : start + width] for start in range(0, len(cells), width)]


def cell_guesses(keys: Iterable[NumericKey]) -> Iterator[tuple[str, float]]:
    """Scores where each number has a box of its own."""
    cells = list(zip(*(key.ranges for key in keys), strict=True))
    yield "zero", fmean(abs(value) <= margin for cell in cells for value, margin in cell)
    yield "commonest answer", fmean(_most_overlapping(cell) / len(cell) for cell in cells)


def _most_overlapping(ranges: Sequence[Range]) -> int:
    """The most accepted ranges that any one number falls in."""
    lows, highs = sorted(value - margin for value, margin in ranges), sorted(value + margin for value, margin in ranges)
    return max(bisect_right(lows, low) - bisect_left(highs, low) for low in lows)


def _float(value: Fraction) -> float:
    """A student can type a number too large for a float."""
    return float(value) if abs(value) < 1e300 else math.nan

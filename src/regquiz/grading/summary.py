"""One student's results in brief: what the CSV files and the class report are made from."""

import math
import zlib
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from regquiz.grading.review import Query
from regquiz.grading.script import MarkedPart, Script
from regquiz.model.exam import Seat
from regquiz.model.keys import FormulaKey, Frozen, MatchingKey, NumberKey, NumericKey, OptionKey, OrderingKey
from regquiz.store.totals import Total


class PartResult(Frozen, frozen=True):
    """`verdict` is a Mark's, or "dropped". `oddities` describes a wrong answer that was not foreseen, in Markdown."""

    id: str
    typed: str
    read_as: str
    verdict: str
    marks: Fraction
    out_of: Fraction
    reason: str
    mistake: str
    feedback: str
    oddities: tuple[str, ...]


class Cell(NamedTuple):
    """One value of a key, and what the student gave for it if that is not right for this paper (else NaN).

    `margin` is the tolerance around `wrong`. Options are stood for by a hash of their labels.
    """

    key: float
    wrong: float
    margin: float


class Result(Frozen, frozen=True):
    """`parts` is empty for an absent student. `cells` has each part's, by its id."""

    total: Total
    paper: str
    version: str
    parts: tuple[PartResult, ...]
    queries: tuple[Query, ...]
    cells: dict[str, tuple[Cell, ...]]


def summarise(seat: Seat, script: Script) -> Result:
    parts = () if script.total.status == "absent" else tuple(map(_part_result, script.parts.values()))
    cells = {part_id: tuple(_cells(marked)) for part_id, marked in script.parts.items()}
    return Result(script.total, seat.paper, seat.version, parts, tuple(script.queries), cells)


def _part_result(marked: MarkedPart) -> PartResult:
    mark, dropped = marked.mark, marked.dropped
    widenings = [each.note() for each in marked.amendments if each.action == "widen"]
    verdict, reason = ("dropped", dropped.note()) if dropped else (mark.verdict, " ".join([mark.reason, *widenings]))
    odd = tuple(dict.fromkeys(_oddities(marked))) if verdict in ("wrong", "partial") and not mark.mistake else ()
    feedback = mark.feedback if mark.mistake else ""
    return PartResult(
        marked.id, mark.typed, mark.read_as, verdict, marked.marks, marked.out_of, reason, mark.mistake, feedback, odd
    )


def _oddities(marked: MarkedPart) -> Iterator[str]:
    """Papers differ, so a shared misreading shows as a shared ratio to the key, or a shared option's words."""
    key = marked.part.key
    wrong = [(at, box) for at, box in enumerate(marked.mark.boxes) if box.verdict != "correct" and box.read_as]
    if isinstance(key, NumericKey):
        pairs = (pair for at, box in wrong for pair in zip(box.values, key.values[at:], strict=False))
        if len(ratios := {f"{_float(given / value):.2g}" for given, value in pairs if value}) == 1:
            yield f"about {ratios.pop()} times the key"
    for at, box in wrong:
        if isinstance(key, FormulaKey | NumberKey):
            yield f"`{box.read_as}`"
        elif isinstance(key, OptionKey):
            texts, given = [option.text or option.label for option in key.options], [int(each) for each in box.values]
            if isinstance(key, MatchingKey):
                yield f"matched “{key.items[at].text}” with “{texts[given[0]]}”"
            elif isinstance(key, OrderingKey):
                yield f"the order {', '.join(texts[each] for each in given)}"
            else:
                yield from (f"chose “{texts[each]}”" for each in given if each not in key.answer)
                if marked.part.kind == "selection":
                    yield from (f"left out “{texts[each]}”" for each in key.answer if each not in given)


def _cells(marked: MarkedPart) -> Iterator[Cell]:
    key, boxes = marked.part.key, marked.mark.boxes
    if isinstance(key, NumericKey):
        width, absolute, relative = (
            len(key.values) // len(boxes),
            *map(float, (key.tolerance.absolute, key.tolerance.relative)),
        )
        for at, value in enumerate(key.values):
            given = [Fraction(each) for each in boxes[at // width].values[at % width :][:1]]
            wrong = _float(given[0]) if given and not key.tolerance.accepts(value, given[0]) else math.nan
            yield Cell(float(value), wrong, max(absolute, relative * abs(wrong)))
    elif isinstance(key, OptionKey):
        for at, box in enumerate(boxes):
            answer = key.answer[at : at + 1] if len(boxes) > 1 else key.answer
            is_wrong = box.read_as and box.values != answer
            yield Cell(_stand_in(key, answer), _stand_in(key, box.values) if is_wrong else math.nan, 0.0)


def _stand_in(key: OptionKey, positions: Sequence[Fraction | int]) -> float:
    return zlib.crc32(";".join(key.options[int(each)].label for each in positions).encode())


def _float(value: Fraction) -> float:
    """A student can type a number too large for a float."""
    return float(value) if abs(value) < 1e300 else math.nan

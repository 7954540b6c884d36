"""One student's results in brief: what the CSV files and the class report are made from."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Literal

from regquiz.collect.records import Notice
from regquiz.frozen import Frozen
from regquiz.grading.queries import Query
from regquiz.grading.questions import MarkedPart
from regquiz.grading.script import Script
from regquiz.kinds import Cell
from regquiz.model.exam import Seat
from regquiz.store.totals import Total


class PartResult(Frozen, frozen=True, array_like=True, gc=False):
    """`verdict` is a Mark's, or "dropped". `oddities` describes a wrong answer that was not foreseen, in Markdown."""

    id: str
    number: str
    typed: str
    read_as: str
    verdict: str
    marks: Fraction
    out_of: Fraction
    reason: str
    mistake: str
    feedback: str
    oddities: tuple[str, ...]


class ReadingRow(Frozen, frozen=True, array_like=True):
    """How a scanned box, or one `entry` of a vector, was read."""

    box: str
    entry: int | None
    text: str
    status: Literal["read", "to confirm", "confirmed"]


class Result(Frozen, frozen=True):
    """`parts` is empty for an absent student. `cells` has each part's, by its id."""

    total: Total
    paper: str
    version: str
    parts: tuple[PartResult, ...]
    queries: tuple[Query, ...]
    cells: dict[str, tuple[Cell, ...]]
    settled: tuple[Query, ...] = ()
    notices: tuple[Notice, ...] = ()
    unsure: tuple[str, ...] = ()  # the scanned boxes that wait for a person
    readings: tuple[ReadingRow, ...] = ()


def summarise(seat: Seat, script: Script, readings: Iterable[ReadingRow] = ()) -> Result:
    sat = {} if script.total.status == "absent" else script.parts
    return Result(
        script.total,
        seat.paper,
        seat.version,
        tuple(_part_result(marked, script.numbers[part_id]) for part_id, marked in sat.items()),
        tuple(script.queries),
        {part_id: tuple(marked.part.key.cells(marked.mark.boxes)) for part_id, marked in script.parts.items()},
        tuple(script.settled),
        (*script.doubts, *script.notices),
        tuple(script.unsure),
        tuple(readings),
    )


def _part_result(marked: MarkedPart, number: str) -> PartResult:
    mark, dropped = marked.mark, marked.dropped
    notes = [each.note() for each in marked.amendments if each.action in ("widen", "rekey", "rubric")]
    verdict, reason = ("dropped", dropped.note()) if dropped else (mark.verdict, " ".join([mark.reason, *notes]))
    is_unforeseen = verdict in ("wrong", "partial") and not mark.mistake
    return PartResult(
        marked.id,
        number,
        mark.typed,
        mark.read_as,
        verdict,
        marked.marks,
        marked.out_of,
        reason,
        mark.mistake,
        mark.feedback if mark.mistake else "",
        tuple(dict.fromkeys(marked.part.key.oddities(mark.boxes))) if is_unforeseen else (),
    )

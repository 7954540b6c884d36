"""One student's results in brief: what the CSV files and the class report are made from."""

from fractions import Fraction

from regquiz.frozen import Frozen
from regquiz.grading.review import Query
from regquiz.grading.script import MarkedPart, Script
from regquiz.kinds import Cell
from regquiz.model.exam import Seat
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
    cells = {part_id: tuple(marked.part.key.cells(marked.mark.boxes)) for part_id, marked in script.parts.items()}
    return Result(script.total, seat.paper, seat.version, parts, tuple(script.queries), cells)


def _part_result(marked: MarkedPart) -> PartResult:
    mark, dropped = marked.mark, marked.dropped
    widenings = [each.note() for each in marked.amendments if each.action == "widen"]
    verdict, reason = ("dropped", dropped.note()) if dropped else (mark.verdict, " ".join([mark.reason, *widenings]))
    is_odd = verdict in ("wrong", "partial") and not mark.mistake
    odd = tuple(dict.fromkeys(marked.part.key.oddities(mark.boxes))) if is_odd else ()
    feedback = mark.feedback if mark.mistake else ""
    return PartResult(
        marked.id, mark.typed, mark.read_as, verdict, marked.marks, marked.out_of, reason, mark.mistake, feedback, odd
    )

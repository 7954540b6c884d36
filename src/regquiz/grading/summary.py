"""One student's results in brief: what the CSV files and the class report are made from."""

from fractions import Fraction

from regquiz.frozen.keys import Frozen
from regquiz.grading.review import Query
from regquiz.grading.script import MarkedPart
from regquiz.store.totals import Total


class PartResult(Frozen, frozen=True):
    """`verdict` is a Mark's, or "dropped"."""

    id: str
    typed: str
    read_as: str
    verdict: str
    marks: Fraction
    out_of: Fraction
    reason: str
    mistake: str


class Result(Frozen, frozen=True):
    """`parts` is empty for an absent student."""

    total: Total
    version: str
    parts: tuple[PartResult, ...]
    queries: tuple[Query, ...]


def part_result(marked: MarkedPart) -> PartResult:
    mark, dropped = marked.mark, marked.dropped
    widenings = [each.note() for each in marked.amendments if each.action == "widen"]
    verdict, reason = ("dropped", dropped.note()) if dropped else (mark.verdict, " ".join([mark.reason, *widenings]))
    return PartResult(marked.id, mark.typed, mark.read_as, verdict, marked.marks, marked.out_of, reason, mark.mistake)

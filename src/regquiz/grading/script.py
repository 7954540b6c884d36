"""Marking one student's script: a pure function of the paper, the answers, review decisions and amendments."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from msgspec.structs import replace

from regquiz.grading.amended import amended, widened
from regquiz.grading.amendments import Amendment
from regquiz.grading.decisions import ReviewedQuestion
from regquiz.grading.review import Decisions, Query
from regquiz.kinds import Mark
from regquiz.model.exam import Copy
from regquiz.model.paper import Part, Question
from regquiz.store.totals import Total


@dataclass(frozen=True)
class MarkedPart:
    question: Question
    part: Part  # with any widened tolerance
    mark: Mark
    amendments: Sequence[Amendment]

    @property
    def id(self) -> str:
        return self.question.part_id(self.part)

    @property
    def dropped(self) -> Amendment | None:
        return next((each for each in self.amendments if each.action == "drop"), None)

    @property
    def marks(self) -> Fraction:
        return Fraction(0) if self.dropped else self.mark.marks

    @property
    def out_of(self) -> Fraction:
        return Fraction(0) if self.dropped else self.part.marks


@dataclass(frozen=True)
class Script:
    """`parts` has each part by its id, in the order sat. `queries` has what still needs a person."""

    parts: dict[str, MarkedPart]
    queries: list[Query]
    total: Total


def mark_script(
    copy: Copy, answers: Mapping[str, str] | None, decisions: Decisions, amendments: Sequence[Amendment]
) -> Script:
    """`answers` is None for a student who handed nothing in."""
    own = [amendment for amendment in amendments if amendment.covers(copy.seat)]
    parts: dict[str, MarkedPart] = {}
    queries: list[Query] = []
    for sat in copy.paper.questions:
        changes = [[each for each in own if each.concerns(sat.part_id(part))] for part in sat.parts]
        question = replace(sat, parts=tuple(map(widened, sat.parts, changes))) if own else sat
        review = ReviewedQuestion(copy, question, answers or {}, decisions)
        for part, mark, concerning in zip(question.parts, review.marks(), changes, strict=True):
            if concerning:
                texts = [review.texts.get(box, "") for box in question.boxes(part)]
                mark = amended(part, mark, texts, concerning, copy.settings.decimal)
            marked = parts[question.part_id(part)] = MarkedPart(question, part, mark, concerning)
            if mark.verdict == "review" and not marked.dropped:
                queries += review.queries(part, mark)

    out_of = sum((each.out_of for each in parts.values()), Fraction(0))
    if answers is None:
        return Script(parts, [], Total(copy.seat.student, "absent", None, out_of))
    marks = sum((each.marks for each in parts.values()), Fraction(0))
    return Script(parts, queries, Total(copy.seat.student, "provisional" if queries else "marked", marks, out_of))

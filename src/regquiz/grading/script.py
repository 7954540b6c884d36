"""Marking one student's script: a pure function of the paper, the answers, review decisions and amendments."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from msgspec.structs import replace

from regquiz.errors import RegquizError
from regquiz.frozen import printing
from regquiz.frozen.exam import Copy
from regquiz.frozen.keys import WrittenKey
from regquiz.frozen.paper import Part, Question
from regquiz.grading.amended import amended, widened
from regquiz.grading.amendments import Amendment
from regquiz.grading.review import Decision, Query, item_name
from regquiz.marking import BoxMark, Mark, mark_question
from regquiz.rendering.wording import mark_scheme
from regquiz.store.totals import Total

_PRINTED_MARKS = Fraction(1, 200)  # marks are printed to two places, so 0.67 means all of 2/3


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
    copy: Copy, answers: Mapping[str, str] | None, decisions: Mapping[str, Decision], amendments: Sequence[Amendment]
) -> Script:
    """`answers` is None for a student who handed nothing in."""
    own = [amendment for amendment in amendments if amendment.covers(copy.seat)]
    parts: dict[str, MarkedPart] = {}
    queries: list[Query] = []
    for sat in copy.paper.questions:
        changes = [[each for each in own if each.concerns(sat.part_id(part))] for part in sat.parts]
        question = replace(sat, parts=tuple(map(widened, sat.parts, changes))) if own else sat
        review = _Review(copy, question, answers or {}, decisions)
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


class _Review:
    """One question's marks, with a person's decisions applied to the answers that needed them."""

    def __init__(
        self, copy: Copy, question: Question, answers: Mapping[str, str], decisions: Mapping[str, Decision]
    ) -> None:
        self._copy, self._question, self._answers, self._decisions = copy, question, answers, decisions
        self.texts = answers  # with the person's readings in place of what could not be read
        self._decided: dict[str, Decision] = {}
        self._applied: set[str] = set()

    def marks(self) -> list[Mark]:
        question = self._question
        # Settling one box can change what follows through, so the question is marked again after each.
        while True:
            marks = mark_question(question, self.texts, self._copy.settings.decimal)
            if not (self._decisions and self._apply_next_decision(marks)):
                break
        if not self._decided:
            return marks
        return [
            replace(
                mark,
                boxes=tuple(self._settled(part, *pair) for pair in zip(question.boxes(part), mark.boxes, strict=True)),
            )
            for part, mark in zip(question.parts, marks, strict=True)
        ]

    def _apply_next_decision(self, marks: Sequence[Mark]) -> bool:
        for part, mark in zip(self._question.parts, marks, strict=True):
            for name, box in zip(self._question.boxes(part), mark.boxes, strict=True):
                if box.verdict == "review":
                    decision = self._decisions.get(self._item(part, name, box))
                    if decision and decision.place not in self._applied:
                        self._applied.add(decision.place)
                        self._decided[name] = decision
                        if decision.read_as or not box.read_as:
                            self.texts = {**self.texts, name: decision.read_as}
                        return True
        return False

    def _item(self, part: Part, name: str, box: BoxMark) -> str:
        """Unreadable text is unreadable on any paper. Anything else depends on the question, or on the student."""
        if isinstance(part.key, WrittenKey):
            context = self._question.stem + part.prompt
        else:
            context = self._copy.seat.student.id if box.read_as else ""
        return item_name(name, self.texts[name], context)

    def _settled(self, part: Part, name: str, box: BoxMark) -> BoxMark:
        decision = self._decided.get(name)
        if decision is None:
            return box
        typed, comment = self._answers[name], f" {decision.comment}".rstrip()
        if decision.read_as:
            if box.verdict == "review" and not box.read_as:
                raise RegquizError(
                    f"{decision.place}: read_as does not settle it. {box.reason} Retype it, or give marks."
                )
            return replace(box, typed=typed, reason=f"Read by a marker. {box.reason}{comment}")
        marks, out_of = sum(decision.marks), part.marks / part.box_count
        if min(decision.marks) < 0 or marks > out_of + _PRINTED_MARKS:
            raise RegquizError(f"{decision.place}: the marks must be from 0 to {printing.marks_text(out_of)}.")
        terms = f" ({' + '.join(map(printing.marks_text, decision.marks))})" if decision.marks[1:] else ""
        credit = Fraction(1) if marks >= out_of - _PRINTED_MARKS else marks / out_of
        return replace(box, typed=typed).earning(credit, f"Marked by a person{terms}.{comment}")

    def queries(self, part: Part, mark: Mark) -> list[Query]:
        guides = printing.typed(part)
        if isinstance(part.key, WrittenKey):
            guides = ["\n".join(f"[{printing.marks_text(marks)}] {text}" for marks, text in mark_scheme(part))]
        student_id, out_of = self._copy.seat.student.id, part.marks / part.box_count
        return [
            Query(self._item(part, name, box), name, self.texts[name], box.reason, student_id, guide, out_of)
            for name, box, guide in zip(self._question.boxes(part), mark.boxes, guides, strict=True)
            if box.verdict == "review"
        ]

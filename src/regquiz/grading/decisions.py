"""Applying a person's review decisions to one question's answers."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from msgspec.structs import replace

from regquiz.decimals import marks_text
from regquiz.errors import RegquizError
from regquiz.grading.review import Decision, Decisions, Query, item_name
from regquiz.kinds import BoxMark, Mark
from regquiz.model.exam import Copy
from regquiz.model.marking import mark_question
from regquiz.model.paper import Part, Question

_PRINTED_MARKS = Fraction(1, 200)  # marks are printed to two places, so 0.67 means all of 2/3


class ReviewedQuestion:
    def __init__(self, copy: Copy, question: Question, answers: Mapping[str, str], decisions: Decisions) -> None:
        self._copy, self._question, self._answers, self._decisions = copy, question, answers, decisions
        self.texts = answers  # with the person's readings in place of what could not be read
        self._decided: dict[str, list[Decision]] = {}

    def marks(self) -> list[Mark]:
        question, decimal = self._question, self._copy.settings.decimal
        marks = mark_question(question, self.texts, decimal)
        # A reading can change what follows through, so the question is marked again until none is left to apply.
        while self._decisions and (fresh := list(self._fresh_decisions(marks))):
            for name, decision in fresh:
                self._decided.setdefault(name, []).append(decision)
            self.texts = {**self.texts, **{name: decision.read_as for name, decision in fresh if decision.read_as}}
            marks = mark_question(question, self.texts, decimal)
        if not self._decided:
            return marks
        return [
            replace(mark, boxes=tuple(self._settled(part, name, box) for name, box in self._boxes(part, mark)))
            for part, mark in zip(question.parts, marks, strict=True)
        ]

    def queries(self, part: Part, mark: Mark) -> Iterator[Query]:
        """The boxes that still need a person."""
        guides = part.typed()
        if part.key.needs_marker:
            guides = ["\n".join(f"[{marks_text(marks)}] {text}" for marks, text in part.mark_scheme())]
        student_id, out_of = self._copy.seat.student.id, part.marks / part.box_count
        for (name, box), guide in zip(self._boxes(part, mark), guides, strict=True):
            if box.verdict == "review":
                item = item_name(name, self.texts[name], self._context(part, box))
                yield Query(item, name, self.texts[name], box.reason, student_id, guide, out_of)

    def _boxes(self, part: Part, mark: Mark) -> Iterator[tuple[str, BoxMark]]:
        return zip(self._question.boxes(part), mark.boxes, strict=True)

    def _context(self, part: Part, box: BoxMark) -> str:
        """What else must be equal for the same text to mean the same thing."""
        if part.key.needs_marker:
            return self._question.stem + part.prompt
        if box.read_as:  # it was read, so the doubt comes from this student's key or earlier answers
            return self._copy.seat.student.id
        return "\0".join(option.text or option.label for option in part.shown_options)

    def _fresh_decisions(self, marks: Sequence[Mark]) -> Iterator[tuple[str, Decision]]:
        for part, mark in zip(self._question.parts, marks, strict=True):
            for query in self.queries(part, mark) if mark.verdict == "review" else ():
                decision = self._decisions.settling(query)
                if decision and decision not in self._decided.get(query.box, ()):
                    yield query.box, decision

    def _settled(self, part: Part, name: str, box: BoxMark) -> BoxMark:
        if name not in self._decided:
            return box
        decision, box = self._decided[name][-1], replace(box, typed=self._answers[name])
        comment = f" {decision.comment}".rstrip()
        if not decision.read_as:
            terms = f" ({' + '.join(map(marks_text, decision.marks))})" if decision.marks[1:] else ""
            return box.earning(_credit(part, decision), f"Marked by a person{terms}.{comment}")
        if box.verdict == "review" and not box.read_as:
            raise RegquizError(f"{decision.place}: read_as does not settle it. {box.reason} Retype it, or give marks.")
        return replace(box, reason=f"Read by a marker. {box.reason}{comment}")


def _credit(part: Part, decision: Decision) -> Fraction:
    out_of = part.marks / part.box_count
    most = [marks for marks, _ in part.mark_scheme()] if decision.marks[1:] else [out_of]
    if len(most) != len(decision.marks) or any(
        given > limit + _PRINTED_MARKS for given, limit in zip(decision.marks, most, strict=True)
    ):
        scheme = " + ".join(marks_text(marks) for marks, _ in part.mark_scheme())
        terms = f", or a term for each point of the rubric, up to {scheme}" if scheme else ""
        raise RegquizError(f"{decision.place}: give one mark from 0 to {marks_text(out_of)}{terms}.")
    marks = sum(decision.marks, Fraction(0))
    return Fraction(1) if marks >= out_of - _PRINTED_MARKS else marks / out_of

"""Marking one question of a script, with people's decisions and the amendments applied."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from regquiz.collect.records import Written
from regquiz.grading.amended import amended_mark, amended_part
from regquiz.grading.amendments import Amendment
from regquiz.grading.answers import Answers
from regquiz.grading.awards import award_reason, award_text, credit_of
from regquiz.grading.decisions import Decisions, DecisionState, same_words
from regquiz.grading.queries import Query, digest, guides, shared_context
from regquiz.grading.rivals import OPEN, open_readings
from regquiz.kinds import BoxMark, Mark
from regquiz.model.exam import Copy
from regquiz.model.marking import mark_question
from regquiz.model.paper import Part, Question
from regquiz.store.entries import Award, Decision

_CLASH = "Markers have decided this differently."


@dataclass(frozen=True)
class MarkedPart:
    question: Question
    part: Part  # as amended
    mark: Mark
    amendments: Sequence[Amendment]
    award: Award | None = None  # what a person gave, where that alone sets the part's marks

    @property
    def id(self) -> str:
        return self.question.part_id(self.part)

    @property
    def dropped(self) -> Amendment | None:
        return next((each for each in self.amendments if each.action == "drop"), None)

    @cached_property
    def marks(self) -> Fraction:
        return Fraction(0) if self.dropped else self.mark.marks

    @property
    def out_of(self) -> Fraction:
        return Fraction(0) if self.dropped else self.part.marks


class _Step(NamedTuple):
    """A text that a box was taken to hold, and what people have decided about it."""

    text: str
    state: DecisionState


class MarkedQuestion:
    """One question's marked `parts`. `amendments` are those that cover this student, by their entries' ids.

    `unsure` says why each scanned box that waits does so, and `open_cells` which of its cells may be misread.
    """

    def __init__(
        self, copy: Copy, sat: Question, answers: Answers, decisions: Decisions, amendments: Mapping[int, Amendment]
    ) -> None:
        self._copy, self._typed, self._decisions = copy, answers.texts, decisions
        self.label, self._amendments = sat.label, _by_part(sat, amendments)
        self._question = sat
        if amendments:
            decimal = copy.settings.decimal
            parts = (amended_part(part, self._amendments[part.name].values(), decimal) for part in sat.parts)
            self._question = replace(sat, parts=tuple(parts))
        self._texts: dict[str, str] = {}  # with a person's reading in place of what was typed
        self._steps: dict[str, list[_Step]] = {}
        self.unsure: dict[str, str] = {}
        for part in sat.parts:
            rekeyed = max((at for at, each in self._amendments[part.name].items() if each.action == "rekey"), default=0)
            for box in sat.boxes(part):
                rescanned = answers.set_by.get(box, 0) if box in answers.unsure else 0
                self._follow_decisions(box, marks_void_before=max(rekeyed, rescanned))
                if box in answers.unsure and not self._reading(box):
                    self.unsure[box] = answers.unsure[box]
        scanned = {
            box: cells for box, cells in answers.alternatives.items() if box in self._texts and self._is_as_scanned(box)
        }
        accepts_more = any(each.action == "accept" for own in self._amendments.values() for each in own.values())
        self.open_cells = open_readings(
            self._question, self._texts, scanned, self._counting_marks, has_other_keys=accepts_more
        )
        self.unsure |= dict.fromkeys(self.open_cells, OPEN)
        self.parts = self._mark(self._texts)

    def _follow_decisions(self, box: str, marks_void_before: int) -> None:
        """What a person reads an answer as may itself need a decision, and so on until a text comes round again.

        Marks given before the entry `marks_void_before` were for another key, or for other ink.
        """
        text = self._typed.get(box, "")
        steps = self._steps[box] = []
        while self._decisions and all(same_words(text) != same_words(each.text) for each in steps):
            state = self._decisions.about(box, text)
            if state.decision and state.decision.gives_marks and state.latest < marks_void_before:
                state = DecisionState(latest=state.latest)
            steps.append(_Step(text, state))
            if state.decision and state.decision.read_as:
                text = state.decision.read_as
        self._texts[box] = text

    def stands_under(self, amendments: Mapping[int, Amendment]) -> bool:
        """Whether those of them that concern this question are the ones that it was marked with."""
        return _by_part(self._question, amendments) == self._amendments

    @property
    def clashes(self) -> list[str]:
        """The boxes that wait because markers differ."""
        waiting = (
            name
            for marked in self.parts
            for name, box in zip(self._question.boxes(marked.part), marked.mark.boxes, strict=True)
            if box.verdict == "review" and not marked.dropped
        )
        return [name for name in waiting if self._last(name).clashing]

    def _last(self, box: str) -> DecisionState:
        return self._steps[box][-1].state if self._steps[box] else DecisionState()

    def _reading(self, box: str) -> Decision | None:
        readings = [each.decision for _, each in self._steps[box] if each.decision and each.decision.read_as]
        return readings[-1] if readings else None

    def _is_as_scanned(self, box: str) -> bool:
        return box not in self.unsure and not self._reading(box)

    def _counting_marks(self, texts: Mapping[str, str]) -> dict[str, Mark]:
        return {each.part.name: each.mark for each in self._mark(texts) if not each.dropped}

    def _mark(self, texts: Mapping[str, str]) -> list[MarkedPart]:
        question, decimal = self._question, self._copy.settings.decimal
        # Markers who differ only over the marks leave no doubt about what follows from the answer.
        disputed = [box for box in texts if any(each.read_as for each in self._last(box).clashing)]
        marks = mark_question(question, texts, decimal, {*self.unsure, *disputed})
        marked = []
        for part, mark in zip(question.parts, marks, strict=True):
            names, amendments = question.boxes(part), list(self._amendments[part.name].values())
            if self._decisions or self.unsure:
                mark = replace(
                    mark, boxes=tuple(self._decided(part, *each) for each in zip(names, mark.boxes, strict=True))
                )
            if amendments:
                readable = ["" if box in self.unsure else texts[box] for box in names]
                mark = amended_mark(part, mark, readable, amendments, decimal)
            marked.append(MarkedPart(question, part, mark, amendments, self._sole_award(part, amendments)))
        return marked

    def _sole_award(self, part: Part, amendments: Sequence[Amendment]) -> Award | None:
        """The award that gives every box of the part its marks, if there is one and no amendment overrules it."""
        if not self._decisions or any(each.action in ("credit", "override") for each in amendments):
            return None
        first, *others = (self._award(part, box) for box in self._question.boxes(part))
        return first if all(each is first for each in others) else None

    def _award(self, part: Part, box: str) -> Award | None:
        """The later of the marks given for this box and for its whole part."""
        standing = self._last(box)
        given_at, whole_part = self._decisions.marks_for(self._question.part_id(part))
        own = standing.decision if standing.decision and standing.decision.gives_marks else None
        if whole_part and whole_part.gives_marks and not ((own or standing.clashing) and standing.latest > given_at):
            return whole_part
        return own

    def _decided(self, part: Part, name: str, box: BoxMark) -> BoxMark:
        """The machine's mark for one box, with what people have decided in its place or added to it."""
        box, standing = replace(box, typed=self._typed.get(name, "")), self._last(name)
        if award := self._award(part, name):
            return box.earning(credit_of(part, award), award_reason(award, part))
        if standing.clashing or name in self.unsure:
            return box.in_review(_CLASH if standing.clashing else self.unsure[name])
        reading, (_, whole_part) = self._reading(name), self._decisions.marks_for(self._question.part_id(part))
        comments = (each.comment for each in (reading, whole_part) if each)
        return replace(
            box, reason=" ".join(filter(None, ["Read by a marker." if reading else "", box.reason, *comments]))
        )

    def queries(self, numbers: Mapping[str, str]) -> Iterator[tuple[Query, bool]]:
        """Each answer that a person must see or has seen, and whether it still waits."""
        for marked in self.parts:
            for position, (name, box) in enumerate(
                zip(self._question.boxes(marked.part), marked.mark.boxes, strict=True)
            ):
                waits = box.verdict == "review" and not marked.dropped
                steps = self._steps[name] or [_Step(self._texts[name], DecisionState())]
                for at, (text, standing) in enumerate(steps, 1):
                    is_open = waits and at == len(steps)
                    if is_open or standing.decision:
                        yield self._query(marked.part, position, box, text, standing, numbers[name], is_open), is_open

    def _query(
        self, part: Part, position: int, box: BoxMark, text: str, standing: DecisionState, number: str, is_open: bool
    ) -> Query:
        seat, name, out_of = self._copy.seat, self._question.boxes(part)[position], part.marks / part.box_count
        # Students share a row of the review sheet only if one decision fits them all. It cannot when the doubt comes
        # from their ink or, for an answer that could be read, from their own key or earlier answers.
        is_personal = is_open and (name in self.unsure or (bool(box.read_as) and not part.key.needs_marker))
        context = seat.student.id if is_personal else shared_context(self._question, part)
        views = [
            f"{each.read_as or award_text(each, part, out_of)} ({each.marker or 'no name'})"
            for each in standing.clashing
        ]
        written = Written()
        if decision := standing.decision:
            marks = award_text(decision, part, out_of)
            written = Written(decision.read_as, marks, decision.comment, decision.marker, decision.notes)
        return Query(
            item=digest(name, same_words(text), context, *views)[:16],
            box=name,
            number=number,
            typed=text,
            why=f"{box.reason} {' or '.join(views)}".strip() if is_open else "Settled.",
            student_id=seat.student.id,
            paper=seat.paper,
            guide=guides(part)[position],
            out_of=out_of,
            seen=standing.latest,
            written=written,
        )


def _by_part(question: Question, amendments: Mapping[int, Amendment]) -> dict[str, dict[int, Amendment]]:
    """Those that concern each part, by its name."""
    return {
        part.name: {at: each for at, each in amendments.items() if each.concerns(question.part_id(part))}
        for part in question.parts
    }

"""The answers in one script that are a marker's to decide."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from regquiz.grading.decisions import Decisions, same_words
from regquiz.grading.queries import Query, digest, shared_context
from regquiz.grading.questions import MarkedPart
from regquiz.grading.script import Script
from regquiz.model.exam import Seat
from regquiz.model.paper import part_id_of
from regquiz.parsing import DecimalMark, Unreadable
from regquiz.scanning.records import REASONS
from regquiz.store.entries import Decision

State = Literal["waiting", "clash", "marked"]
Substance = tuple[str, Fraction | None, tuple[Fraction, ...], str]


@dataclass(frozen=True)
class AnswerToMark:
    """One student's text in one box. Nothing here changes when a rubric's point is given another value."""

    token: str  # stands for it in pages and addresses, and does not say whose it is
    student: str
    paper: str
    part: str
    box: str
    typed: str
    key: str  # as it would be typed; empty for a written answer
    is_scanned: bool
    variant: str  # shared by the answers to one prompt with one rubric
    meaning: str  # shared by the answers that one decision fits
    state: State
    decision: Decision | None
    clashing: tuple[Decision, ...]
    seen: int  # the id of the last decision on it, which a new one replaces

    @property
    def place(self) -> tuple[str, ...]:
        """Sorts its pile, so that a rubric's answers stay together and those that begin alike are neighbours."""
        return self.variant, self.box, same_words(self.typed).casefold(), self.meaning, self.token

    @property
    def likeness(self) -> object:
        """Equal for the answers that are shown and settled as one."""
        return self.meaning, self.state, substance(self.decision), tuple(map(substance, self.clashing))

    @property
    def marker(self) -> str:
        return self.decision.marker if self.decision else ""


def substance(decision: Decision | None) -> Substance | None:
    """What it decides, without who made it or whose answer it is about."""
    return (decision.read_as, decision.credit, decision.points, decision.comment) if decision else None


def token_of(seat: Seat, query: Query) -> str:
    return digest(seat.student.id, seat.code, query.box, same_words(query.typed))[:16]


def answers_in(script: Script, seat: Seat, decisions: Decisions, decimal: DecimalMark) -> Iterator[AnswerToMark]:
    listed = [(each, True) for each in script.queries] + [(each, False) for each in script.settled]
    for query, waits in listed:
        marked, decided = script.parts[part_id_of(query.box)], decisions.about(query.box, query.typed)
        part, is_written = marked.part, marked.part.key.needs_marker
        is_readable = not is_written and _can_read(marked, query.typed, decimal)
        if waits:
            is_listed = not (is_for_scanning(script, query) or (is_readable and _awaits_earlier(script, marked)))
        else:
            is_listed = bool(query.written.read_as or query.written.marks)
        if marked.dropped or not is_listed:
            continue
        is_scanned = query.box in script.answers.unsure
        rubric = [each.text for each in part.key.criteria]
        # The doubt about a readable answer comes from this student's own key, and about a scan from their own ink.
        context = seat.student.id if is_readable or is_scanned else shared_context(marked.question, part)
        state: State = "marked"
        if waits:
            state = "clash" if decided.clashing else "waiting"
        # The query shows no marks that were given before the key or the scan was replaced, as those no longer stand.
        decision_stands = query.written.read_as or query.written.marks or query.written.comment
        yield AnswerToMark(
            token=token_of(seat, query),
            student=seat.student.id,
            paper=seat.paper,
            part=marked.id,
            box=query.box,
            typed=query.typed,
            key="" if is_written else query.guide,
            is_scanned=is_scanned,
            variant=digest(*rubric or [part.prompt])[:8] if is_written else "",
            meaning=digest(query.box, same_words(query.typed), context, *rubric)[:16],
            state=state,
            decision=decided.decision if decision_stands else None,
            clashing=tuple(decided.clashing) if waits else (),
            seen=query.seen,
        )


def is_for_scanning(script: Script, query: Query) -> bool:
    """Whether its reading has yet to be confirmed, or its page to be scanned. Prose is marked from the scan."""
    is_missing = query.box not in script.answers.set_by or script.unsure.get(query.box) == REASONS["page missing"]
    return query.box in script.unsure and (is_missing or not script.parts[part_id_of(query.box)].part.key.needs_marker)


def _can_read(marked: MarkedPart, typed: str, decimal: DecimalMark) -> bool:
    try:
        marked.part.key.read(typed, decimal)
    except Unreadable:
        return False
    return True


def _awaits_earlier(script: Script, marked: MarkedPart) -> bool:
    """Whether it may follow through from an answer that nobody has read yet. It then needs no marker of its own."""
    question = marked.question
    names = [part.name for part in question.parts]
    earlier = (script.parts[question.part_id(part)] for part in question.parts[: names.index(marked.part.name)])
    return bool(marked.part.rules) and any(
        each.mark.verdict == "review" and not (each.dropped or each.part.key.needs_marker) for each in earlier
    )

"""All that has happened to one part of one student's script, for answering an appeal."""

from datetime import datetime
from typing import NamedTuple

from regquiz.course.assessment import Assessment
from regquiz.course.entries import Appeal, AppealAnswer
from regquiz.course.following import WHOLE_EXAM
from regquiz.grading.amendments import Amendment, Withdrawal
from regquiz.grading.deadlines import LateAnswers
from regquiz.model.exam import Seat
from regquiz.model.numbering import Numbering
from regquiz.store.entries import Decision, PartMarks, Pick, Response, Retraction
from regquiz.store.ledger import Entry, Recorded

_KINDS = (Response, LateAnswers, Retraction, Pick, Decision, PartMarks, Amendment, Withdrawal, Appeal, AppealAnswer)
_SAME_SPELL_SECONDS = 120  # saves that are closer together than this are shown as one


class Event(NamedTuple):
    """`kind` is the entry's tag. `answers` has what it gave for the part, by the paper's numbering."""

    record: Recorded[Entry]
    kind: str
    time: float
    answers: dict[str, str]


def events(exam: Assessment, seat: Seat, part: str, boxes: list[str]) -> list[Event]:
    """Oldest first, with whatever was undone. Of the saves made while a box was being typed, only the last is kept."""
    sitting, numbering = exam.sitting, Numbering(exam.copy(seat).paper)
    names = [WHOLE_EXAM, *sitting.filing_names(seat)]
    found: list[Event] = []
    listed: set[int] = set()
    for record in sorted(each for name in names for each in sitting.ledger.read(*_KINDS, student=name, withdrawn=True)):
        entry = record.entry
        given = entry.answers if isinstance(entry, Response | LateAnswers) else {}
        answers = {numbering.number(box): text for key, text in given.items() if (box := numbering.name(key)) in boxes}
        if answers or _concerns(entry, seat, part, boxes, listed):
            time = datetime.fromisoformat(record.intake.time).timestamp()
            event = Event(record, str(entry.__struct_config__.tag), time, answers)
            if found and _goes_on_from(event, found[-1]):
                event = event._replace(answers=found.pop().answers | answers)
            found.append(event)
            listed.add(record.id)
    return found


def _concerns(entry: Entry, seat: Seat, part: str, boxes: list[str], listed: set[int]) -> bool:
    match entry:
        case Decision():
            return entry.box in boxes and entry.paper == seat.paper
        case PartMarks():
            return entry.part == part and entry.paper == seat.paper
        case Appeal():
            return entry.part == part
        case Amendment():
            return entry.covers(seat) and entry.concerns(part)
        case Withdrawal():
            return entry.amendment in listed
        case AppealAnswer():
            return entry.appeal in listed
        case Retraction():
            return not listed.isdisjoint(entry.responses)
    return isinstance(entry, Pick)


def _goes_on_from(event: Event, earlier: Event) -> bool:
    are_saves = all(
        each.kind == "response" and each.record.intake.channel == "student" and not each.record.withdrawn
        for each in (event, earlier)
    )
    return are_saves and event.time - earlier.time < _SAME_SPELL_SECONDS

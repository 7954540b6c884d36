"""Storing what a person says that a box holds."""

from typing import Literal, NamedTuple

from regquiz.course.assessment import Assessment
from regquiz.grading.answers import StudentFile, count_answers, unretracted
from regquiz.model.exam import Seat
from regquiz.scanning.filing import boxes_on_paper
from regquiz.store.entries import Response
from regquiz.web.classroom.confirming.cards import without_trial

Task = Literal["confirm", "audit", "type"]
_SOURCES: dict[Task, str] = {"confirm": "confirmed a scan", "audit": "audited a scan", "type": "typed from paper"}
# These origins are stored, so they must never change.
_AGREED, _CORRECTED, _ON_SCREEN = "audit: agreed", "audit: corrected", "on screen"


class SavedBox(NamedTuple):
    """The box as it now stands."""

    text: str
    seen: int  # the entry that set it
    set_meanwhile_by: str | None = None  # if the save was refused: a person, or "" for a scan or an undo


def save_box(exam: Assessment, seat: Seat, box: str, text: str, seen: int, task: Task, author: str) -> SavedBox:
    """`seen` is the entry that had set the box when it was shown."""
    sitting, copy = exam.sitting, exam.copy(seat)
    with sitting.ledger.writing("staff", _SOURCES[task], author) as batch:
        file = sitting.file(seat)
        answers = without_trial(count_answers(copy, file))
        current, set_by = answers.texts.get(box), answers.set_by.get(box, 0)
        responses = unretracted(file.entries)
        setter = next((each for each in responses if each.id == set_by), None)
        by_a_person = setter is not None and not setter.entry.scanned
        if set_by != seen and current != text:
            return SavedBox(current or "", set_by, setter.intake.author if setter and by_a_person else "")
        if current == text and by_a_person:
            return SavedBox(text, set_by)
        audit_origin = _AGREED if current == text else _CORRECTED
        origin = audit_origin if task == "audit" else _ON_SCREEN
        # The other boxes are awaited, so that they do not count as blank while the script is half typed in, or if its
        # scan is undone. That does not apply once a table or the site's form has given the whole script.
        only_paper = all(
            each.entry.scanned or each.entry.origin in (_AGREED, _CORRECTED, _ON_SCREEN) for each in responses
        )
        awaited = tuple(boxes_on_paper(copy.paper)) if only_paper else ()
        response = Response({box: text}, _SOURCES[task], origin, seat.code, awaited=awaited, student=seat.student.id)
        batch.add(response)
    # The entry is found by its intake, since somebody else may have written a later one by now.
    stored = sitting.ledger.read(Response, student=seat.student.id, after=set_by)
    return SavedBox(text, next((each.id for each in stored if each.intake.number == batch.number), 0))


def audit_tally(file: StudentFile) -> tuple[int, int]:
    """How many of a student's automatic readings have been audited, and how many of those were corrected."""
    verdicts = {
        box: each.entry.origin
        for each in unretracted(file.entries)
        if each.entry.origin in (_AGREED, _CORRECTED)
        for box in each.entry.answers
    }
    return len(verdicts), list(verdicts.values()).count(_CORRECTED)

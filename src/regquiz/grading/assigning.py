"""Checking that a student can be said to have sat a paper."""

from regquiz.collect.identity import clean_id
from regquiz.collect.matching import ClassList
from regquiz.collect.records import some_of
from regquiz.collect.roster import MAX_ID_CHARACTERS
from regquiz.errors import RegquizError
from regquiz.files.tables import heading_key
from regquiz.grading.sitting import Sitting
from regquiz.model.exam import Seat, Student
from regquiz.store.entries import Assignment


def make_assignment(sitting: Sitting, student: str, paper: str, details: Student | None = None) -> Assignment:
    """An entry ready for the ledger. An id that fits nobody is a new student's. Call it while `writing`."""
    seats = sitting.seats(with_spares=True)
    student_id = ClassList(seats).identify({"student_id": student}, "", []) or (
        details.id if details else clean_id(student)
    )
    own = next((seat for seat in seats if seat.student.id == student_id), None)
    if not 0 < len(student_id) <= MAX_ID_CHARACTERS or (own and own.unnamed):
        raise RegquizError(f"{student!r} is not a student's id. Give the student first, and then the paper.")
    chosen = _paper([*sitting.exam.seats, *seats], paper)  # as built too, so that one can be given back
    holders = [seat.student.id for seat in seats if seat.paper == chosen and not seat.unnamed and seat != own]
    if holders and sitting.paper_seat(chosen).is_spare:
        raise RegquizError(
            f"{chosen} is already assigned to {holders[0]}. Assign them their own paper first, or undo that."
        )
    if any(seat.student.id == student_id for seat in sitting.exam.seats):
        return Assignment(chosen, student=student_id)
    return Assignment(chosen, details or (own.student if own else Student(student_id)), student=student_id)


def _paper(seats: list[Seat], text: str) -> str:
    """The paper that `text` names or is the code of, or else the one that a student with that id has."""
    by_paper = [(name, seat.paper) for seat in seats for name in (seat.paper, seat.code)]
    names = [*by_paper, *{seat.student.id: seat.paper for seat in seats}.items()]
    if exact := [paper for name, paper in names if name == text]:
        return exact[0]
    wanted = heading_key(text)
    if len(loose := {paper for name, paper in names if heading_key(name) == wanted}) == 1:
        return loose.pop()
    offered = list(dict.fromkeys(seat.paper for seat in sorted(seats, key=lambda seat: not seat.unnamed)))
    raise RegquizError(f"there is no paper {text!r}. Give the code printed on it, or one of {some_of(offered)}.")

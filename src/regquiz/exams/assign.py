"""Saying who sat which paper: a spare, another version, or a copy of a paper for a late student."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from regquiz.collect.identity import fold
from regquiz.collect.roster import read_roster
from regquiz.errors import RegquizError
from regquiz.exams.handouts import handouts
from regquiz.exams.regrading import Graded, holding
from regquiz.files.writing import move_into, staging, write_staged
from regquiz.grading.assigning import make_assignment
from regquiz.grading.sitting import Sitting
from regquiz.model.exam import Seat, Student
from regquiz.scanning.owners import add_assignment
from regquiz.store.folder import ExamFolder


@dataclass(frozen=True)
class Assigned:
    seat: Seat
    handout: Path | None  # the folder written for a student who had none
    graded: Graded | None  # if anything has been graded


def assign(
    folder: str | Path,
    student: str,
    paper: str,
    *,
    roster: str | Path | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    dry_run: bool = False,
    workers: int | None = None,
) -> Assigned:
    """Record who has which paper, and regrade.

    `paper` is a spare's name, a version, a paper's code or the id of a student who has it. A student who had no
    paper gets a folder under students/, with their name and other details from `roster` if it is given.
    """
    with holding(folder, dry_run) as hold:
        sitting = hold.sitting
        details = _details(Path(roster), student, columns, encoding) if roster else None
        with sitting.ledger.writing("command", f"assign {student} {paper}") as batch:
            assignment = make_assignment(sitting, student, paper, details)
            current = sitting.seat(assignment.student)
            if not current or current.paper != assignment.paper or (details and current.student != details):
                add_assignment(sitting, batch, assignment)
        seat = sitting.find(assignment.student)
        handout = _hand_out(sitting, seat) if assignment.details and not dry_run else None
        return Assigned(seat, handout, hold.regrade_if_begun(batch.number, workers))


def _details(roster: Path, student_id: str, columns: Mapping[str, str] | None, encoding: str | None) -> Student:
    for student in read_roster(roster, columns, encoding).students:
        if fold(student.id) == fold(student_id):
            return student
    raise RegquizError(f"{student_id!r} is not in {roster}. Add them to it, or leave out --roster.")


def _hand_out(sitting: Sitting, seat: Seat) -> Path:
    """In the formats that the paper was built in."""
    home = sitting.folder
    original = home.student_folder(sitting.paper_seat(seat.paper).student.id)
    suffixes = [suffix for suffix in (".html", ".pdf") if (original / f"paper{suffix}").exists()] or [".html"]
    with staging(home.staff / ".incoming") as scratch:
        for path, contents in handouts(sitting.copy(seat), suffixes, sitting.exam.templates, ExamFolder(scratch)):
            write_staged(scratch / path, contents())
        move_into(scratch / "staff", home.staff)
        move_into(scratch / "students", home.students)
    return home.student_folder(seat.student.id)

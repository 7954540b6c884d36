"""Telling which student a person means. A slip here would give one student another's answers."""

from regquiz.collect.matching import ClassList
from regquiz.course.assessment import Assessment
from regquiz.grading.answers import unretracted
from regquiz.model.exam import Seat, Student
from regquiz.web.classroom.access import course, person


def known_students(exam: Assessment) -> list[Student]:
    """Those with a paper, then the rest of the course."""
    students = {seat.student.id: seat.student for seat in exam.seats()}
    return [*students.values(), *(each for each in course().students() if each.id not in students)]


def as_shown(student: Student) -> Student:
    """Markers mark without names, and an id is enough to find a script."""
    return student if person().role == "instructor" else Student(student.id)


def identify(students: list[Student], typed: str) -> Student | None:
    seats = [Seat(each, each.id, "") for each in students]
    found = ClassList(seats).identify({"student_id": typed}, "", [])
    return next((each for each in students if each.id == found), None)


def misgiving(exam: Assessment, typed: str, student: Student | None) -> str:
    """Why a person should look again before giving a script to that student, if there is a reason."""
    if student is None:
        has_class_list = course().roster_file.exists() or not all(seat.unnamed for seat in exam.sitting.exam.seats)
        return f"Nobody in the class has the id {typed}." if has_class_list else ""
    seat = exam.sitting.seat(student.id)
    has_answers = seat and unretracted(exam.sitting.file(seat).entries)
    return f"{student.name or student.id} already has answers." if has_answers else ""

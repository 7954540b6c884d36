"""Each person's private link to the class site."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from regquiz.course.accounts import Person, as_person
from regquiz.course.course_file import address_problem
from regquiz.course.folder import Course
from regquiz.errors import RegquizError
from regquiz.files.tables import csv_bytes
from regquiz.model.exam import Student
from regquiz.store.outputs import Output

SIGN_IN_PATH = "/enter"


def link_to(address: str, token: str) -> str:
    """A browser never sends what follows the #, so no server, proxy or referrer can record the token."""
    return f"{address.rstrip('/')}{SIGN_IN_PATH}#{token}"


def private_links(course: Course, people: Sequence[Person], address: str = "") -> list[str]:
    address = address or course.address
    return [link_to(address, token) for token in course.accounts.link_tokens(people)]


def students_table(course: Course, address: str = "") -> list[list[str]]:
    students = course.students()
    found = private_links(course, [as_person(each) for each in students], address)
    rows = [[each.id, each.name, _email(each), link] for each, link in zip(students, found, strict=True)]
    return [["student_id", "name", "email", "link"], *rows]


def links(
    course: str | Path = ".",
    out: str | Path = "links.csv",
    *,
    staff: bool = False,
    reissue: Sequence[str] = (),
    address: str = "",
    force: bool = False,
) -> dict[str, str]:
    """Write the students' links, or the staff's, as a CSV file, and return them by student id or by name.

    They are the same each time, but for the people in `reissue`, whose old links stop working.
    """
    if address and (problem := address_problem(address)):
        raise RegquizError(problem)
    output = Output(Path(out), "list of links", force)
    with closing(Course(course)) as opened:
        if not (staff or opened.students()):
            raise RegquizError(f"{course} has no students yet. List them in roster.csv, or build with --roster.")
        for person in [_named(opened, name, staff) for name in ([reissue] if isinstance(reissue, str) else reissue)]:
            opened.accounts.reissue(person)
        table = _staff_table(opened, address) if staff else students_table(opened, address)
    with output.open() as stream:
        Path(stream.name).chmod(0o600)
        stream.write(csv_bytes(table))
    return {row[0]: row[-1] for row in table[1:]}


def _staff_table(course: Course, address: str) -> list[list[str]]:
    staff = course.staff()
    found = private_links(course, staff, address)
    return [["name", "role", "link"], *([each.id, each.role, link] for each, link in zip(staff, found, strict=True))]


def _named(course: Course, name: str, staff: bool) -> Person:
    if staff:
        if person := next((each for each in course.staff() if each.id == name), None):
            return person
        raise RegquizError(f"nobody on the staff is called {name!r}. Spell the name as course.toml does.")
    if student := course.student(name):
        return as_person(student)
    raise RegquizError(f"no student has the id {name!r}. Check the roster; for a member of staff, add --staff.")


def _email(student: Student) -> str:
    known = (student.identifiers.get("email", ""), student.id, *student.identifiers.values())
    return next((each for each in known if "@" in each), "")

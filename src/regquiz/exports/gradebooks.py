"""Marks as files that a platform's gradebook imports.

Only final marks get a row. A blank cell would erase whatever grade the platform already holds.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from regquiz.decimals import exact, marks_text
from regquiz.errors import RegquizError
from regquiz.files.tables import csv_bytes
from regquiz.grading.review import take_sheet
from regquiz.grading.sitting import Sitting
from regquiz.model.exam import Student
from regquiz.reports.results import current_results
from regquiz.store.folder import ExamFolder
from regquiz.store.outputs import Output
from regquiz.store.totals import Total

Marks = Sequence[tuple[Student, str]]  # each mark as it is written
# Canvas takes a column with such a title for one of its own totals, and drops it.
_CANVAS_TOTAL = re.compile(r"(Current|Final|Override) (Score|Points|Grade)", re.IGNORECASE)
# As in: Exam [Total Pts: 20 Score] |123456
_BLACKBOARD_POINTS = re.compile(r"\[Total Pts: (?:up to )?([\d.,]+)[^\]]*\]")
_BLACKBOARD_COLUMN = re.compile(r"\|\d+$")
# As in: Exam Points Grade <Numeric MaxPoints:20 Weight:10>
_BRIGHTSPACE_POINTS = re.compile(r"<[^<>]*MaxPoints:([\d.,]+)[^<>]*>")
_BRIGHTSPACE_ENDING = re.compile(r"( Points Grade)?( <[^<>]*MaxPoints:[^<>]*>)?$")
_POINTS_IN_HEADING = {"blackboard": _BLACKBOARD_POINTS, "brightspace": _BRIGHTSPACE_POINTS}
# Moodle's importer makes a new grade item out of this, and a file has no way to say otherwise.
_MOODLE_MAXIMUM = 100


@dataclass(frozen=True)
class Gradebook:
    written: int
    left_out: dict[str, str]  # the status of each student who has no row
    notes: list[str]


def exam_gradebook(
    folder: str | Path,
    to: str,
    out: str | Path,
    *,
    column: str = "",
    out_of: float | None = None,
    force: bool = False,
    workers: int | None = None,
) -> Gradebook:
    """Write an exam's marks, worked out afresh, as a file for the platform `to`.

    `column` is the heading of the platform's existing column, if any. `out_of` rescales the marks. Without it,
    Moodle gets percentages.
    """
    home = ExamFolder(Path(folder))
    output = Output(Path(out), "gradebook", force, exam=home)
    with Sitting.open(home) as sitting:
        take_sheet(sitting)
        totals = [result.total for result in current_results(sitting, workers)]
    if any(total.status == "trial" for total in totals):
        raise RegquizError(f"{home.root} has had only a trial on its own answers. Grade the students' answers first.")
    return write_gradebook(totals, column or sitting.exam.settings.title, to, output, out_of)


def write_gradebook(totals: Sequence[Total], title: str, to: str, output: Output, out_of: float | None) -> Gradebook:
    if to not in _WRITERS:
        raise RegquizError(f"a gradebook is for {', '.join(_WRITERS)}, not {to!r}.")
    if out_of is not None and not 0 < out_of < 1e6:
        raise RegquizError("--out-of must be above zero.")
    final = [total for total in totals if total.status == "marked" and total.out_of]
    if not final:
        raise RegquizError("there are no final marks yet. Run `regquiz grade`, and settle what it says is waiting.")
    title = " ".join(title.split())
    if to in _POINTS_IN_HEADING:
        out_of = _stated_maximum(_POINTS_IN_HEADING[to], title, out_of)
    elif to == "moodle":
        out_of = out_of or _MOODLE_MAXIMUM
    # Dropping a part from one version leaves students with different maxima, but a column has only one.
    maximum = exact(out_of) if out_of else max(total.out_of for total in final)
    marks = [(total.student, marks_text((total.marks or Fraction(0)) * maximum / total.out_of)) for total in final]
    notes = _WRITERS[to](output, marks, title, marks_text(maximum))
    if any(total.out_of != maximum for total in final):
        notes.append(f"Marks are scaled to be out of {marks_text(maximum)}.")
    return Gradebook(
        len(marks), {total.student.id: total.status for total in totals if total.status != "marked"}, notes
    )


def _canvas(output: Output, marks: Marks, title: str, maximum: str) -> list[str]:
    rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", _CANVAS_TOTAL.sub(r"\1 exam mark", title)],
        ["    Points Possible", "", "", "", "", maximum],
    ]
    for student, mark in marks:
        known = student.identifiers
        login = known.get("sis_login_id") or known.get("username") or known.get("email", "")
        sis_id = known.get("sis_user_id", "" if "canvas_id" in known else student.id)
        rows.append(
            [student.name or student.id, known.get("canvas_id", ""), sis_id, login, known.get("section", ""), mark]
        )
    output.write(csv_bytes(rows))
    return [f"The marks are out of {maximum}. If the assignment in Canvas has other points, give them as --out-of."]


def _moodle(output: Output, marks: Marks, title: str, maximum: str) -> list[str]:
    headings = {"email": "Email address", "username": "Username"}
    kind = next((kind for kind in headings if all(kind in student.identifiers for student, _ in marks)), "id_number")
    heading = headings.get(kind, "ID number")
    rows = [[heading, title], *([each.identifiers.get(kind, each.id), mark] for each, mark in marks)]
    output.write(csv_bytes(rows))
    if maximum == str(_MOODLE_MAXIMUM):
        target = '"New grade item", or to an item that is out of 100. For an item with another maximum, give --out-of'
    else:
        target = (
            f'an item that is already out of {maximum}. For "New grade item", which is out of 100, leave out --out-of'
        )
    return [f"In Moodle, identify users by {heading}, and map the marks to {target}."]


def _stated_maximum(points_in: re.Pattern[str], heading: str, out_of: float | None) -> float | None:
    """Platforms take marks as they come, so they must be out of what the column's heading says."""
    if not (found := points_in.search(heading)):
        return out_of
    if not re.fullmatch(r"\d+(?:[.,]\d\d?)?", found[1]):  # 1,000 is a thousand or one, by language
        if not out_of:
            raise RegquizError(f"the points in the heading {heading!r} are unclear. Give them as --out-of.")
        return out_of
    points = float(found[1].replace(",", "."))
    if points and out_of and out_of != points:
        raise RegquizError(f"the column {heading!r} is out of {found[1]}, not {out_of:g}. Leave out --out-of.")
    return points or out_of


def _blackboard(output: Output, marks: Marks, title: str, maximum: str) -> list[str]:
    exists = _BLACKBOARD_COLUMN.search(title)
    name = _BLACKBOARD_POINTS.sub("", title).replace("|", "-").strip()  # a bar would announce a column's number
    heading = title if exists else f"{name} [Total Pts: {maximum} Score]"
    rows = [["Last Name", "First Name", "Username", heading]]
    for student, mark in marks:
        known = student.identifiers
        rows.append(
            [known.get("last_name", student.name), known.get("first_name", ""), known.get("username", student.id), mark]
        )
    output.write(csv_bytes(rows, quote_all=True))
    advice = "Blackboard will make a new text column. To fill one that exists, give its downloaded heading as --column."
    return [] if exists else [advice]


def _brightspace(output: Output, marks: Marks, title: str, maximum: str) -> list[str]:
    """Its own exports put a # before each identifier, which keeps leading zeros, and at the end of each row."""
    headings = {"org_defined_id": "OrgDefinedId", "username": "Username"}
    kinds = [kind for kind in headings if all(student.identifiers.get(kind) for student, _ in marks)]
    kinds = kinds or ["org_defined_id"]
    exists = _BRIGHTSPACE_POINTS.search(title)
    name = _BRIGHTSPACE_ENDING.sub("", title, count=1).replace("<", "(").replace(">", ")")
    heading = title if exists else f"{name} Points Grade <Numeric MaxPoints:{maximum}>"
    rows = [[*(headings[kind] for kind in kinds), heading, "End-of-Line Indicator"]]
    rows += [[*(f"#{each.identifiers.get(kind) or each.id}" for kind in kinds), mark, "#"] for each, mark in marks]
    output.write(csv_bytes(rows))
    advice = (
        f"Let Brightspace create the grade item, and check that its maximum points are {maximum}. To fill one that"
        " exists, give its exported heading as --column."
    )
    return [] if exists else [advice]


# Each takes the marks, the column's title and its maximum, writes the file, and returns advice on importing it.
_WRITERS: dict[str, Callable[[Output, Marks, str, str], list[str]]] = {
    "canvas": _canvas,
    "moodle": _moodle,
    "blackboard": _blackboard,
    "brightspace": _brightspace,
}

"""The class list."""

import re
from pathlib import Path

import msgspec

from regquiz.collect.identity import ID_KINDS, clean_id, fold, identity_columns, is_rounded
from regquiz.errors import RegquizError
from regquiz.files.reading import read_bytes
from regquiz.files.tables import Row, describe_row, find_header, heading_key, is_summary, named_width, parse_sheets
from regquiz.model.exam import Student

MAX_STUDENTS = 50_000
MAX_ID_CHARACTERS = 254  # The longest e-mail address.

_NOT_KEPT = {"student_id", "id", "student", "name"}
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f]")
_YES = {"yes", "y", "true", "1", "x", "✓", "largeprint"}
_NO = {"", "no", "n", "false", "0", "-", "none", "n/a"}


class Roster(msgspec.Struct, frozen=True):
    students: list[Student]
    notes: list[str]
    versions: dict[str, str] = {}


def read_roster(path: Path) -> Roster:
    """Students from a `student_id[,name]` table, or from a Canvas, Moodle, Blackboard or Gradescope export."""
    sheets = parse_sheets(read_bytes(path), str(path))
    if not sheets:
        raise RegquizError(f"{path} is empty. A roster has the heading student_id and then one id on each row.")
    for source, rows in sheets.items():
        if found := find_header(rows, lambda row: bool(identity_columns(row).keys() & ID_KINDS)):
            roster = _read_rows(source, *found)
            roster.notes.extend(f"{other} was not read." for other in sheets if other != source)
            return roster
    first_row = next(iter(sheets.values()))[0]
    raise RegquizError(
        f"{path} has no column of student ids: it begins {describe_row(first_row)}. "
        "Put the heading student_id above the ids."
    )


def _read_rows(source: str, header: Row, body: list[Row]) -> Roster:
    columns = identity_columns(header)
    options = {heading_key(heading): column for column, heading in enumerate(header.cells)}
    width, notes = named_width(header), []
    rows = []
    for row in body:
        if "canvas_id" in columns and _is_canvas_test_student(row, columns):
            notes.append(f"{source}, row {row.number}: Canvas's test student is left out.")
        elif row is body[-1] and is_summary(row) and not _has_numeric_id(row, columns):
            notes.append(f"{source}, row {row.number} is left out as a total: {describe_row(row)}.")
        elif row.cells != header.cells and not ("canvas_id" in columns and _is_canvas_subheading(row, columns)):
            rows.append(row)
    if not rows:
        raise RegquizError(f"{source} lists no students. Add one id on each row under the headings.")
    if len(rows) > MAX_STUDENTS:
        raise RegquizError(f"{source} lists {len(rows):,} students; the limit is {MAX_STUDENTS:,}. Split the class.")

    # The best column that is in use, not the best that is complete: one late student must not change every id.
    id_kinds = [kind for kind in ID_KINDS if any(row.cell(columns.get(kind)) for row in rows)]
    if id_kinds and id_kinds[0] != "student_id":
        notes.append(f"{source}: student ids are taken from the column {header.cell(columns[id_kinds[0]])!r}.")

    students, versions = [], {}
    seen: dict[str, tuple[int, str]] = {}
    for row in rows:
        place = f"{source}, row {row.number}"
        if "".join(row.cells[width:]).strip():
            raise RegquizError(
                f"{place} has more cells than there are headings: {describe_row(row)}. "
                "Give every column a heading, and put quotation marks round a name that holds a comma."
            )
        fields = {kind: text for kind, column in columns.items() if (text := clean_id(row.cell(column)))}
        id_kind = next((kind for kind in id_kinds if kind in fields), None)
        if id_kind is None:
            raise RegquizError(f"{place} has no student id: {describe_row(row)}. Fill it in or delete the row.")
        student_id = fields[id_kind]
        if id_kind != id_kinds[0]:
            notes.append(f"{place} has no {header.cell(columns[id_kinds[0]])!r}, so the id is {student_id!r}.")
        _check_id(student_id, place, seen.get(fold(student_id)))
        seen[fold(student_id)] = row.number, student_id
        if version := row.cell(options.get("version")):
            versions[student_id] = _version(version, place)
        name = row.cell(columns.get("name")) or " ".join(row.cell(columns.get(k)) for k in ("first_name", "last_name"))
        students.append(
            Student(
                id=student_id,
                name=" ".join(_CONTROL.sub(" ", name).split()),
                identifiers={kind: text for kind, text in fields.items() if kind not in _NOT_KEPT},
                room=row.cell(options.get("room")),
                large_print=_large_print(row.cell(options.get("largeprint")), place),
                extra_time=_extra_time(row.cell(options.get("extratime")), place),
            )
        )
    return Roster(students, notes, versions)


def _has_numeric_id(row: Row, columns: dict[str, int]) -> bool:
    """Sum and Mean are names as well as labels."""
    return any(row.cell(columns.get(kind)).isdigit() for kind in ID_KINDS)


def _is_canvas_subheading(row: Row, columns: dict[str, int]) -> bool:
    """`Points Possible`, or the posting status above it."""
    nobody = not any(row.cell(columns.get(kind)) for kind in ID_KINDS)
    return nobody and heading_key(row.cell(0)) in ("", "pointspossible")


def _is_canvas_test_student(row: Row, columns: dict[str, int]) -> bool:
    name = heading_key("".join(row.cell(columns.get(kind)) for kind in ("name", "last_name", "first_name")))
    return name in ("studenttest", "teststudent") and not row.cell(columns.get("sis_user_id"))


def _check_id(student_id: str, place: str, earlier: tuple[int, str] | None) -> None:
    if is_rounded(student_id):
        raise RegquizError(
            f"{place}: a spreadsheet has rounded the id to {student_id}, and its digits are lost. "
            "Download the roster again and use it unopened, or import that column as text."
        )
    if len(student_id) > MAX_ID_CHARACTERS:
        raise RegquizError(f"{place}: the id is longer than {MAX_ID_CHARACTERS} characters. Shorten it.")
    if earlier:
        number, other = earlier
        clash = "is also on" if other == student_id else f"differs only in case or Unicode form from {other!r} on"
        raise RegquizError(f"{place}: the id {student_id!r} {clash} row {number}. Give each student one row and id.")


def _version(text: str, place: str) -> str:
    """Its letters, or its number from 1."""
    found = re.fullmatch(r"(?:version\s*)?([a-z]{1,3}|[1-9]\d{0,3})", text, re.IGNORECASE | re.ASCII)
    if found is None:
        raise RegquizError(f"{place}: the version is {text[:40]!r}. Write a letter such as B, or leave it empty.")
    return found[1].upper()


def _large_print(text: str, place: str) -> bool:
    word = text.casefold().replace(" ", "")
    if word not in _YES | _NO:
        raise RegquizError(f"{place}: large_print is {text!r}. Write yes, or leave it empty.")
    return word in _YES


def _extra_time(text: str, place: str) -> int:
    if text.casefold() in _NO:
        return 0
    if found := re.fullmatch(r"\+?(\d{1,3})(?:[.,]0+)?\s*(%?)", text):
        # A bare 1 or 2 may be a tick, a multiplier, or a spreadsheet's way of storing 100%.
        if found[2] or not 0 < int(found[1]) < 5:
            return int(found[1])
    elif re.fullmatch(r"0[.,]\d+", text):  # How a spreadsheet stores 25%.
        return round(100 * float(text.replace(",", ".")))
    raise RegquizError(f"{place}: extra_time is {text!r}. Write a whole percentage such as 25, or leave it empty.")

"""The class list."""

import re
from collections.abc import Mapping
from pathlib import Path

import msgspec

from regquiz.collect.identity import ID_KINDS, NAME_KINDS, clean_id, fold, is_rounded
from regquiz.collect.naming import ROSTER_ROLES, NamedColumns
from regquiz.collect.records import some_of
from regquiz.collect.roster_columns import RosterTable, find_roster
from regquiz.collect.teachers import find_teachers
from regquiz.errors import RegquizError
from regquiz.files.reading import read_bytes
from regquiz.files.tables import Row, describe_row, heading_key, is_summary, named_width, parse_sheets
from regquiz.files.workbooks import NO_VALUE, RECALCULATE
from regquiz.model.exam import Student

MAX_STUDENTS = 50_000
MAX_ID_CHARACTERS = 254  # The longest e-mail address.

# Kinds of column that a student's `identifiers` leave out, since their id and name hold them already.
_NOT_KEPT = {"student_id", "id", "student", "name", "rest_of_name"}
_SETTINGS = ("room", "largeprint", "extratime", "version")
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f]")
_YES = {"yes", "y", "true", "1", "x", "✓", "largeprint"}
_NO = {"", "no", "n", "false", "0", "-", "none", "n/a"}


class Roster(msgspec.Struct, frozen=True):
    students: list[Student]
    notes: list[str]
    versions: dict[str, str] = {}


def read_roster(path: Path, columns: Mapping[str, str] | None = None, encoding: str | None = None) -> Roster:
    """Students from a `student_id[,name]` table, or from a platform's or a registry's export.

    `columns` gives headings by role, as in {"id": "Matrikel"}. `encoding` is for a file that is not Unicode.
    """
    notes: list[str] = []
    named = NamedColumns(columns or {}, ROSTER_ROLES)
    sheets = {at: named.apply(rows) for at, rows in parse_sheets(read_bytes(path), str(path), encoding, notes).items()}
    if not sheets:
        raise RegquizError(f"{path} is empty. A roster has the heading student_id and then one id on each row.")
    named.require_all_met(str(path))
    if found := find_roster(sheets):
        roster = _read_rows(found, notes)
        notes.extend(_unread(other, rows, roster) for other, rows in sheets.items() if other != found.source)
        return roster
    first_row = next(iter(sheets.values()))[0]
    raise RegquizError(
        f"{path} has no column of student ids: it begins {describe_row(first_row)}. "
        "Put the heading student_id above the ids, or name their column with --column id=HEADING."
    )


def _unread(source: str, rows: list[Row], roster: Roster) -> str:
    """The note about a workbook's other sheet."""
    ids = {student.id for student in roster.students}
    repeated = sum(not ids.isdisjoint(map(clean_id, row.cells)) for row in rows)
    remark = f" {repeated:,} of its {len(rows):,} rows repeat a student who is listed already." if repeated else ""
    return f"{source} was not read.{remark}"


def _student_rows(table: RosterTable, notes: list[str]) -> list[Row]:
    source, header, body, columns = table.source, table.header, table.body, table.columns
    rows = []
    for row in body:
        if "canvas_id" in columns and _is_canvas_test_student(row, columns):
            notes.append(f"{source}, row {row.number}: Canvas's test student is left out.")
        elif row is body[-1] and is_summary(row) and not _has_numeric_id(row, columns):
            notes.append(f"{source}, row {row.number} is left out as a total: {describe_row(row)}.")
        elif row.cells != header.cells and not ("canvas_id" in columns and _is_canvas_subheading(row, columns)):
            rows.append(row)
    teachers = find_teachers(table, rows)
    for row in rows:
        if why := teachers.get(row.number):
            who = _name(row, columns) or describe_row(row)
            notes.append(f"{source}, row {row.number}: {who} is left out as a member of staff, since {why}.")
    return [row for row in rows if row.number not in teachers]


def _read_rows(table: RosterTable, notes: list[str]) -> Roster:
    source, header, columns = table.source, table.header, table.columns
    options = {heading_key(heading): column for column, heading in enumerate(header.cells)}
    width, rows = named_width(header), _student_rows(table, notes)
    used = [*columns.values(), *map(options.get, _SETTINGS)]
    # Brightspace puts # before each id, and at the end of each line.
    prefix = "#" if "org_defined_id" in columns or all(row.cell(width - 1) == "#" for row in rows) else ""
    if not rows:
        raise RegquizError(f"{source} lists no students. Add one id on each row under the headings.")
    if len(rows) > MAX_STUDENTS:
        raise RegquizError(f"{source} lists {len(rows):,} students; the limit is {MAX_STUDENTS:,}. Split the class.")

    # The best column that is in use, not the best that is complete: one late student must not change every id.
    id_kinds = [kind for kind in ID_KINDS if any(row.cell(columns.get(kind)) for row in rows)]
    notes.extend(_choices(table, id_kinds[0]) if id_kinds else ())

    students, versions = [], {}
    seen: dict[str, tuple[int, str]] = {}
    for row in rows:
        place = f"{source}, row {row.number}"
        if "".join(row.cells[width:]).strip():
            raise RegquizError(
                f"{place} has more cells than there are headings: {describe_row(row)}. "
                "Give every column a heading, and put quotation marks round a name that holds a comma."
            )
        if NO_VALUE in map(row.cell, used):
            raise RegquizError(f"{place} has a formula whose value is not stored. {RECALCULATE}")
        fields = {kind: text for kind, at in columns.items() if (text := clean_id(row.cell(at)).removeprefix(prefix))}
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
        students.append(
            Student(
                id=student_id,
                name=_name(row, columns),
                identifiers={kind: text for kind, text in fields.items() if kind not in _NOT_KEPT},
                room=row.cell(options.get("room")),
                large_print=_large_print(row.cell(options.get("largeprint")), place),
                extra_time=_extra_time(row.cell(options.get("extratime")), place),
            )
        )
    return Roster(students, notes, versions)


def _choices(table: RosterTable, id_kind: str) -> list[str]:
    """Notes that say which columns gave the ids and the names, where their headings do not make that plain."""
    headings = {kind: repr(table.header.cell(at)) for kind, at in table.columns.items()}
    notes = []
    if id_kind != "student_id" or id_kind in table.by_content:
        notes.append(f"{table.source}: student ids are taken from the column {headings[id_kind]}.")
    if "other_id" in headings:
        notes[-1] += f" To use {headings['other_id']} instead, give --column id=HEADING."
    names = [headings[kind] for kind in NAME_KINDS if kind in headings]
    if not set(NAME_KINDS).isdisjoint(table.by_content):
        what = f"names are taken from {' and '.join(names)}, as in {_name(table.body[0], table.columns)!r}"
        notes.append(
            f"{table.source}: {what}. To change that, give --column name=HEADING, or first_name and last_name."
        )
    elif "name" not in headings and len(headings.keys() & {"first_name", "last_name"}) < 2 and table.unused:
        what = f"names are taken from {names[0]} alone" if names else "no column of names was found"
        notes.append(
            f"{table.source}: {what}. If {some_of(list(map(repr, table.unused)), 4)} should be on the papers, give"
            " --column name=HEADING, or first_name and last_name."
        )
    return notes


def _name(row: Row, columns: dict[str, int]) -> str:
    whole, first, last, rest = (" ".join(_CONTROL.sub(" ", row.cell(columns.get(kind))).split()) for kind in NAME_KINDS)
    if whole and not (first and last):
        # Beside a first name, "Name" is often the family name alone.
        words = set(re.findall(r"\w+", fold(whole)))
        first, last = ("" if set(re.findall(r"\w+", fold(part))) < words else part for part in (first, last))
    elif whole:
        first = last = rest = ""
    return " ".join(filter(None, (first, whole, last, rest)))


def _has_numeric_id(row: Row, columns: dict[str, int]) -> bool:
    """This tells a student called Sum or Mean from a row of totals."""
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
    if found := re.fullmatch(r"(\+?\d{1,3}(?:[.,]\d+)?(?:[eE][-+]?\d\d?)?)\s*(%?)", text):
        number = float(found[1].replace(",", "."))
        if 0 < number < 1 and not found[2]:  # How a spreadsheet stores 25%.
            return round(100 * number)
        # A bare 1 or 2 may be a tick, a multiplier, or a spreadsheet's way of storing 100%.
        if number.is_integer() and number < 1000 and (found[2] or not 0 < number < 5):
            return int(number)
    raise RegquizError(f"{place}: extra_time is {text!r}. Write a whole percentage such as 25, or leave it empty.")

"""The tables that markers fill in: copies of the review sheet, and tables of marks."""

import re
from collections.abc import Iterator

from regquiz.collect.columns import ANSWER, describe_columns
from regquiz.collect.matching import ClassList
from regquiz.collect.records import MarksRow, Notice, ReviewRow, Written, notice
from regquiz.collect.whose import Whose, find_whose
from regquiz.errors import RegquizError
from regquiz.files.tables import (
    Row,
    cut_off_row,
    describe_row,
    ends_abruptly,
    find_header,
    heading_key,
    is_summary,
    overlong_rows,
    parse_table,
)
from regquiz.files.workbooks import NO_VALUE, RECALCULATE

# The first heading carries the sheet's format version.
SHEET_VERSION = 2
# The columns that regquiz fills in, and those that markers fill in.
SHEET_OURS = (f"item_v{SHEET_VERSION}", "number", "box", "typed", "why", "students", "key_or_rubric", "out_of")
SHEET_THEIRS = ("read_as", "marks", "comment", "marker")

_ITEM = re.compile(r"itemv(\d+)")
_PART = ("part", "number", "question")
_MARKS = ("marks", "mark", "score", "points")
_COMMENT = ("comment", "comments", "feedback")


def is_review_header(row: Row) -> bool:
    return any(_ITEM.fullmatch(heading_key(cell)) for cell in row.cells)


def is_marks_header(row: Row) -> bool:
    """With the answers beside them, the marks are a platform's or our own, and the table is one of responses."""
    keys = set(map(heading_key, row.cells))
    return bool(keys & set(_PART) and keys & set(_MARKS) and not keys & set(ANSWER))


def whose_marks(name: str, header: Row, body: list[Row], students: ClassList) -> Whose:
    known = {*_PART, *_MARKS, *_COMMENT, "marker"}
    free = {at: heading for at, heading in enumerate(header.cells) if heading_key(heading) not in known}
    return find_whose(name, header, body, free, students, from_form=False)


def require_whole(name: str, header: Row, body: list[Row], is_abrupt: bool) -> None:
    """A marker's table is taken whole or not at all, so half of a mark is never stored."""
    last = len(header.cells) - 1
    marked = [bool(row.cell(last)) for row in body] if heading_key(header.cell(last)) in _MARKS else []
    stops_before_mark = len(marked) > 1 and all(marked[:-1]) and not marked[-1]
    if is_abrupt and (stops_before_mark or cut_off_row(header, body, is_abrupt)):
        raise RegquizError(
            f"{name}, row {body[-1].number}: the table stops in the middle of this row, so it may have been cut off,"
            " and any rows below lost. Nothing was taken from it: give a whole copy. If it is whole, end the row with"
            " a comma for each empty cell, and then a line break."
        )


def read_review_sheet(data: bytes, name: str, *, as_it_stands: bool = False) -> list[ReviewRow]:
    table = find_header(parse_table(data, name), is_review_header)
    if table is None:
        raise RegquizError(
            f"{name} lacks the heading {SHEET_OURS[0]}. Put it back, or delete the file for a fresh one."
        )
    if not as_it_stands:
        require_whole(name, *table, ends_abruptly(data))
    return list(read_review_rows(name, *table))


def read_review_rows(name: str, header: Row, body: list[Row]) -> Iterator[ReviewRow]:
    columns = _columns(name, header, body)
    version, item = next((int(found[1]), at) for key, at in columns.items() if (found := _ITEM.fullmatch(key)))
    if version > SHEET_VERSION:
        raise RegquizError(f"{name} is a review sheet from a newer regquiz. Upgrade regquiz.")
    if not {"readas", "marks"} & columns.keys():
        raise RegquizError(f"{name} lacks the headings read_as and marks. Put them back.")
    known = set(map(heading_key, (*SHEET_OURS, *SHEET_THEIRS)))
    added = {header.cell(at): at for key, at in columns.items() if key and key not in known and at != item}
    for row in body:
        read_as, marks, comment, marker = (row.cell(columns.get(heading_key(each))) for each in SHEET_THEIRS)
        notes = {heading: row.cell(at) for heading, at in added.items() if row.cell(at)}
        if row.cells != header.cells and not (row is body[-1] and is_summary(row)):
            written = _stored(Written(read_as, marks, comment, marker, notes), f"{name}, row {row.number}")
            yield ReviewRow(f"{name}, row {row.number}", row.cell(item).lower(), written)


def read_marks_rows(
    name: str, header: Row, body: list[Row], whose: Whose, students: ClassList, notices: list[Notice]
) -> Iterator[MarksRow]:
    columns = _columns(name, header, body)
    if whose.by_content:
        what = f"students are taken from {describe_columns(header, [*whose.ids.values(), *whose.names])}."
        notices.append(notice("columns", name, what, serious=False))

    def cell(row: Row, headings: tuple[str, ...]) -> str:
        return row.cell(next((columns[key] for key in headings if key in columns), None))

    for row in body:
        place, part = f"{name}, row {row.number}", cell(row, _PART)
        written = Written("", cell(row, _MARKS), cell(row, _COMMENT), cell(row, ("marker",)))
        if row.cells == header.cells or not (written.marks or written.comment) or (is_summary(row) and not part):
            continue
        if "question" in columns and re.fullmatch(r"\(?[a-z]\)?", part, re.IGNORECASE):
            part = cell(row, ("question",)) + part  # "9" and "a" in columns of their own
        if student_id := students.identify(whose.claims(row), place, notices):
            yield MarksRow(place, name, student_id, part, _stored(written, place))


def report_repeated_marks(rows: list[MarksRow], notices: list[Notice]) -> None:
    """Parts that are marked in two sheets of one workbook. The second is often an old copy of the first."""
    first: dict[tuple[str, str], MarksRow] = {}
    for row in rows:
        earlier = first.setdefault((row.student_id, heading_key(row.part)), row)
        if earlier.table == row.table:
            continue
        about = f"{row.part} of {row.student_id}"
        if earlier.written.marks != row.written.marks and earlier.written.marks and row.written.marks:
            raise RegquizError(f"{row.place}: it marks {about} differently from {earlier.place}. Remove one.")
        notices.append(
            notice("repeated", row.place, f"{about} is also in {earlier.place}.", row.student_id, serious=False)
        )


def _stored(written: Written, place: str) -> Written:
    if NO_VALUE in (written.read_as, written.marks, written.comment):
        raise RegquizError(f"{place} has a formula whose value is not stored. {RECALCULATE}")
    return written


def _columns(name: str, header: Row, body: list[Row]) -> dict[str, int]:
    if overlong := overlong_rows(header, body):
        row = next(row for row in body if row.number in overlong)
        raise RegquizError(
            f"{name}, row {row.number} has more cells than there are headings: {describe_row(row)}. Put quotation marks"
            " round text that holds a comma."
        )
    columns: dict[str, int] = {}
    for at, heading in enumerate(header.cells):
        columns.setdefault(heading_key(heading), at)
    return columns

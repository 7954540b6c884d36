"""Which of a roster's columns hold ids, e-mail addresses and names: by their headings, or else by what they hold."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from regquiz.collect.identity import ID_KINDS, clean_id, identity_columns, is_email, most
from regquiz.collect.naming import PASSED_OVER, ROSTER_ROLES
from regquiz.errors import RegquizError
from regquiz.files.tables import HEADER_WITHIN_ROWS, Row, find_header, heading_key, is_summary, named_width

_SAMPLE = 500
_ID = re.compile(r"#?(?=.*\d)(?:[^\W_]{4,20}|[^\W_]{1,12}(?:[-/][^\W_]{1,12}){1,3})")
_DATE = re.compile(r"\d{1,4}([-/])\d\d?\1\d{1,4}")
_NAME = re.compile(r"[^\d@/:;=()\[\]<>#%_]{1,80}")
_KNOWN = {heading_key(heading) for heading in (*ROSTER_ROLES.values(), PASSED_OVER, "")}
_SOMETHING_ELSE = re.compile(
    r"note|comment|remark|tutor|teacher|marker|advis|supervis|parent|group|program|course|degree|major|status|role"
    r"|depart|institut|school|city|country|phon|fon|mobil|\btel\b|birth|date|last\b|total|score|grade|mark\b|seat|room"
    r"|access|accommod|need",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class RosterTable:
    source: str
    header: Row
    body: list[Row]
    columns: dict[str, int]  # by kind
    by_content: list[str]  # the kinds that no heading announced
    unused: list[str]  # the headings of other columns that might hold names


def find_roster(sheets: Mapping[str, Sequence[Row]]) -> RosterTable | None:
    """In the first sheet with a known heading for ids, or else in the first that holds ids."""
    for locate in (_known_header, _unknown_header):
        for source, rows in sheets.items():
            if (found := locate(rows)) and (table := _read_columns(source, *found)):
                return table
    return None


def _read_columns(source: str, header: Row, body: list[Row]) -> RosterTable | None:
    columns = identity_columns(header)
    announced = set(columns)
    sample = [row for row in body[:_SAMPLE] if row.cells != header.cells and not is_summary(row)] or body[:1]
    free = {
        at: [clean_id(row.cell(at)) for row in sample]
        for at, heading in enumerate(header.cells)
        if at not in columns.values() and heading_key(heading) not in _KNOWN and not _SOMETHING_ELSE.search(heading)
    }
    if ids := [at for at, cells in free.items() if _are_ids(cells)]:
        _add_ids(source, header, columns, ids)
    if emails := [at for at, cells in free.items() if _are_distinct(cells) and most(map(is_email, cells))]:
        columns.setdefault("email", emails[0])
    if not columns.keys() & ID_KINDS:
        return None
    names = [at for at, cells in free.items() if _are_names(cells)]
    _add_names(columns, names)
    unused = [header.cell(at) for at in names if at not in columns.values()]
    return RosterTable(source, header, body, columns, [kind for kind in columns if kind not in announced], unused)


def _known_header(rows: Sequence[Row]) -> tuple[Row, list[Row]] | None:
    """The first row with a known heading for ids.

    A row with an e-mail address is a person, even if one cell says "Student": that is their role.
    """

    def is_header(row: Row) -> bool:
        return bool(identity_columns(row).keys() & ID_KINDS) and not any(map(is_email, row.cells))

    return find_header(rows, is_header)


def _unknown_header(rows: Sequence[Row]) -> tuple[Row, list[Row]] | None:
    """The first row that is as wide as the table, if it holds no student."""
    widths = Counter(map(named_width, rows[1 : HEADER_WITHIN_ROWS + _SAMPLE]))
    usual = max(widths, key=lambda width: (widths[width], width), default=0)
    found = find_header(rows, lambda row: named_width(row) >= usual)
    if found and found[1] and not any(_ID.fullmatch(cell.strip()) or is_email(cell) for cell in found[0].cells):
        return found
    return None


def _add_ids(source: str, header: Row, columns: dict[str, int], ids: list[int]) -> None:
    """An unexplained number may be anything, so it is the id only if there is no other, and no rival."""
    if columns.keys() & ID_KINDS:
        if len(ids) == 1 and columns.keys() & ID_KINDS <= {"email", "username"}:
            columns["other_id"] = ids[0]
    elif len(ids) == 1:
        columns["student_id"] = ids[0]
    else:
        headings = [header.cell(at) for at in ids]
        raise RegquizError(
            f"{source}: the student ids could be in {' or '.join(map(repr, headings))}. Say which, as in"
            f' --column "id={headings[0]}", or head that column student_id.'
        )


def _add_names(columns: dict[str, int], names: list[int]) -> None:
    """Names are taken only from beside the ids or another name, so that a remark is never printed on a paper."""
    if "name" in columns or {"first_name", "last_name"} <= columns.keys():
        return
    for known, missing in (("first_name", "last_name"), ("last_name", "first_name")):
        if known in columns:
            if beside := [at for at in names if abs(at - columns[known]) == 1]:
                columns[missing] = beside[-1]
            return
    anchors = [at for kind, at in columns.items() if kind in ID_KINDS]
    for first in names:
        run = [first, first + 1] if first + 1 in names else [first]
        if run[0] - 1 in anchors or run[-1] + 1 in anchors or run[0] == 0:
            # Nothing shows which is the family name, so they are printed in the file's order.
            columns.update(zip(("name", "rest_of_name"), run, strict=False))
            return


def _are_distinct(cells: list[str]) -> bool:
    """A few repeats are allowed, so that the column is still found and the repeated id is refused by its row."""
    return len(set(filter(None, cells))) >= 0.8 * len(cells) > 0


def _are_ids(cells: list[str]) -> bool:
    filled = list(filter(None, cells))
    return _are_distinct(cells) and all(_ID.fullmatch(cell) and not _DATE.fullmatch(cell) for cell in filled)


def _are_names(cells: list[str]) -> bool:
    names = [cell for cell in cells if _NAME.fullmatch(cell) and not cell.islower() and any(map(str.isalpha, cell))]
    is_varied = len(set(names)) > min(len(names) / 2, 12)
    return is_varied and len(names) >= 0.9 * len(cells)

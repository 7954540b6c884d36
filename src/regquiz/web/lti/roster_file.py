"""Adding a platform's learners to the course's roster, under the headings that it already has."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from regquiz.collect.identity import ID_KINDS, clean_id, fold
from regquiz.collect.naming import ROSTER_ROLES, NamedColumns
from regquiz.collect.roster import read_roster
from regquiz.collect.roster_columns import RosterTable, find_roster
from regquiz.errors import RegquizError
from regquiz.files.reading import read_bytes
from regquiz.files.tables import parse_sheets, write_csv
from regquiz.files.workbooks import is_workbook
from regquiz.files.writing import explaining_write_errors
from regquiz.web.lti.matching import identifiers
from regquiz.web.lti.records import Member

_NEW_ROSTER = b"student_id,name,email"


def add_to_roster(
    path: Path, members: Sequence[Member], headings: Mapping[str, str] | None = None, encoding: str | None = None
) -> list[str]:
    """Returns their student ids. Every cell that the file holds is kept, and it is saved as UTF-8.

    `headings` and `encoding` say how to read the file, as for `read_roster`.
    """
    data = read_bytes(path) if path.exists() else _NEW_ROSTER
    if is_workbook(data):
        raise RegquizError(f"regquiz cannot add to the workbook {path}. Save it as CSV, and name that in course.toml.")
    before = [each.id for each in read_roster(path, headings, encoding).students] if path.exists() else []
    (rows,) = parse_sheets(data, str(path), encoding).values()
    table = find_roster({str(path): NamedColumns(headings or {}, ROSTER_ROLES).apply(rows)})
    assert table  # or read_roster would have refused it
    body, columns = table.body, table.columns
    in_use = [kind for kind in ID_KINDS if kind in columns and any(row.cell(columns[kind]) for row in body)]
    id_kind = in_use[0] if in_use else "student_id"
    ids = _new_ids(members, id_kind, before)
    added = [_row(table, member, {id_kind: student_id}) for member, student_id in zip(members, ids, strict=True)]

    # The file is someone's work, so it is replaced only by one that reads as the same class and the newcomers.
    target = path.resolve()
    draft = target.with_name(f".{target.name}.new")
    try:
        write_csv(draft, [*(row.cells for row in rows), *added], bom=True, durable=True)
        if [each.id for each in read_roster(draft, headings).students] != before + ids:
            raise RegquizError(f"Rows cannot be added safely at the end of {path}. Add these students by hand.")
        with explaining_write_errors(path):
            draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    return ids


def _new_ids(members: Sequence[Member], id_kind: str, taken: Sequence[str]) -> list[str]:
    """For each member, the best identifier that nobody else has. If two give one ID number, neither gets it."""
    wanted = [[*filter(None, [_details(each).get(id_kind)]), *identifiers(each)] for each in members]
    claims = Counter([*map(fold, taken), *(text for texts in wanted for text in set(map(fold, texts)))])
    return [
        next((text for text in texts if claims[fold(text)] == 1), f"lms-{member.account.code}")
        for member, texts in zip(members, wanted, strict=True)
    ]


def _row(table: RosterTable, member: Member, student_id: dict[str, str]) -> list[str]:
    details = _details(member) | student_id
    kinds = {column: kind for kind, column in table.columns.items()}
    return [details.get(kinds.get(column, ""), "") for column in range(len(table.header.cells))]


def _details(member: Member) -> dict[str, str]:
    first, _, last = member.label.rpartition(" ")
    names = {"name": member.label, "first_name": first, "last_name": last}
    return names | {"email": clean_id(member.email), "username": clean_id(member.username)}

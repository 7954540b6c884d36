"""Columns that the user has named, as in `--column id=Matrikel`."""

from collections.abc import Mapping, Sequence

from regquiz.collect.identity import column_kind
from regquiz.errors import RegquizError
from regquiz.files.tables import HEADER_WITHIN_ROWS, Row, heading_key

PASSED_OVER = "(not used)"
_PERSONAL = {"id": "student_id"} | {role: role for role in ("email", "username", "name", "first_name", "last_name")}
# The roles that --column can give, and the usual heading for each.
ROSTER_ROLES = _PERSONAL | {role: role for role in ("room", "large_print", "extra_time", "version", "role")}
RESPONSE_ROLES = (
    _PERSONAL
    | {"time": "completion_time"}
    | {role: role for role in ("paper_code", "attempt", "box", "answer", "part", "marks", "comment")}
)


class NamedColumns:
    """Gives each named column its usual heading, so that the table is then read like any other."""

    def __init__(self, columns: Mapping[str, str], roles: Mapping[str, str]) -> None:
        self._given = {"id" if role == "student_id" else role: heading for role, heading in columns.items()}
        if unknown := [role for role in self._given if role not in roles]:
            known = ", ".join(role for role in roles if role in ROSTER_ROLES | RESPONSE_ROLES)
            raise RegquizError(f"--column cannot name {unknown[0][:40]!r}. Use one of {known}, as in id=HEADING.")
        self._roles = roles
        self._unmet = dict(self._given)

    def apply(self, rows: list[Row]) -> list[Row]:
        """The headings are in the first row that has the most of those named."""
        places = [self._places(row.cells) for row in rows[:HEADER_WITHIN_ROWS]] if self._given else []
        if not any(places):
            return rows
        found = max(places, key=len)
        header = rows[places.index(found)]
        usual = {column: self._roles[role] for role, column in found.items()}
        # Other columns that would compete for a role are passed over.
        displaced = {column_kind(heading) or heading_key(heading) for heading in usual.values()}
        displaced |= {"id"} if "id" in found else set()
        displaced |= {"name"} if {"first_name", "last_name"} <= found.keys() else set()
        cells = [
            usual.get(at) or (PASSED_OVER if (column_kind(cell) or heading_key(cell)) in displaced else cell)
            for at, cell in enumerate(header.cells)
        ]
        self._unmet = {role: heading for role, heading in self._unmet.items() if role not in found}
        return [Row(row.number, cells) if row.cells == header.cells else row for row in rows]

    def require_all_met(self, where: str) -> None:
        if self._unmet:
            role, heading = next(iter(self._unmet.items()))
            raise RegquizError(f"No column in {where} is headed {heading!r}. Check --column {role}=….")

    def _places(self, cells: Sequence[str]) -> dict[str, int]:
        places = {}
        for role, heading in self._given.items():
            exact = [at for at, cell in enumerate(cells) if cell.strip() == heading.strip()]
            alike = [at for at, cell in enumerate(cells) if heading_key(cell) == heading_key(heading) != ""]
            if exact or alike:
                places[role] = (exact or alike)[0]
        return places

"""Which columns of a table say whose a row is: those that match the roster, and agree with each other.

A *witness* is a column already known to identify students, against which a doubtful column is checked.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from regquiz.collect.identity import ID_KINDS, NAME_KINDS, clean_id, identity_columns, is_email, most
from regquiz.collect.matching import ClassList
from regquiz.errors import RegquizError
from regquiz.files.tables import Row

_SAMPLE = 300
_ASKS_FOR_ID = re.compile(r"\bstudent[\s_-]*(?:id|number)\b", re.IGNORECASE)
_SMALL_NUMBER = re.compile(r"(?:[1-9]\d{0,2}|0)(?:[.,]\d+)?")

Fits = list[set[str]]  # for each row, the students whom it could be


@dataclass(frozen=True)
class Whose:
    ids: dict[str, int]  # by kind, best first
    names: tuple[int, ...]  # the columns that together hold a name
    by_content: tuple[int, ...]  # those of either that no heading announced
    counters: tuple[int, ...]  # those headed ID that only number the rows

    def __bool__(self) -> bool:
        return bool(self.ids or self.names)

    def claims(self, row: Row) -> dict[str, str]:
        claims = {kind: row.cell(column) for kind, column in self.ids.items()}
        return claims | ({"name": " ".join(map(row.cell, self.names))} if self.names else {})


def find_whose(
    source: str, header: Row, body: Sequence[Row], free: Mapping[int, str], students: ClassList, *, from_form: bool
) -> Whose:
    """`free` has the headings of the columns that hold nothing else. A form numbers its rows, often under "ID"."""
    sample = body[:: 1 + len(body) // _SAMPLE]
    cells = {at: [clean_id(row.cell(at)) for row in sample] for at in range(len(header.cells))}
    announced = identity_columns(header)
    for at, heading in free.items():
        if _ASKS_FOR_ID.search(heading):
            announced.setdefault("student_id", at)
    ids = {kind: at for kind, at in announced.items() if kind in ID_KINDS}
    unknown = [at for at in free if at not in announced.values()]
    if emails := [at for at in unknown if most(is_email(cell) for cell in cells[at] if "@" in cell or " " in cell)]:
        ids.setdefault("email", max(emails, key=lambda at: _count(_fits(students, "email", cells[at]))))
    names = _name_columns(announced, [at for at in unknown if at not in ids.values()], cells, students)
    named = [students.called(" ".join(map(row.cell, names))) for row in sample]

    # A column headed just "ID" may only number the rows, so it is tested like those with unknown headings.
    plain_id = ids.pop("id", None)
    witnesses = [named, *(_fits(students, kind, cells[at]) for kind, at in ids.items())]
    candidates = {
        at: _fits(students, "student_id", cells[at])
        for at in (unknown if plain_id is None else [plain_id, *unknown])
        if at not in (*ids.values(), *names) and not _contradicts(_fits(students, "id", cells[at]), witnesses)
    }
    fitting = {
        at: fits for at, fits in candidates.items() if _holds_ids(cells[at], fits, witnesses, from_form=from_form)
    }
    has_own_ids = bool(ids.keys() & {"student_id", "sis_user_id", "id_number", "org_defined_id"})
    is_contradicted = plain_id not in candidates
    # Response 7 is not student 007. Anywhere but in a form, a column headed ID is taken at its word.
    if plain_id in candidates and not has_own_ids and (plain_id in fitting or not from_form):
        ids["id"] = plain_id
    elif "student_id" not in ids and (rest := {at: fits for at, fits in fitting.items() if at != plain_id}):
        ids["student_id"] = _best_id_column(source, header, rest)
    elif plain_id is not None and is_contradicted and not (ids or from_form or _counts_rows(cells[plain_id])):
        ids["id"] = plain_id  # Each row whose name disagrees is then reported.
    return Whose(
        {kind: ids[kind] for kind in ID_KINDS if kind in ids},
        names if ids or any(named) else (),
        tuple(at for at in (*ids.values(), *names) if at not in announced.values()),
        () if plain_id is None or "id" in ids else (plain_id,),
    )


def _best_id_column(source: str, header: Row, columns: Mapping[int, Fits]) -> int:
    """The one that fits the roster in most rows. Raises if another points to different students."""
    best = max(columns, key=lambda at: _count(columns[at]))
    if rivals := [at for at, fits in columns.items() if _contradicts(fits, [columns[best]])]:
        raise RegquizError(
            f"{source}: the student ids could be in {header.cell(best)!r} or {header.cell(rivals[0])!r}. Say"
            f' which, as in --column "id={header.cell(best)}", or head that column student_id.'
        )
    return best


def _name_columns(
    announced: Mapping[str, int], unknown: list[int], cells: Mapping[int, list[str]], students: ClassList
) -> tuple[int, ...]:
    """The one column, or two side by side, that spell most names on the roster."""

    def matched(columns: tuple[int, ...]) -> int:
        return _count([students.called(" ".join(row)) for row in zip(*(cells[at] for at in columns), strict=True)])

    hinted = tuple(at for kind, at in announced.items() if kind in NAME_KINDS)
    pool = sorted([*hinted, *unknown])
    choices = [*((at,) for at in pool), *(pair for pair in pairwise(pool) if pair[1] == pair[0] + 1)]
    best = max([hinted, *choices], key=matched)
    filled = max((sum(map(bool, cells[at])) for at in best), default=0)
    return best if 2 * matched(best) > filled else hinted


def _holds_ids(cells: list[str], fits: Fits, witnesses: list[Fits], *, from_form: bool) -> bool:
    """Small numbers match a roster of small numbers by chance, so another column must bear out every one."""
    filled = [at for at, cell in enumerate(cells) if cell]
    if not most(bool(fits[at]) for at in filled):
        return False
    if from_form and _counts_rows(cells):
        return False
    if most(bool(_SMALL_NUMBER.fullmatch(cells[at])) for at in filled if fits[at]):
        return len(filled) > 1 and all(any(fits[at] & witness[at] for witness in witnesses) for at in filled)
    return True


def _counts_rows(cells: list[str]) -> bool:
    """Whether the cells are rising row numbers. Rows may have been deleted, so there may be gaps."""
    if not all(cell.isdecimal() and len(cell) < 6 and cell[0] != "0" for cell in cells):
        return False
    numbers = list(map(int, cells))
    return min(numbers, default=0) < 1000 and all(earlier < later for earlier, later in pairwise(numbers))


def _contradicts(fits: Fits, witnesses: list[Fits]) -> bool:
    """Whether some witness names somebody else in most of the rows where both name somebody."""
    return any(
        most(one.isdisjoint(other) for one, other in zip(fits, witness, strict=True) if one and other)
        for witness in witnesses
    )


def _fits(students: ClassList, kind: str, cells: list[str]) -> Fits:
    return [students.fitting(kind, cell) for cell in cells]


def _count(fits: Fits) -> int:
    return sum(map(bool, fits))

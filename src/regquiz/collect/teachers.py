"""The teachers in a platform's list of a course's participants."""

import re

from regquiz.collect.identity import fold
from regquiz.collect.roster_columns import RosterTable
from regquiz.files.tables import Row, heading_key

_ROLE = {"role", "roles", "rolle", "rollen", "rôle", "rôles", "rol", "ruolo", "ruoli", "papel", "papéis", "rola"}
_GROUPS = {"groups", "gruppen", "groupes", "grupos", "gruppi", "groepen", "grupy"}
_STAFF = re.compile(
    r"teach|instructor|lecturer|manager|creator|tutor|assistant|\bta\b|grader|marker|designer|observer|admin|staff"
    r"|trainer|dozent|lehr|enseignant|gestionnaire|profes|docent|gestor|leraar|nauczyciel|prowadz"
)
_STUDENT = re.compile(r"stud|tudiant|learner|teilnehm|alumn|aluno|élève|participant")


def find_teachers(table: RosterTable, rows: list[Row]) -> dict[int, str]:
    """The teachers' row numbers, each with its reason. Whoever may be a student stays: a spare paper harms nobody."""
    keys = [heading_key(heading) for heading in table.header.cells]
    role, groups = (next((at for at, key in enumerate(keys) if key in known), None) for known in (_ROLE, _GROUPS))
    if role is not None:
        staff = [row for row in rows if _STAFF.search(text := fold(row.cell(role))) and not _STUDENT.search(text)]
        return {row.number: f"their role is {row.cell(role)[:40]!r}" for row in staff}
    # Moodle's download has no roles. Its teachers stand out only where every student has a number and a group.
    number = table.columns.get("id_number")
    without = [row for row in rows if not row.cell(number) and not row.cell(groups)]
    others_have_both = all(bool(row.cell(number)) == bool(row.cell(groups)) for row in rows)
    if others_have_both and 2 * len(without) <= len(rows):
        why = "they have neither an ID number nor a group, unlike the rest. If they are a student, fill in either"
        return dict.fromkeys((row.number for row in without), why)
    return {}

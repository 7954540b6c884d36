"""The columns that say who a student is, under the headings that platforms give them."""

import re
import unicodedata

from regquiz.files.tables import Row, heading_key

_HEADINGS = {
    "student_id": "student id, student number, student no, student nr, student id number, sid, candidate number, "
    "matriculation number, registration number, roll number, roll no, matrikelnummer, numéro étudiant",
    "sis_user_id": "sis user id, sis id",
    "id_number": "id number, id-nummer, numéro d'identification, número de id",
    "username": "username, user id, login, login id, netid, anmeldename",
    "sis_login_id": "sis login id",
    "id": "id",
    "canvas_id": "canvas id, canvas user id",
    "email": "email, email address, student email, e-mail-adresse, adresse de courriel, adresse e-mail, "
    "dirección de correo",
    "student": "student",
    "name": "name, full name, student name",
    "first_name": "first name, given name, given names, forename, vorname, prénom, nombre",
    "last_name": "last name, surname, family name, nachname, nom, nom de famille, apellido(s)",
    "section": "section, sections",
}
_KINDS = {heading_key(heading): kind for kind, headings in _HEADINGS.items() for heading in headings.split(",")}

# The kinds of column that can identify a student, best first.
ID_KINDS = ("student_id", "sis_user_id", "id_number", "username", "sis_login_id", "id", "canvas_id", "email", "student")

_MARKED_AS_TEXT = re.compile(r"""="(.*)"|'(\d+)""")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?[eE]\+\d+")


def column_kind(heading: str) -> str | None:
    return _KINDS.get(heading_key(heading))


def identity_columns(header: Row) -> dict[str, int]:
    """The first column of each kind."""
    columns: dict[str, int] = {}
    for column, heading in enumerate(header.cells):
        if kind := column_kind(heading):
            columns.setdefault(kind, column)
    from_canvas = columns.keys() & {"sis_user_id", "sis_login_id"} or {"student", "section"} <= columns.keys()
    if from_canvas and "id" in columns:
        columns["canvas_id"] = columns.pop("id")
    if "student" in columns and "name" not in columns and len(columns.keys() & ID_KINDS) > 1:
        columns["name"] = columns.pop("student")
    return columns


def clean_id(text: str) -> str:
    """An id without invisible characters, or the `="007"` and `'007` that keep a spreadsheet off its zeros."""
    if not text.isascii():
        text = "".join(character for character in text if unicodedata.category(character) != "Cf")
    text = text.strip()
    marked = _MARKED_AS_TEXT.fullmatch(text)
    return (marked[1] or marked[2] or "") if marked else text


def fold(text: str) -> str:
    """Equal for ids that a file system, or a person, would take for the same."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())


def is_rounded(text: str) -> bool:
    """Whether a spreadsheet has turned a long id into something like 1.23E+11."""
    return bool(_ROUNDED.fullmatch(text))

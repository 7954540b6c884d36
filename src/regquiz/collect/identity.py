"""The columns that say who a student is, under the headings that platforms give them."""

import re
import unicodedata
from collections.abc import Iterable

from regquiz.files.tables import Row, heading_key

# These are hints. A column under any other heading is found by what it holds.
_HEADINGS = {
    "student_id": "student id, student number, student no, student nr, student id number, sid, candidate number, "
    "matriculation number, registration number, roll number, roll no, matrikelnummer, numéro étudiant, matrikelnr, "
    "numéro d'étudiant, matricule, matrícula, matricola, studentnummer",
    "sis_user_id": "sis user id, sis id",
    "org_defined_id": "org defined id",
    "id_number": "id number, id-nummer, numéro d'identification, número de id, codice identificativo, numer id, "
    "número de identificação",
    "username": "username, user id, login, login id, netid, anmeldename, benutzername, nom d'utilisateur, "
    "nombre de usuario, gebruikersnaam",
    "sis_login_id": "sis login id",
    "id": "id",
    "canvas_id": "canvas id, canvas user id",
    "email": "email, email address, student email, e-mail-adresse, adresse de courriel, adresse e-mail, "
    "dirección de correo",
    "student": "student",
    "name": "name, full name, student name, nom complet, nombre completo, vollständiger name, nome completo, naam",
    "first_name": "first name, first names, given name, given names, forename, forenames, vorname, vornamen, prénom, "
    "prénoms, prenom, nombre, nombres, nome, voornaam, imię, imiona, förnamn, fornavn, etunimi, jméno, имя, first",
    "last_name": "last name, surname, family name, nachname, nom, nom de famille, apellido(s), apellido, "
    "primer apellido, apellido 1, apellido paterno, familienname, cognome, sobrenome, apelido, achternaam, nazwisko, "
    "efternamn, etternavn, efternavn, sukunimi, příjmení, фамилия, last",
    "rest_of_name": "segundo apellido, apellido 2, apellido materno",
    "section": "section, sections",
}
_KINDS = {heading_key(heading): kind for kind, headings in _HEADINGS.items() for heading in headings.split(",")}
# FIRST_NAME_OF_STUDENT is a first name, but "Tutor's first name" is not.
_PADDING = re.compile(
    r"\b(?:of|the|your|students?|s|candidate|learner|legal|official|des|der|studierenden|de|del|du|l|étudiante?"
    r"|estudiante|alumno)\b"
)

# The kinds of column that can identify a student, best first.
ID_KINDS = (
    *("student_id", "sis_user_id", "org_defined_id", "id_number", "username", "sis_login_id", "id", "canvas_id"),
    *("email", "student", "other_id"),
)
NAME_KINDS = ("name", "first_name", "last_name", "rest_of_name")

_EMAIL = re.compile(r"[^@\s]{1,64}@[^@\s.]+(?:\.[^@\s.]+)+")
_MARKED_AS_TEXT = re.compile(r"""="(.*)"|'(\d+)""")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?[eE]\+\d+")


def column_kind(heading: str) -> str | None:
    if kind := _KINDS.get(heading_key(heading)):
        return kind
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading[:80]).casefold()))
    kind = _KINDS.get(heading_key(_PADDING.sub("", words)))
    return kind if kind in (*NAME_KINDS, "email") else None


def identity_columns(header: Row) -> dict[str, int]:
    """The first column of each kind."""
    columns: dict[str, int] = {}
    for column, heading in enumerate(header.cells):
        if kind := column_kind(heading):
            columns.setdefault(kind, column)
    from_canvas = columns.keys() & {"sis_user_id", "sis_login_id"} or {"student", "section"} <= columns.keys()
    # In Canvas's exports, "ID" is Canvas's own number and "Student" is a name.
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


def is_email(text: str) -> bool:
    return bool(_EMAIL.fullmatch(text.strip()))


def most(facts: Iterable[bool]) -> bool:
    """Whether more than half are true."""
    listed = list(facts)
    return 2 * sum(listed) > len(listed)


def is_rounded(text: str) -> bool:
    """Whether a spreadsheet has turned a long id into something like 1.23E+11."""
    return bool(_ROUNDED.fullmatch(text))

"""What collecting takes and gives, as plain data."""

from typing import Literal

import msgspec

from regquiz.store.entries import Response
from regquiz.store.ledger import Entry

Repeats = Literal["last", "first"]
NoticeKind = Literal[
    "unknown_id",
    "ambiguous_id",
    "matched_id",
    "name_mismatch",
    "wrong_paper",
    "other_exam",
    "unassigned",
    "repeated",
    "identical",
    "merged",
    "sitting",
    "late_answers",
    "corrected",
    "removed",
    "copy",
    "trial",
    "conflict",
    "cut_off",
    "damaged",
    "newer_version",
    "bad_row",
    "unknown_box",
    "ignored",
    "empty",
    "columns",
    "encoding",
    "formula",
]
CLEAR = "[clear]"  # In a table, this takes back what a cell said before. An empty cell changes nothing.


class Notice(msgspec.Struct, frozen=True):
    kind: NoticeKind
    student_id: str  # Empty if it concerns nobody in particular.
    source: str
    message: str  # Complete: it names the source and the student itself.
    serious: bool  # Somebody's mark may be wrong until a person has looked.


class Remarks(Entry, frozen=True, tag="remarks"):
    """The notices about what was given at these places, which replace any earlier ones. "" stands for everywhere."""

    places: tuple[str, ...]
    notices: tuple[Notice, ...]


class Written(msgspec.Struct, frozen=True):
    """What a marker wrote in one row."""

    read_as: str = ""
    marks: str = ""
    comment: str = ""
    marker: str = ""
    notes: dict[str, str] = {}


class ReviewRow(msgspec.Struct, frozen=True):
    place: str
    item: str
    written: Written


class MarksRow(msgspec.Struct, frozen=True):
    place: str
    table: str
    student_id: str
    part: str  # Its name or its number, as written.
    written: Written


class Collected(msgspec.Struct):
    """A response's `origin` is here the full name of its file or sheet."""

    responses: list[Response] = []
    marks: list[MarksRow] = []
    reviews: list[ReviewRow] = []
    notices: list[Notice] = []


def notice(kind: NoticeKind, source: str, what: str, student_id: str = "", *, serious: bool = True) -> Notice:
    return Notice(kind, student_id, source, f"{source}: {what}", serious)


def some_of(names: list[str], most: int = 8) -> str:
    """The start of a list that may be long."""
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def filled(response: Response) -> dict[str, str]:
    return {box: text.strip() for box, text in response.answers.items() if text.strip()}


def is_clear(text: str) -> bool:
    return text.strip().casefold() == CLEAR

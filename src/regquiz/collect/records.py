"""What collecting submissions takes and gives, as plain data."""

from typing import Literal

import msgspec

from regquiz.model.exam import Student

Repeats = Literal["last", "first"]
NoticeKind = Literal[
    "unknown_id",
    "ambiguous_id",
    "matched_id",
    "name_mismatch",
    "wrong_paper",
    "other_exam",
    "repeated",
    "identical",
    "merged",
    "ambiguous_date",
    "damaged",
    "newer_version",
    "bad_row",
    "unknown_box",
    "missing_box",
    "ignored",
    "empty",
]


class Expected(msgspec.Struct, frozen=True):
    student: Student
    code: str  # Shared by students who were dealt the same version.
    version: str = ""
    unnamed: bool = False  # Built with no roster: any id may come with this code or version.


class Submission(msgspec.Struct, frozen=True):
    student_id: str
    answers: dict[str, str]  # By box, as typed. A box left empty may be "" or missing.
    source: str
    time: str = ""  # ISO 8601 where it could be settled, otherwise as written.
    table: str = ""  # The table that it is a row of; empty for an answers file.


class Notice(msgspec.Struct, frozen=True):
    kind: NoticeKind
    student_id: str  # Empty if it concerns nobody in particular.
    source: str
    message: str  # Complete: it names the source and the student itself.
    serious: bool  # Somebody's mark may be wrong until a person has looked.


class Collected(msgspec.Struct, frozen=True):
    submissions: dict[str, Submission]  # What counts, by student id.
    notices: list[Notice]
    received: list[Submission] = []  # Everything accepted, in order, superseded or not.
    enrolled: list[Expected] = []  # Students who first appeared here, each with an unnamed version.


def notice(kind: NoticeKind, source: str, what: str, student_id: str = "", *, serious: bool = True) -> Notice:
    return Notice(kind, student_id, source, f"{source}: {what}", serious)


def some_of(names: list[str], most: int = 8) -> str:
    """The start of a list that may be long."""
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")

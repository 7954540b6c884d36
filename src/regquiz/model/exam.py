"""A built exam: its settings, and who has which paper."""

import math
from fractions import Fraction
from typing import Annotated, Literal

import msgspec

from regquiz.frozen import Frozen
from regquiz.model.numbering import Numbering
from regquiz.model.paper import Paper, part_id_of
from regquiz.parsing import DecimalMark


class Settings(Frozen, frozen=True, kw_only=True):
    """What an exam file says about the exam as a whole. `instructions` is Markdown; the rest is plain text."""

    title: Annotated[str, msgspec.Meta(min_length=1)]
    course: str = ""
    instructions: str = ""
    duration: Annotated[int, msgspec.Meta(gt=0)] | None = None  # minutes
    decimal: DecimalMark = "auto"
    repeats: Literal["last", "first"] = "last"
    paper_size: Literal["a4", "letter"] = "a4"
    answer_sheet: bool = False  # on paper, the boxes are gathered on a sheet of their own


class Student(Frozen, frozen=True):
    """`identifiers` keeps a roster's other identity columns, for matching submissions and writing gradebooks."""

    id: str
    name: str = ""
    identifiers: dict[str, str] = {}  # noqa: RUF012 - msgspec copies the default
    room: str = ""
    large_print: bool = False
    extra_time: int = 0  # per cent


class Seat(Frozen, frozen=True):
    """`paper` names the stored paper: the version's letter, or the student's id when each has their own."""

    student: Student
    paper: str
    code: str
    version: str = ""
    unnamed: bool = False  # a spare, or a version built with no roster: whoever sits it writes in their own id

    @property
    def is_spare(self) -> bool:
        return self.unnamed and not self.version


class Column(Frozen, frozen=True):
    """One question of the exam, whether every student has it or only some."""

    label: str
    marks: Fraction
    boxes: tuple[str, ...]


class Exam(Frozen, frozen=True):
    """`recipe` describes everything that shaped the papers, so that a later build can say what has changed."""

    settings: Settings
    recipe: dict[str, str]
    columns: tuple[Column, ...]
    seats: tuple[Seat, ...]
    checksums: dict[str, str]  # of each stored paper
    templates: tuple[str, ...] = ()  # the instructor's own template folders
    resit_of: tuple[str, ...] = ()  # the folders of earlier sittings, whose variants late students must not get either
    first_seats: int = 0  # how many seats the first build made, if a later one has added to them

    @property
    def boxes(self) -> list[str]:
        return [box for column in self.columns for box in column.boxes]

    @property
    def part_ids(self) -> list[str]:
        return list(dict.fromkeys(map(part_id_of, self.boxes)))


class Copy(Frozen, frozen=True):
    """Everything needed to print one student's paper."""

    settings: Settings
    seat: Seat
    paper: Paper

    @property
    def numbers(self) -> dict[str, str]:
        """As printed, by the name of each question, part and box."""
        return Numbering(self.paper).numbers

    @property
    def minutes(self) -> int | None:
        """This student's time, with any extra."""
        duration = self.settings.duration
        if duration is None:
            return None
        return math.ceil(Fraction(duration * (100 + self.seat.student.extra_time), 100))

"""What a ledger holds about students' answers and about the decisions that people made on them."""

from collections.abc import Iterable
from fractions import Fraction

from regquiz.model.exam import Student
from regquiz.store.ledger import Entry, Recorded
from regquiz.store.rivals import Rivals


class Response(Entry, frozen=True, tag="response"):
    """Answers by box, as typed. Each sets its box, and an empty text clears it.

    A box is known by its name or by its number on the paper. A row `in_table` sets only the cells that are filled
    and that its table did not say last time. A `whole` response is a submission, of which only one counts.
    `grading/replay.py` applies these rules.
    """

    answers: dict[str, str]
    source: str = ""  # for people: the file, and the row of a table
    origin: str = ""  # the same whenever the same file is given again
    code: str = ""  # the paper that it says it answers, if it says
    whole: bool = False
    time: str = ""  # when it says it was made: ISO 8601 where that could be settled, otherwise as written
    in_table: bool = False
    copy_of: str = ""  # the origin of an earlier table, most of whose rows its own table repeats
    named: tuple[str, ...] = ()  # the students to whom its file's name points
    vouched: bool = False  # a platform says that this student uploaded it
    cut_off: tuple[str, ...] = ()  # the boxes that a row which stops short may have lost
    from_program: bool = False  # a starter saved it, so it contends only for the boxes that it fills
    scanned: bool = False  # a machine read it, so it gives way to whatever a person has set
    awaited: tuple[str, ...] = ()  # the paper's other boxes, which wait for their pages unless something sets them
    unsure: dict[str, str] = {}  # noqa: RUF012 - why each of these boxes must wait for a person
    alternatives: dict[str, tuple[Rivals, ...]] = {}  # noqa: RUF012 - what else each scanned cell might say


class Trial(Entry, frozen=True, tag="trial"):
    """A row of the exam's own answers, graded to try things out."""

    answers: dict[str, str]


class Retraction(Entry, frozen=True, tag="retraction"):
    """These responses, or rows of marks, no longer count, because their file was corrected or removed."""

    responses: tuple[int, ...]


def retracted(entries: Iterable[Recorded[Entry]]) -> set[int]:
    """The ids of the entries that have been retracted."""
    return {each for record in entries if isinstance(record.entry, Retraction) for each in record.entry.responses}


class Pick(Entry, frozen=True, tag="pick"):
    """A person says that this response is the one that counts, or else that all is right as it stands.

    Either settles the doubts about all that had come in by then.
    """

    response: int = 0


class Assignment(Entry, frozen=True, tag="assignment"):
    """The student sat this paper. `details` are given for one who had no seat when the exam was built."""

    paper: str
    details: Student | None = None


class Award(Entry, frozen=True, kw_only=True):
    """Marks from a person: either a `credit`, from 0 to 1, or the share earned of each of a rubric's `points`."""

    credit: Fraction | None = None
    points: tuple[Fraction, ...] = ()
    comment: str = ""  # the student sees it
    marker: str = ""

    @property
    def gives_marks(self) -> bool:
        return self.credit is not None or bool(self.points)


class Decision(Award, frozen=True, tag="decision"):
    """How to read what one student typed in one box, or what it earns. With neither, the box waits for a person.

    `seen` is the id of the last decision on it that its author knew of. One that differs from a later is a clash.
    """

    box: str
    typed: str
    paper: str
    read_as: str = ""
    seen: int = 0
    notes: dict[str, str] = {}  # noqa: RUF012 - the columns that a marker added to the review sheet


class PartMarks(Award, frozen=True, tag="marks"):
    """One student's marks for a part, whatever was typed for it. With no marks or comment, it takes them back."""

    part: str
    paper: str
    origin: str = ""  # as for a response
    copy_of: str = ""

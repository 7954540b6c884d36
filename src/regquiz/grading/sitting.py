"""The submissions that count. They are kept under staff/, so a regrade needs none of the original files."""

from collections.abc import Sequence
from pathlib import Path

from regquiz.frozen.exam import Exam, Seat
from regquiz.frozen.keys import Frozen
from regquiz.intake.submissions import Expected, Notice, Submission, choose, collect
from regquiz.store.folder import ExamFolder
from regquiz.store.formats import Format


class Sitting(Frozen, frozen=True):
    received: tuple[Submission, ...] = ()
    notices: tuple[Notice, ...] = ()  # about the files; those about repeated submissions are worked out afresh
    enrolled: tuple[Seat, ...] = ()  # students who sat a version built with no roster


_SITTING = Format("regquiz-submissions", 1, Sitting, "Delete it, then grade the original files again.")


def _stored(folder: ExamFolder) -> list[Path]:
    return sorted((folder.staff / "submissions").glob("[0-9][0-9][0-9][0-9][0-9].json"))


def read_sitting(folder: ExamFolder) -> Sitting | None:
    stored = _stored(folder)
    return _SITTING.read(stored[-1]) if stored else None


def write_sitting(folder: ExamFolder, sitting: Sitting) -> None:
    """As a new file. Those it replaces are kept, so no answer that was ever graded is lost."""
    number = max((int(path.stem) for path in _stored(folder)), default=0) + 1
    _SITTING.write(folder.staff / "submissions" / f"{number:05}.json", sitting)


def take_in(exam: Exam, paths: Sequence[Path], earlier: Sitting | None, add: bool) -> Sitting:
    """The files given replace the earlier ones, unless `add` is set or they are all late scripts.

    Adding by default would let a trial run on staff/answers.csv give full marks to whoever is later absent.
    """
    earlier = earlier or Sitting()
    given = _collect(exam, paths, earlier.enrolled if add else ())
    handed_in = {each.student_id.casefold() for each in earlier.received}
    if not add and any(each.student_id.casefold() in handed_in for each in given.received):
        return given
    # A file that is given again has been corrected: a student's old entry in it does not compete with the new.
    again = {(each.table or each.source, each.student_id) for each in given.received}
    kept = [each for each in earlier.received if (each.table or each.source, each.student_id) not in again]
    reread = tuple(str(path) for path in paths)
    notices = [each for each in earlier.notices if not each.source.startswith(reread)]
    return Sitting((*kept, *given.received), (*notices, *given.notices), earlier.enrolled + given.enrolled)


def _collect(exam: Exam, paths: Sequence[Path], enrolled: Sequence[Seat]) -> Sitting:
    expected = [Expected(seat.student, seat.code, seat.version, seat.unnamed) for seat in (*exam.seats, *enrolled)]
    collected = collect(paths, expected, exam.boxes, exam.settings.repeats)
    on_repeats = {each.message for each in choose(collected.received, exam.settings.repeats).notices}
    return Sitting(
        tuple(collected.received),
        tuple(each for each in collected.notices if each.message not in on_repeats),
        tuple(Seat(each.student, each.version, each.code, each.version) for each in collected.enrolled),
    )

"""The submissions that count. They are kept under staff/, so a regrade needs none of the original files."""

import filecmp
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from regquiz.collect.repeats import filled
from regquiz.collect.submissions import Expected, Notice, Submission, choose, collect
from regquiz.frozen import Frozen
from regquiz.model.exam import Exam, Seat
from regquiz.store.folder import ExamFolder
from regquiz.store.formats import Format


class Sitting(Frozen, frozen=True):
    received: tuple[Submission, ...] = ()
    notices: tuple[Notice, ...] = ()  # about the files; those about repeated submissions are worked out afresh
    enrolled: tuple[Seat, ...] = ()  # students who sat a version built with no roster
    trials: tuple[str, ...] = ()  # tables that are the exam's own answers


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


def take_in(folder: ExamFolder, exam: Exam, paths: Sequence[Path], earlier: Sitting) -> Sitting:
    """The earlier submissions and those in `paths`. A corrected table replaces the one that it corrects."""
    paths = [path.resolve() for path in paths]
    given = _collect(exam, paths, ())
    gone = _outdated_tables(earlier, given, paths)
    same = {(each.student_id, each.source, each.time) for each in given.received}
    kept = [
        each
        for each in earlier.received
        if each.table not in gone and (each.student_id, each.source, each.time) not in same
    ]
    present = {each.student_id for each in kept}
    if enrolled := tuple(seat for seat in earlier.enrolled if seat.student.id in present):
        given = _collect(exam, paths, enrolled)  # so that nobody is enrolled twice, or under a second version

    key = folder.staff / "answers.csv"
    trials = [str(path) for path in paths if key.is_file() and path.is_file() and filecmp.cmp(path, key, shallow=False)]
    stale = [*gone, *map(str, paths)]
    return Sitting(
        (*kept, *given.received),
        (*(each for each in earlier.notices if not _within(each.source, stale)), *given.notices),
        enrolled + given.enrolled,
        (*(table for table in earlier.trials if table not in gone), *trials),
    )


def _outdated_tables(earlier: Sitting, given: Sitting, paths: Sequence[Path]) -> set[str]:
    """Those that were read again, or that most students have answered afresh in a table.

    A trial run on the key goes as soon as anyone in it hands in, or it would give full marks to whoever is absent.
    """
    answered: dict[str, set[str]] = defaultdict(set)
    for each in given.received:
        if each.table:
            answered[each.student_id].update(filled(each))
    handed_in = {each.student_id for each in given.received}
    tables: dict[str, list[Submission]] = defaultdict(list)
    for each in earlier.received:
        if each.table:
            tables[each.table].append(each)

    def is_outdated(table: str, rows: Sequence[Submission]) -> bool:
        if table in earlier.trials and (given.enrolled or any(row.student_id in handed_in for row in rows)):
            return True
        afresh = sum(not answered[row.student_id].isdisjoint(filled(row)) for row in rows)
        return 2 * afresh > len(rows) or _within(table, [str(path) for path in paths if path.is_file()])

    reread = {each.table for each in given.received}
    return {table for table, rows in tables.items() if table in reread or is_outdated(table, rows)}


def _within(source: str, places: Collection[str]) -> bool:
    """Whether the source is one of these files or folders, or a row, sheet or file in one."""
    return any(source.startswith(place) and re.match(r"$|[/\\,]", source[len(place) :]) for place in places)


def _collect(exam: Exam, paths: Sequence[Path], enrolled: Sequence[Seat]) -> Sitting:
    expected = [Expected(seat.student, seat.code, seat.version, seat.unnamed) for seat in (*exam.seats, *enrolled)]
    collected = collect(paths, expected, exam.boxes, exam.settings.repeats)
    on_repeats = {each.message for each in choose(collected.received, exam.settings.repeats).notices}
    return Sitting(
        tuple(collected.received),
        tuple(each for each in collected.notices if each.message not in on_repeats),
        tuple(Seat(each.student, each.version, each.code, each.version) for each in collected.enrolled),
    )

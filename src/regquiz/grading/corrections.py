"""What is new in the responses that have just been read, and which earlier ones they correct."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from operator import attrgetter
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from regquiz.collect.records import Notice, NoticeKind, filled, notice
from regquiz.grading.origins import copied_from, is_within
from regquiz.store.entries import Response, Retraction
from regquiz.store.ledger import Entry, Recorded

Earlier = Sequence[Recorded[Response]]
K = TypeVar("K")


class Corrections:
    """Gathers the `entries` to append. `earlier` are the responses from files that count at present."""

    def __init__(self, earlier: Earlier, notices: list[Notice]) -> None:
        self.entries: list[Entry] = []
        self._notices = notices
        self._retracted: set[int] = set()
        self._by_origin = _grouped(earlier, attrgetter("origin"))
        files = [each for each in earlier if not each.entry.in_table]
        self._files_of = _grouped(files, attrgetter("student"))
        self._files_saying = _grouped(files, _time_and_answers)
        self._last_rows = {
            origin: [each.entry for each in records if each.intake.number == records[-1].intake.number]
            for origin, records in self._by_origin.items()
            if records[-1].entry.in_table
        }

    def add_files(self, files: Sequence[Response], given: Sequence[str], unread: set[str]) -> None:
        """`given` are the full names of the files, folders and zips that were named. `unread` could not be marked."""
        present = unread | {each.source for each in files}
        is_same_batch = any(self._is_known(file) for file in files)
        for file in files:
            if self._is_known(file):
                self._retract_removed(file, present, given)
                continue
            for old in self._earlier_forms(file):
                # Twins are one saved file under two ids: one of them is wrong, or else a classmate has copied it.
                is_twin = bool(file.time) and file.answers == old.entry.answers and file.student != old.entry.student
                if _corrects(file, old.entry) or (is_twin and is_same_batch and _is_gone(old, file, present, given)):
                    what = f"it has been corrected, and counts for {file.student} as it is now in {file.source}."
                    self._retract([old], "corrected", what)
                elif is_twin and old.entry.source not in present:
                    self._report_twin(file, old)
            self.entries.append(file)

    def _earlier_forms(self, file: Response) -> Earlier:
        """The files that were saved at the same moment as this one, and that have its name or its answers."""
        namesakes = [each for each in self._by_origin.get(file.origin, []) if not each.entry.in_table]
        found = {each.id: each for each in (*namesakes, *self._files_saying.get(_time_and_answers(file), []))}
        return sorted(each for each in found.values() if each.entry.time == file.time)

    def _is_known(self, file: Response) -> bool:
        return any(_content(each.entry) == _content(file) for each in self._by_origin.get(file.origin, []))

    def _report_twin(self, new: Response, old: Recorded[Response]) -> None:
        what = (
            f"it gives {new.student} the answers that came in for {old.entry.student}. Both count. If that id is wrong,"
            f" run `regquiz undo DIR {old.intake.number} --student {old.entry.student}`."
        )
        self._notices.append(notice("corrected", new.source, what, new.student))

    def _retract_removed(self, kept: Response, present: set[str], given: Sequence[str]) -> None:
        """Only if another of the student's files stayed. A folder that was emptied for the next batch loses nothing."""
        for old in self._files_of[kept.student]:
            if _may_stand_for(kept, old.entry) and _is_gone(old, kept, present, given):
                what = f"it has been removed, so it no longer counts for {kept.student}. If it should, put it back."
                self._retract([old], "removed", what)

    def add_table(self, rows: Sequence[Response]) -> None:
        """All its rows are stored, so that undoing an earlier copy of it takes nothing from this one."""
        origin = rows[0].origin
        before = self._last_rows.get(origin, [])
        if list(map(_content, before)) == list(map(_content, rows)):
            return
        copy_of = ""
        if not before:
            others = {name: set(map(_row, theirs)) for name, theirs in self._last_rows.items()}
            if copy_of := copied_from(set(map(_row, rows)), others):
                what = f"it repeats most of {copy_of}, so only the cells that differ from that table are new."
                self._notices.append(notice("copy", origin, what, serious=False))
        earlier = _grouped(self._by_origin.get(copy_of or origin, []), attrgetter("student"))
        before = self._last_rows.get(copy_of or origin, [])
        self._retract_corrected_ids(rows, before, earlier)
        if not copy_of:
            self._retract_deleted_rows(rows, before, earlier)
        self.entries += [replace(row, copy_of=copy_of) for row in rows]

    def _retract_corrected_ids(
        self, rows: Sequence[Response], before: Sequence[Response], earlier: dict[str, list[Recorded[Response]]]
    ) -> None:
        """A row that has another id but is otherwise as it was, in a table that is otherwise much as it was."""
        now = set(map(_row, rows))
        changed = {_row_number(old): old for old in before if _row(old) not in now}
        is_same_table = len(before) > 1 and 2 * len(changed) <= len(before) + 1
        # The table may have been sorted too, so a newcomer's row is also sought among those of students who have left.
        students = {row.student for row in rows}
        newcomers = students - {old.student for old in before}
        left = {_time_and_cells(old): old for old in changed.values() if old.student not in students}
        for row in rows:
            moved = left.get(_time_and_cells(row)) if row.student in newcomers and is_same_table else None
            old = moved or changed.get(_row_number(row))
            if not old or old.student == row.student or _time_and_cells(old) != _time_and_cells(row):
                continue
            if is_same_table or row.time:
                theirs = [each for each in earlier[old.student] if _mostly_agrees(each.entry, row)]
                self._retract(
                    theirs, "corrected", f"its id is now {row.student}, so it no longer counts for {old.student}."
                )
            else:
                self._report_twin(row, earlier[old.student][-1])

    def _retract_deleted_rows(
        self, rows: Sequence[Response], before: Sequence[Response], earlier: dict[str, list[Recorded[Response]]]
    ) -> None:
        """One of a student's rival submissions has been taken out, and another has stayed."""
        times_now, times_before = _times(rows), _times(before)
        for student, times in times_now.items():
            was = times_before.get(student, [])
            if len(times) < len(was) and set(times) <= set(was):
                # Rows with no time cannot be told apart, so all are retracted. Those that stay are stored afresh.
                staying = set(times) - {""}
                gone = [each for each in earlier[student] if each.entry.whole and each.entry.time not in staying]
                self._retract(
                    gone, "removed", f"one of the rows of {student} has been taken out, and no longer counts."
                )

    def _retract(self, records: Earlier, kind: NoticeKind, what: str) -> None:
        if fresh := tuple(each.id for each in records if each.id not in self._retracted):
            last = records[-1].entry
            self._retracted.update(fresh)
            self.entries.append(Retraction(fresh, student=last.student))
            self._notices.append(notice(kind, last.source, what, last.student, serious=False))


def _is_gone(old: Recorded[Response], kept: Response, present: set[str], given: Sequence[str]) -> bool:
    """Whether it has been taken out of the place that `kept` comes from."""
    source = old.entry.source
    if source in present or Path(source).exists():
        return False
    return Path(source).parent == Path(kept.source).parent or is_within(source, given)


def _may_stand_for(kept: Response, old: Response) -> bool:
    """A program's result is no rival of an answers file, nor of the result of another question."""
    if kept.from_program != old.from_program:
        return False
    return not old.from_program or old.answers.keys() <= kept.answers.keys()


def _corrects(file: Response, old: Response) -> bool:
    """Whether `file` is `old` with its id or its answers edited. Both say that they were saved at the same moment.

    Two students' files may pass through one name, but would not have been saved at one moment.
    """
    same_answers = file.answers == old.answers
    if file.origin == old.origin:
        return same_answers or (bool(file.time) and file.student == old.student)
    return same_answers and file.student != old.student and old.named == (file.student,)


def _mostly_agrees(old: Response, new: Response) -> bool:
    cells = filled(old).items()
    return old.time == new.time and 2 * len(cells & filled(new).items()) > len(cells)


def _content(response: Response) -> object:
    return response.student, response.code, response.time, response.answers, response.cut_off


def _row(response: Response) -> Hashable:
    return response.student, _time_and_cells(response)


def _time_and_cells(row: Response) -> Hashable:
    return row.time, frozenset(filled(row).items())


def _time_and_answers(file: Response) -> Hashable:
    return file.time, frozenset(file.answers.items())


def _row_number(response: Response) -> str:
    """The ledger keeps it only as the last word of the source."""
    return response.source.rpartition(" ")[2]


def _times(rows: Iterable[Response]) -> dict[str, list[str]]:
    times = defaultdict(list)
    for row in rows:
        times[row.student].append(row.time)
    return times


def _grouped(records: Earlier, key: Callable[[Response], K]) -> dict[K, list[Recorded[Response]]]:
    groups = defaultdict(list)
    for record in records:
        groups[key(record.entry)].append(record)
    return groups

"""What is new in the responses that have just been read, and which earlier ones they correct."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from regquiz.collect.records import Notice, NoticeKind, filled, notice
from regquiz.grading.origins import copied_from, is_within
from regquiz.store.entries import Response, Retraction
from regquiz.store.ledger import Entry, Recorded

Earlier = Sequence[Recorded[Response]]


class Corrections:
    """Gathers the `entries` to append. `earlier` are the responses from files that count at present."""

    def __init__(self, earlier: Earlier, notices: list[Notice]) -> None:
        self.entries: list[Entry] = []
        self._notices = notices
        self._retracted: set[int] = set()
        self._by_origin: dict[str, list[Recorded[Response]]] = defaultdict(list)
        self._files_of: dict[str, list[Recorded[Response]]] = defaultdict(list)
        self._files_saved_at: dict[str, list[Recorded[Response]]] = defaultdict(list)
        for record in earlier:
            self._by_origin[record.entry.origin].append(record)
            if not record.entry.in_table:
                self._files_of[record.entry.student].append(record)
                self._files_saved_at[record.entry.time].append(record)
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
            for old in self._files_saved_at.get(file.time, []):
                is_twin = bool(file.time) and file.answers == old.entry.answers and file.student != old.entry.student
                # A classmate's copy of a file is its twin too, so the original must have been taken out for it.
                if _corrects(file, old.entry) or (is_twin and is_same_batch and _is_gone(old, file, present, given)):
                    what = f"it has been corrected, and counts for {file.student} as it is now in {file.source}."
                    self._retract([old], "corrected", what)
                elif is_twin and old.entry.source not in present:
                    self._report_twin(file, old)
            self.entries.append(file)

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
        earlier = _by_student(self._by_origin.get(copy_of or origin, []))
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
        was = {_row_number(old): old for old in before if _row(old) not in now}
        is_same_table = len(before) > 1 and 2 * len(was) <= len(before) + 1
        # The table may have been sorted too.
        students, newcomers = {row.student for row in rows}, {row.student for row in rows} - {*_times(before)}
        left = {_row(replace(old, student="")): old for old in was.values() if old.student not in students}
        for row in rows:
            moved = left.get(_row(replace(row, student=""))) if row.student in newcomers and is_same_table else None
            old = moved or was.get(_row_number(row))
            if not old or old.student == row.student or (old.time, filled(old)) != (row.time, filled(row)):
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
                gone = [
                    each for each in earlier[student] if each.entry.whole and each.entry.time not in filter(None, times)
                ]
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
    was_beside = is_within(source, given) or Path(source).parent == Path(kept.source).parent
    return was_beside and source not in present and not Path(source).exists()


def _may_stand_for(kept: Response, old: Response) -> bool:
    """A program's result is no rival of an answers file, nor of the result of another question."""
    if kept.from_program != old.from_program:
        return False
    return not old.from_program or old.answers.keys() <= kept.answers.keys()


def _corrects(file: Response, old: Response) -> bool:
    """Both were saved at the same moment. Two students' files may pass through one name, but not at one moment."""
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
    return response.student, response.time, frozenset(filled(response).items())


def _row_number(response: Response) -> str:
    return response.source.rpartition(" ")[2]


def _times(rows: Iterable[Response]) -> dict[str, list[str]]:
    times = defaultdict(list)
    for row in rows:
        times[row.student].append(row.time)
    return times


def _by_student(records: Earlier) -> dict[str, list[Recorded[Response]]]:
    found = defaultdict(list)
    for record in records:
        found[record.entry.student].append(record)
    return found

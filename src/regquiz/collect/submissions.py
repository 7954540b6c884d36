"""Collecting a class's submissions from files, folders, zips and tables."""

from collections.abc import Sequence
from pathlib import Path

from regquiz.collect import answers_file
from regquiz.collect.columns import BoxNames
from regquiz.collect.containers import Found, Walk, unreadable_notice
from regquiz.collect.matching import ClassList
from regquiz.collect.records import Collected, Expected, Notice, Repeats, Submission, notice, some_of
from regquiz.collect.repeats import choose
from regquiz.collect.response_tables import NoAnswersError, read_response_table
from regquiz.errors import RegquizError

__all__ = ["Collected", "Expected", "Notice", "Repeats", "Submission", "choose", "collect"]

_TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}


def collect(
    paths: Sequence[Path], expected: Sequence[Expected], boxes: Sequence[str], repeats: Repeats = "last"
) -> Collected:
    """The submission that counts for each student who made one, and a notice for everything irregular.

    One bad file among many gives a serious notice. It raises for a missing path, for a table named in `paths`
    that cannot be used, and for an only path that cannot be opened.
    """
    for path in paths:
        if not path.is_file() and not path.is_dir():
            raise RegquizError(f"There is no file or folder {path}. Check the name.")
    collector = _Collector(expected, boxes, repeats)
    for path in paths:
        try:
            collector.read_path(path)
        except RegquizError as error:
            if len(paths) == 1 or path.suffix.lower() in _TABLE_SUFFIXES:
                raise
            collector.notices.append(unreadable_notice(str(path), error))
    chosen = choose(collector.received, repeats)
    collector.report_gaps(boxes)
    return Collected(
        chosen.submissions, collector.notices + chosen.notices, chosen.received, collector.students.enrolled
    )


class _Collector:
    def __init__(self, expected: Sequence[Expected], boxes: Sequence[str], repeats: Repeats) -> None:
        self.received: list[Submission] = []
        self.notices: list[Notice] = []
        self.students = ClassList(expected)
        self._boxes = frozenset(boxes)
        self._names = BoxNames(boxes)
        self._repeats = repeats
        self._ignored: list[tuple[str, set[str]]] = []

    def read_path(self, path: Path) -> None:
        found: list[Submission] = []
        zipped_tables: set[str] = set()
        zipped_answers = False
        for file in Walk(path, self.notices):
            named = file.source == str(path)
            try:
                submissions = self._read_file(file, named=named)
            except RegquizError as error:
                if named and file.suffix != ".json":
                    raise
                self.notices.append(unreadable_notice(file.source, error))
                continue
            found += submissions
            if file.zip_depth:
                zipped_tables.update(each.table for each in submissions if each.table)
                zipped_answers |= any(not each.table for each in submissions)
        if zipped_answers:
            # A table in a bulk download came from a student, and could answer for the whole class.
            what = "a table among students' uploads is not marked. If it should be, unpack it and name it by itself."
            self.notices.extend(notice("ignored", table, what) for table in sorted(zipped_tables))
            found = [each for each in found if each.table not in zipped_tables]
        if not found and (path.is_dir() or path.suffix.lower() in {".zip", *_TABLE_SUFFIXES}):
            self.notices.append(notice("empty", str(path), "it holds no submission that can be marked."))
        self.received += found

    def report_gaps(self, boxes: Sequence[str]) -> None:
        present = {each.student_id for each in self.received}
        for source, uploaders in self._ignored:
            what = "neither an answers file nor a table of responses."
            if len(uploaders) == 1 and not uploaders & present:
                (student_id,) = uploaders
                what += f" {student_id} has no other submission: ask for the answers file."
                self.notices.append(notice("ignored", source, what, student_id))
            else:
                self.notices.append(notice("ignored", source, what, serious=False))
        if tables := sorted({each.table for each in self.received if each.table}):
            covered = {box for each in self.received for box in each.answers}
            if missing := [box for box in boxes if box not in covered]:
                what = f"there is no column or row for {some_of(missing)}."
                self.notices.append(notice("missing_box", some_of(tables), what, serious=False))

    def _read_file(self, file: Found, *, named: bool) -> list[Submission]:
        if file.suffix == ".json" or answers_file.looks_like_json(file.head()):
            return self._read_answers(file)
        if named or file.suffix in {".txt", *_TABLE_SUFFIXES}:
            try:
                return read_response_table(
                    file.read(), file.source, self.students, self._names, self._repeats, self.notices
                )
            except RegquizError as error:
                # Data files and a platform's text receipts travel with submissions, and are no fault.
                if named or not (file.suffix == ".txt" or isinstance(error, NoAnswersError)):
                    raise
        self._ignored.append((file.source, self.students.named_in(file.inner_name)))
        return []

    def _read_answers(self, file: Found) -> list[Submission]:
        data = file.read(answers_file.MAX_BYTES)
        submission = answers_file.read_answers_file(data, file.source, self.students, self._boxes, self.notices)
        if submission is None:
            return []
        student_id, named = submission.student_id, self.students.named_in(file.inner_name)
        if named and student_id not in named:
            what = f"the file's name points to {some_of(sorted(named))}, but it holds the answers of {student_id}."
            what += f" It is treated as {student_id}'s: check who handed it in."
            self.notices.append(notice("name_mismatch", file.source, what, student_id))
        return [submission]

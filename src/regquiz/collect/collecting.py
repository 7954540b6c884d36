"""Reading whatever is given to `grade`: answers files, folders, zips and tables."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from regquiz.collect import answers_file
from regquiz.collect.columns import BoxNames, has_answers, read_columns
from regquiz.collect.containers import Found, Walk, unreadable_notice
from regquiz.collect.markers_tables import (
    is_marks_header,
    is_review_header,
    read_marks_rows,
    read_review_rows,
    report_repeated_marks,
    require_whole,
    whose_marks,
)
from regquiz.collect.matching import ClassList
from regquiz.collect.naming import RESPONSE_ROLES, NamedColumns
from regquiz.collect.records import Collected, Notice, Repeats, notice, some_of
from regquiz.collect.response_tables import (
    NoAnswersError,
    read_responses,
    report_repeated_sheets,
    why_unusable,
    with_rivals_whole,
)
from regquiz.errors import RegquizError
from regquiz.files.reading import standard_name
from regquiz.files.tables import HEADER_WITHIN_ROWS, Row, ends_abruptly, parse_sheets, unsaved_formulas
from regquiz.files.workbooks import RECALCULATE
from regquiz.model.exam import Seat

_TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}


def collect(
    paths: Sequence[Path],
    seats: Sequence[Seat],
    boxes: Sequence[str],
    repeats: Repeats = "last",
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> Collected:
    """Everything that the files say, in order, and a notice for everything irregular.

    One bad file among many gives a serious notice. It raises for a missing path, for a table named in `paths`
    that cannot be used, and for an only path that cannot be opened. `columns` gives headings by role or by box,
    as in {"id": "Matrikel"}. `encoding` is for tables that are not Unicode.
    """
    for path in paths:
        if not path.is_file() and not path.is_dir():
            raise RegquizError(f"There is no file or folder {path}. Check the name.")
    names = BoxNames(boxes)
    by_box = {role: role for role in columns or () if names.find(role)}
    named = NamedColumns(columns or {}, RESPONSE_ROLES | by_box)
    collector = _Collector(seats, names, repeats, named, encoding and standard_name(encoding))
    for path in paths:
        try:
            collector.read_path(path)
        except RegquizError as error:
            if len(paths) == 1 or path.suffix.lower() in _TABLE_SUFFIXES:
                raise
            collector.notices.append(unreadable_notice(str(path), error))
    named.require_all_met(some_of(list(map(str, paths)), 3))
    collector.report_ignored()
    return collector.collected


class _Collector:
    def __init__(
        self, seats: Sequence[Seat], names: BoxNames, repeats: Repeats, named: NamedColumns, encoding: str | None
    ) -> None:
        self.collected = Collected()
        self.notices = self.collected.notices
        self._students = ClassList(seats)
        self._names = names
        self._repeats, self._named, self._encoding = repeats, named, encoding
        self._ignored: list[tuple[str, set[str]]] = []

    def read_path(self, path: Path) -> None:
        files: list[tuple[Found, Collected]] = []
        for file in Walk(path, self.notices):
            is_given = file.source == str(path)  # The user named this very file, not a folder or a zip around it.
            try:
                files.append((file, self._read_file(file, is_given=is_given)))
            except RegquizError as error:
                if is_given and file.suffix != ".json":
                    raise
                self.notices.append(unreadable_notice(file.source, error))
        self._keep_trusted(files)
        is_empty = not any(found.responses or found.marks or found.reviews for _, found in files)
        if is_empty and (path.is_dir() or path.suffix.lower() in {".zip", *_TABLE_SUFFIXES}):
            self.notices.append(notice("empty", str(path), "it holds no submission that can be marked."))

    def _keep_trusted(self, files: list[tuple[Found, Collected]]) -> None:
        """A table in a bulk download may come from a student, and could answer or give marks for the whole class."""
        uploads = [file for file, found in files if any(not each.in_table for each in found.responses)]
        zipped_uploads = any(file.zip_depth for file in uploads)
        for file, found in files:
            answers_for_others = zipped_uploads and file.zip_depth and any(each.in_table for each in found.responses)
            if answers_for_others or (uploads and (found.marks or found.reviews)):
                what = (
                    "a table among students' uploads is not marked. If it should be, unpack it and name it by itself."
                )
                self.notices.append(notice("ignored", file.source, what))
            else:
                self.collected.responses += found.responses
                self.collected.marks += found.marks
                self.collected.reviews += found.reviews

    def report_ignored(self) -> None:
        present = {each.student for each in self.collected.responses}
        for source, uploaders in self._ignored:
            what = "neither an answers file nor a table of responses."
            if len(uploaders) == 1 and not uploaders & present:
                (student_id,) = uploaders
                what += f" {student_id} has no other submission: ask for the answers file."
                self.notices.append(notice("ignored", source, what, student_id))
            else:
                self.notices.append(notice("ignored", source, what, serious=False))

    def _read_file(self, file: Found, *, is_given: bool) -> Collected:
        if file.suffix == ".json" or answers_file.looks_like_json(file.head()):
            return self._read_answers(file)
        if is_given or file.suffix in {".txt", *_TABLE_SUFFIXES}:
            try:
                return self._read_tables(file.read(), file.source)
            except RegquizError as error:
                # Data files and a platform's text receipts travel with submissions, and are no fault.
                if is_given or not (file.suffix == ".txt" or isinstance(error, NoAnswersError)):
                    raise
        self._ignored.append((file.source, self._students.named_in(file.inner_name)))
        return Collected()

    def _read_tables(self, data: bytes, name: str) -> Collected:
        assumed: list[str] = []
        sheets = parse_sheets(data, name, self._encoding, assumed) or {name: []}
        found, unusable = Collected(), {}
        for source, rows in sheets.items():
            rows = self._named.apply(rows)
            if not self._read_sheet(source, rows, ends_abruptly(data), found):
                unusable[source] = why_unusable(source, rows, self._names)
        if len(unusable) == len(sheets):
            raise next(iter(unusable.values()))
        for source, error in unusable.items():
            self.notices.append(Notice("ignored", "", source, str(error), not isinstance(error, NoAnswersError)))
        self.notices += [Notice("encoding", "", name, message, serious=False) for message in assumed]
        report_repeated_marks(found.marks, self.notices)
        report_repeated_sheets(found.responses, self.notices)
        found.responses = with_rivals_whole(found.responses)
        return found

    def _read_sheet(self, source: str, rows: list[Row], is_abrupt: bool, found: Collected) -> bool:
        """Adds the sheet's rows to `found`. False if none of its first rows heads a table that can be read."""
        students, names, notices = self._students, self._names, self.notices
        for at, header in enumerate(rows[:HEADER_WITHIN_ROWS]):
            body = rows[at + 1 :]
            if is_review_header(header):
                require_whole(source, header, body, is_abrupt)
                found.reviews += read_review_rows(source, header, body)
                return True
            if (
                has_answers(header, body, names)
                and (layout := read_columns(source, header, body, names, students)).whose
            ):
                if layout.chosen:
                    what = f"took {'; '.join(layout.chosen)}. To choose other columns, use --column."
                    notices.append(notice("columns", source, what, serious=False))
                if unsaved := [str(row.number) for row in unsaved_formulas(body)]:
                    what = (
                        f"formulas have no stored value (rows: {some_of(unsaved)}). {RECALCULATE} Until then, those"
                        " that are answers wait for review."
                    )
                    notices.append(notice("formula", source, what))
                found.responses += read_responses(
                    source, header, body, layout, is_abrupt, students, names, self._repeats, notices
                )
                return True
            if is_marks_header(header) and (whose := whose_marks(source, header, body, students)):
                require_whole(source, header, body, is_abrupt)
                found.marks += read_marks_rows(source, header, body, whose, students, notices)
                return True
        return False

    def _read_answers(self, file: Found) -> Collected:
        data = file.read(answers_file.MAX_BYTES)
        response = answers_file.read_answers_file(data, file.source, self._students, self.notices)
        if response is None:
            return Collected()
        student_id, named = response.student, sorted(self._students.named_in(file.inner_name))
        if named and student_id not in named:
            what = (
                f"the file's name points to {some_of(named)}, but it holds the answers of {student_id}. It is treated"
                f" as {student_id}'s. If that is wrong, correct the id inside it and grade it again."
            )
            self.notices.append(notice("name_mismatch", file.source, what, student_id))
        vouched = self._students.uploaders(file.inner_name) == {student_id}
        return Collected([replace(response, named=tuple(named), vouched=vouched)])

"""Tables of responses: a row for each student (wide) or for each answer (long)."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from msgspec.structs import replace

from regquiz.collect.columns import BoxNames, Layout, read_layout
from regquiz.collect.identity import ID_KINDS, clean_id
from regquiz.collect.matching import ClassList
from regquiz.collect.records import Notice, Repeats, Submission, notice
from regquiz.collect.repeats import filled, rank, settle
from regquiz.collect.times import settle_times
from regquiz.errors import RegquizError
from regquiz.files.tables import Row, describe_row, find_header, is_summary, overlong_rows, parse_sheets


class NoAnswersError(RegquizError):
    """A table with no column for any answer box, which may simply be some other table."""


def read_response_table(
    data: bytes, name: str, students: ClassList, names: BoxNames, repeats: Repeats, notices: list[Notice]
) -> list[Submission]:
    """The submissions on every sheet that has ids and answers."""

    def is_header(row: Row) -> bool:
        layout = read_layout(row, names)
        return bool(layout.identity) and layout.has_answers

    sheets = parse_sheets(data, name)
    tables = {source: find_header(rows, is_header) for source, rows in sheets.items()}
    if not any(tables.values()):
        raise _why_unusable(name, next(iter(sheets.values()), []), names)
    submissions: list[Submission] = []
    for source, found in tables.items():
        if found is None:
            error = _why_unusable(source, sheets[source], names)
            notices.append(Notice("ignored", "", source, str(error), serious=not isinstance(error, NoAnswersError)))
            continue
        header, body = found
        table = _Table(source, header, read_layout(header, names), students, names, notices)
        rows = table.sound_rows(body)
        own = list(table.long(rows, repeats) if table.layout.is_long else table.wide(rows))
        table.check_zeros(rows, own)
        submissions += own
    return submissions


def _why_unusable(name: str, rows: list[Row], names: BoxNames) -> RegquizError:
    if not rows:
        return NoAnswersError(f"{name} is empty. Fill in a copy of staff/responses.csv.")
    if found := find_header(rows, lambda row: read_layout(row, names).has_answers):
        return RegquizError(f"{name} has no column of ids among {describe_row(found[0])}. Head that column student_id.")
    header, _ = find_header(rows, lambda row: bool(read_layout(row, names).identity)) or (rows[0], [])
    return NoAnswersError(
        f"{name} has no column for any answer box of this exam: its headings are {describe_row(header)}. "
        "Use the headings of staff/responses.csv, or begin each question's title with its box's name in [brackets]."
    )


@dataclass(frozen=True)
class _Table:
    name: str
    header: Row
    layout: Layout
    students: ClassList
    names: BoxNames
    notices: list[Notice]

    def sound_rows(self, body: list[Row]) -> list[Row]:
        body = [row for row in body if row.cells != self.header.cells]
        if body and is_summary(body[-1]) and not any(self._claims(body[-1]).values()):
            self.notices.append(notice("ignored", self._source(body.pop()), "a total or an average.", serious=False))
        overlong = overlong_rows(self.header, body)
        for row in body:
            if row.number in overlong:
                self._refuse(
                    row,
                    f"it has more cells than there are headings ({describe_row(row)}). Not marked: put quotation "
                    "marks round answers that hold a comma, and give every column a heading.",
                )
        return [row for row in body if row.number not in overlong]

    def wide(self, rows: list[Row]) -> Iterator[Submission]:
        strays: dict[str, list[Row]] = defaultdict(list)
        for row, time in zip(rows, self._times(rows), strict=True):
            for column in self.layout.unrecognised:
                if row.cell(column):
                    strays[f"column {column + 1}, headed {self.header.cell(column)[:80]!r},"].append(row)
            answers = self._answers(row, strays)
            if answers and any(map(str.strip, answers.values())):
                if student_id := self._student(row):
                    yield Submission(student_id, answers, self._source(row), time, self.name)
            elif answers and any(self._claims(row).values()):
                remarks: list[Notice] = []
                if not self.students.identify(self._claims(row), self._source(row), remarks):
                    self.notices.extend(replace(remark, serious=False) for remark in remarks)  # No answer is lost.
        self._report_strays(strays)

    def long(self, rows: list[Row], repeats: Repeats) -> Iterator[Submission]:
        find_box = cache(self.names.find)
        strays: dict[str, list[Row]] = defaultdict(list)
        identified: dict[tuple[str, ...], str | None] = {}
        attempts: dict[tuple[str, str], dict[str, list[Submission]]] = defaultdict(lambda: defaultdict(list))
        for row, time in zip(rows, self._times(rows), strict=True):
            labels = [row.cell(column) for column in self.layout.box_names]
            box = next(filter(None, map(find_box, [*labels, ".".join(labels[::-1])])), None)
            text = self._typed(row, self.layout.answer)
            if box is None:
                if text.strip():
                    strays[repr(labels[0][:80])].append(row)
                continue
            who = (*self._claims(row).values(), row.cell(self.layout.code))
            if who not in identified or not any(who):  # One notice for a student, not one for each of their answers.
                identified[who] = self._student(row)
            if student_id := identified[who]:
                entry = Submission(student_id, {box: text}, self._source(row), time, self.name)
                attempts[student_id, row.cell(self.layout.attempt)][box].append(entry)
        self._report_strays(strays)
        for by_box in attempts.values():
            counted = []
            for entries in by_box.values():
                counted.append(settle(entries, repeats, self.notices))
            answers = {box: text for entry in counted for box, text in entry.answers.items()}
            whole = replace(counted[0], answers=answers, time=rank(counted, "last")[0].time)
            if filled(whole):
                yield whole

    def check_zeros(self, rows: list[Row], submissions: list[Submission]) -> None:
        """With both 7 and 007 on the roster, a 7 is in doubt unless the table shows that it kept its zeros."""
        if any(clean_id(text).startswith("0") for row in rows for text in self._claims(row).values()):
            return
        for each in submissions:
            if list(self.layout.identity) != ["email"] and (others := self.students.with_more_zeros(each.student_id)):
                what = f"marked as {each.student_id}, but it may be {' or '.join(others)} without the zeros. Check it."
                self.notices.append(notice("ambiguous_id", each.source, what, each.student_id))

    def _answers(self, row: Row, strays: dict[str, list[Row]]) -> dict[str, str] | None:
        boxes = dict(self.layout.boxes)
        for column, question in self.layout.numbered.items():
            if box := self.names.find(row.cell(question)):
                boxes[column] = box
            elif self._typed(row, column).strip():
                strays[f"the question under {self.header.cell(question)!r}"].append(row)
        answers: dict[str, str] = {}
        for column, box in boxes.items():
            text = self._typed(row, column)
            if not answers.get(box, "").strip():
                answers[box] = text
            elif text.strip() not in ("", answers[box].strip()):
                self._refuse(row, f"two columns for {box} hold different answers. Not marked: rename or delete one.")
                return None
        return answers

    def _typed(self, row: Row, column: int | None) -> str:
        text = row.cells[column] if column is not None and column < len(row.cells) else ""
        return "" if text == "-" and self.layout.dash_is_blank else text

    def _student(self, row: Row) -> str | None:
        claims, code = self._claims(row), row.cell(self.layout.code)
        self.students.enrol(next(filter(None, map(claims.get, ID_KINDS)), ""), code)
        student_id = self.students.identify(claims, self._source(row), self.notices)
        if student_id and code and not self.students.sat_paper(student_id, code, self._source(row), self.notices):
            return None
        return student_id

    def _claims(self, row: Row) -> dict[str, str]:
        return {kind: row.cell(column) for kind, column in self.layout.identity.items()}

    def _times(self, rows: list[Row]) -> list[str]:
        if self.layout.time is None:
            return [""] * len(rows)
        return settle_times([row.cell(self.layout.time) for row in rows])

    def _source(self, row: Row) -> str:
        return f"{self.name}, row {row.number}"

    def _refuse(self, row: Row, why: str) -> None:
        student_id = self.students.identify(self._claims(row), self._source(row), []) or ""
        what = f"{student_id}: {why}" if student_id else why
        self.notices.append(notice("bad_row", self._source(row), what, student_id))

    def _report_strays(self, strays: dict[str, list[Row]]) -> None:
        for label, rows in strays.items():
            what = (
                f"{label} names no answer box of this exam, so what it holds is not marked (rows filled: {len(rows)}, "
                f"from row {rows[0].number}). If these are answers, use the box's name from staff/responses.csv."
            )
            self.notices.append(notice("unknown_box", self.name, what))

"""Tables of responses: a row for each student (wide) or for each answer (long)."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from regquiz.collect.columns import BoxNames, Columns, has_answers
from regquiz.collect.identity import ID_KINDS, clean_id, identity_columns
from regquiz.collect.matching import ClassList
from regquiz.collect.records import Notice, Repeats, filled, notice, some_of
from regquiz.collect.times import in_order, settle_times
from regquiz.errors import RegquizError
from regquiz.files.tables import (
    HEADER_WITHIN_ROWS,
    Row,
    cut_off_row,
    describe_row,
    find_header,
    is_summary,
    overlong_rows,
)
from regquiz.store.entries import Response

# A platform fills in these, and e-mail addresses, from the account in use. Any other id may have been typed.
_FROM_AN_ACCOUNT = ("username", "sis_user_id", "sis_login_id", "canvas_id", "org_defined_id")


class NoAnswersError(RegquizError):
    """A table with no column for any answer box, which may simply be some other table."""


def read_responses(
    name: str,
    header: Row,
    body: list[Row],
    columns: Columns,
    is_abrupt: bool,
    students: ClassList,
    names: BoxNames,
    repeats: Repeats,
    notices: list[Notice],
) -> list[Response]:
    """`is_abrupt` says that the file has no line break at its end."""
    short = cut_off_row(header, body, is_abrupt)
    table = _Table(name, header, columns, short, students, names, notices)
    rows = table.sound_rows(body)
    responses = list(table.long(rows, repeats) if columns.is_long else table.wide(rows))
    table.check_zeros(rows, responses)
    if short:
        what = (
            "the table stops in the middle of this row, so it may have been cut off, and any rows below lost. Grade a"
            " whole copy. If it is whole, end the row with a comma for each empty cell."
        )
        notices.append(notice("cut_off", f"{name}, row {short.number}", what))
    return responses


def with_rivals_whole(responses: list[Response]) -> list[Response]:
    """Rows that answer one box for one student in two ways cannot both be corrections: they are rival submissions."""
    said: dict[tuple[str, str], str] = {}
    rivals = {
        each.student
        for each in _of_students_with_several(responses)
        for box, text in filled(each).items()
        if said.setdefault((each.student, box), text) != text
    }
    return [replace(each, whole=True) if each.student in rivals else each for each in responses]


def report_repeated_sheets(responses: list[Response], notices: list[Notice]) -> None:
    """A second sheet is often an old copy of the first. Rows that differ are rivals, and are reported as such."""
    first: dict[tuple[str, str], str] = {}
    repeated: dict[tuple[str, str], set[str]] = defaultdict(set)
    for each in _of_students_with_several(responses):
        for box in filled(each):
            if (origin := first.setdefault((each.student, box), each.origin)) != each.origin:
                repeated[each.origin, origin].add(each.student)
    for (source, origin), students in repeated.items():
        what = f"it repeats the rows of {some_of(sorted(students))} from {origin}. If it is an old copy, delete it."
        notices.append(notice("repeated", source, what))


def _of_students_with_several(responses: list[Response]) -> list[Response]:
    counts = Counter(each.student for each in responses)
    return [each for each in responses if counts[each.student] > 1]


def why_unusable(name: str, rows: list[Row], names: BoxNames) -> RegquizError:
    if not rows:
        return NoAnswersError(f"{name} is empty: it has no headings and no rows. Save or download it again.")

    def heads_answers(row: Row) -> bool:
        return has_answers(row, [below for below in rows[: 2 * HEADER_WITHIN_ROWS] if below.number > row.number], names)

    if found := find_header(rows, heads_answers):
        if not found[1]:
            return RegquizError(f"{name} has headings, but no rows under them. Save or download it again.")
        return RegquizError(
            f"{name} has no column of ids that match the roster among {describe_row(found[0])}. Name it with"
            " --column id=HEADING, or head it student_id."
        )
    header, _ = find_header(rows, lambda row: bool(identity_columns(row).keys() & ID_KINDS)) or (rows[0], [])
    return NoAnswersError(
        f"{name} has no column for any answer box of this exam: its headings are {describe_row(header)}. "
        "Use the headings of staff/responses.csv, or begin each question's title with its box's name in [brackets]."
        " If it has a row for each answer, name its columns with --column box=HEADING and --column answer=HEADING."
    )


class _LongRow(NamedTuple):
    """One row of a long table. Only a row that was cut off can lack a box."""

    row: Row
    box: str | None
    text: str
    time: str


@dataclass(frozen=True)
class _Table:
    """One table of responses. Its `strays` are the rows that hold text under no box's name, by a label for messages."""

    name: str
    header: Row
    columns: Columns
    short: Row | None  # The last row, if it may have been cut off.
    students: ClassList
    names: BoxNames
    notices: list[Notice]

    def sound_rows(self, body: list[Row]) -> list[Row]:
        body = [row for row in body if row.cells != self.header.cells]
        if body and is_summary(body[-1]) and self._is_nobodys(body[-1]):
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

    def _is_nobodys(self, row: Row) -> bool:
        """Sum and Mean are names as well as labels, but then there is an id beside them."""
        ids = [text for text in map(row.cell, self.columns.whose.ids.values()) if text]
        return all(is_summary(Row(0, [text])) and not self.students.fitting("id", text) for text in ids)

    def wide(self, rows: list[Row]) -> Iterator[Response]:
        strays: dict[str, list[Row]] = defaultdict(list)
        for row, time in zip(rows, self._times(rows), strict=True):
            for column in self.columns.unrecognised:
                if row.cell(column):
                    strays[f"column {column + 1}, headed {self.header.cell(column)[:80]!r},"].append(row)
            answers = self._answers(row, strays)
            if answers and any(map(str.strip, answers.values())):
                if placed := self._place(row):
                    response = self._response(row, *placed, answers, time)
                    yield (
                        replace(response, cut_off=self._boxes_cut_off(row, answers)) if row is self.short else response
                    )
            elif answers and any(map(row.cell, self.columns.whose.ids.values())):
                remarks: list[Notice] = []
                if not self.students.identify(self._claims(row), self._source(row), remarks):
                    self.notices.extend(replace(remark, serious=False) for remark in remarks)  # No answer is lost.
        self._report_strays(strays)

    def _boxes_cut_off(self, row: Row, answers: dict[str, str]) -> tuple[str, ...]:
        """The box of the row's last cell and those after it, or every box where the headings do not name them."""
        return tuple(box for at, box in self.columns.boxes.items() if at >= len(row.cells) - 1) or tuple(answers)

    def long(self, rows: list[Row], repeats: Repeats) -> Iterator[Response]:
        columns, find_box = self.columns, cache(self._box_named)
        identity = [*columns.whose.ids.values(), *columns.whose.names, columns.code]
        strays: dict[str, list[Row]] = defaultdict(list)
        places: dict[tuple[str, ...], tuple[str, str] | None] = {}
        attempts: dict[tuple[str, str, str], list[_LongRow]] = defaultdict(list)
        for row, time in zip(rows, self._times(rows), strict=True):
            box, text = find_box(*map(row.cell, columns.box_names)), self._typed(row, columns.answer)
            if box is None and row is not self.short:
                if text.strip():
                    strays[repr(row.cell(columns.box_names[0])[:80])].append(row)
                continue
            who = tuple(map(row.cell, identity))
            if who not in places or not any(who):  # One notice for a student, not one for each of their answers.
                places[who] = self._place(row)
            if placed := places[who]:
                attempts[*placed, row.cell(columns.attempt)].append(_LongRow(row, box, text, time))
        self._report_strays(strays)
        for (student_id, code, attempt), own_rows in attempts.items():
            if filled(gathered := self._gather(student_id, code, own_rows, repeats)):
                yield gathered if attempt else replace(gathered, whole=False, time="")

    def _box_named(self, *labels: str) -> str | None:
        """The box that one of a row's labels names, or that they name together, as a question and its part do."""
        return next(filter(None, map(self.names.find, [*labels, ".".join(reversed(labels))])), None)

    def _gather(self, student_id: str, code: str, own_rows: list[_LongRow], repeats: Repeats) -> Response:
        """One student's rows of a long table, as one response. Each box is decided by itself."""
        ordered = [own_rows[at] for at in in_order([each.time for each in own_rows])]
        counted: dict[str, _LongRow] = {}
        for each in reversed(ordered) if repeats == "last" else ordered:
            if each.box and (winner := counted.setdefault(each.box, each)).text.strip() != each.text.strip():
                what = (
                    f"{student_id} has another answer to {each.box}, which counts instead: {self._source(winner.row)}."
                )
                self.notices.append(notice("repeated", self._source(each.row), what, student_id, serious=not each.time))
        first, last = own_rows[0], own_rows[-1]
        answers = {box: each.text for box, each in counted.items()}
        cut_off = (last.box or last.row.cell(self.columns.box_names[0]),) if last.row is self.short else ()
        response = self._response(first.row, student_id, code, answers, first.time)
        return replace(response, time=ordered[-1].time, cut_off=cut_off)

    def _response(self, row: Row, student_id: str, code: str, answers: dict[str, str], time: str) -> Response:
        """A row with a time or an attempt's number was handed in by a student. Any other was typed up by staff."""
        attempt, claims = row.cell(self.columns.attempt), self._claims(row)
        has_account = "@" in claims.get("email", "") or any(map(claims.get, _FROM_AN_ACCOUNT))
        return Response(
            answers,
            self._source(row),
            self.name,
            code,
            whole=bool(time or attempt),
            time=time,
            in_table=True,
            vouched=bool(attempt or (time and has_account)),
            student=student_id,
        )

    def check_zeros(self, rows: list[Row], responses: list[Response]) -> None:
        """With both 7 and 007 on the roster, a 7 is in doubt unless the table shows that it kept its zeros."""
        doubtful = [(each, others) for each in responses if (others := self.students.with_more_zeros(each.student))]
        if not doubtful or not self.columns.whose.ids.keys() - {"email"}:
            return
        if any(clean_id(text).startswith("0") for row in rows for text in self._claims(row).values()):
            return
        for each, others in doubtful:
            what = f"marked as {each.student}, but it may be {' or '.join(others)} without the zeros. Check it."
            self.notices.append(notice("ambiguous_id", each.source, what, each.student))

    def _answers(self, row: Row, strays: dict[str, list[Row]]) -> dict[str, str] | None:
        """A wide row's text by box. None if the row is refused."""
        boxes = dict(self.columns.boxes)
        for column, question in self.columns.numbered.items():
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
        return "" if text == "-" and self.columns.dash_is_blank else text

    def _place(self, row: Row) -> tuple[str, str] | None:
        return self.students.place(self._claims(row), row.cell(self.columns.code), self._source(row), self.notices)

    def _claims(self, row: Row) -> dict[str, str]:
        return self.columns.whose.claims(row)

    def _times(self, rows: list[Row]) -> list[str]:
        if self.columns.time is None:
            return [""] * len(rows)
        return settle_times([row.cell(self.columns.time) for row in rows])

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
            # A form that has every box has lost no answer: its other columns are its own, in whatever language.
            is_complete = self.columns.has_every_box and self.columns.time is not None
            self.notices.append(notice("unknown_box", self.name, what, serious=not is_complete))

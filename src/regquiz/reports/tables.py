"""The CSV files under results/."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from regquiz.collect.records import Notice
from regquiz.decimals import marks_text
from regquiz.files.tables import csv_bytes, write_csv
from regquiz.files.writing import write_atomic
from regquiz.grading.sitting import Sitting
from regquiz.grading.summary import Result
from regquiz.model.exam import Exam
from regquiz.model.paper import question_label_of
from regquiz.scanning.records import ScannedPage
from regquiz.store.totals import Total

_PART_HEADINGS = ["student_id", "part", "typed", "read_as", "verdict", "marks", "out_of", "reason", "number"]


class Tabulated(NamedTuple):
    """A result, with its share of the tables already written out, so that a regrade need not write it again."""

    result: Result
    question_marks: dict[str, str]  # by label
    part_lines: bytes  # of parts.csv


def tabulate(result: Result) -> Tabulated:
    by_question: dict[str, Fraction] = defaultdict(Fraction)
    rows = []
    for part in result.parts:
        by_question[question_label_of(part.id)] += part.marks
        answer, marks = [part.typed, part.read_as, part.verdict], [marks_text(part.marks), marks_text(part.out_of)]
        rows.append([result.total.student.id, part.id, *answer, *marks, part.reason, part.number])
    return Tabulated(result, {label: marks_text(marks) for label, marks in by_question.items()}, csv_bytes(rows))


def write_tables(folder: Path, sitting: Sitting, students: Sequence[Tabulated], notices: Sequence[Notice]) -> None:
    write_csv(folder / "grades.csv", _grades(sitting.exam, students))
    write_atomic(folder / "parts.csv", b"".join([csv_bytes([_PART_HEADINGS]), *(each.part_lines for each in students)]))
    if sitting.ledger.last_id(ScannedPage):
        write_csv(folder / "readings.csv", _readings([each.result for each in students]))
    rows = ([each.student_id, each.kind, "yes" if each.serious else "no", each.message] for each in notices)
    write_csv(folder / "notices.csv", [["student_id", "kind", "needs_attention", "message"], *rows])


def write_changes(path: Path, changes: Sequence[tuple[Total, Total]]) -> None:
    """Whose total or status the latest grading changed."""

    def cells(total: Total) -> list[str]:
        return ["" if total.marks is None else marks_text(total.marks), marks_text(total.out_of), total.status]

    header = ["student_id", "total_before", "out_of_before", "status_before", "total", "out_of", "status"]
    write_csv(path, [header, *([new.student.id, *cells(old), *cells(new)] for old, new in changes)])


def _grades(exam: Exam, students: Sequence[Tabulated]) -> Iterator[list[str]]:
    labels = [column.label for column in exam.columns]
    lateness = ["before_penalty", "penalty"] if any(each.result.total.penalty for each in students) else []
    yield ["student_id", "name", "total", "out_of", "status", *labels, *lateness]
    for result, question_marks, _ in students:
        total = result.total
        marks = "" if total.marks is None else marks_text(total.marks)
        questions = [question_marks.get(label, "") for label in labels]
        late = ["" if total.raw is None else marks_text(total.raw), marks_text(total.penalty)] if lateness else []
        yield [total.student.id, total.student.name, marks, marks_text(total.out_of), total.status, *questions, *late]


def _readings(results: Sequence[Result]) -> Iterator[list[str]]:
    yield ["student_id", "box", "entry", "text", "status"]
    for result in results:
        for row in result.readings:
            yield [result.total.student.id, row.box, str(row.entry or ""), row.text, row.status]

"""The CSV files under results/."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path

from regquiz.collect.records import Notice
from regquiz.decimals import marks_text
from regquiz.files.tables import write_csv
from regquiz.grading.summary import Result
from regquiz.model.exam import Exam


def write_tables(folder: Path, exam: Exam, results: Sequence[Result], notices: Sequence[Notice]) -> None:
    write_csv(folder / "grades.csv", _grades(exam, results))
    write_csv(folder / "parts.csv", _parts(results))
    rows = ([each.student_id, each.kind, "yes" if each.serious else "no", each.message] for each in notices)
    write_csv(folder / "notices.csv", [["student_id", "kind", "needs_attention", "message"], *rows])


def _grades(exam: Exam, results: Sequence[Result]) -> Iterator[list[str]]:
    labels = [column.label for column in exam.columns]
    yield ["student_id", "name", "total", "out_of", "status", *labels]
    for result in results:
        total = result.total
        by_question: dict[str, Fraction] = defaultdict(Fraction)
        for part in result.parts:
            by_question[part.id.partition(".")[0]] += part.marks
        marks = "" if total.marks is None else marks_text(total.marks)
        questions = [marks_text(by_question[label]) if label in by_question else "" for label in labels]
        yield [total.student.id, total.student.name, marks, marks_text(total.out_of), total.status, *questions]


def _parts(results: Sequence[Result]) -> Iterator[list[str]]:
    yield ["student_id", "part", "typed", "read_as", "verdict", "marks", "out_of", "reason"]
    for result in results:
        for part in result.parts:
            marks = [marks_text(part.marks), marks_text(part.out_of)]
            yield [result.total.student.id, part.id, part.typed, part.read_as, part.verdict, *marks, part.reason]

"""The CSV files under results/."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path

from regquiz.collect.records import Notice
from regquiz.decimals import marks_text
from regquiz.files.tables import write_csv
from regquiz.grading.sitting import Sitting
from regquiz.grading.summary import Result
from regquiz.model.exam import Exam
from regquiz.scanning.records import ScannedPage
from regquiz.store.totals import Total


def write_tables(folder: Path, sitting: Sitting, results: Sequence[Result], notices: Sequence[Notice]) -> None:
    write_csv(folder / "grades.csv", _grades(sitting.exam, results))
    write_csv(folder / "parts.csv", _parts(results))
    if sitting.ledger.holds(ScannedPage, after=0):
        write_csv(folder / "readings.csv", _readings(results))
    rows = ([each.student_id, each.kind, "yes" if each.serious else "no", each.message] for each in notices)
    write_csv(folder / "notices.csv", [["student_id", "kind", "needs_attention", "message"], *rows])


def write_changes(path: Path, changes: Sequence[tuple[Total, Total]]) -> None:
    """Whose total or status the latest grading changed."""

    def cells(total: Total) -> list[str]:
        return ["" if total.marks is None else marks_text(total.marks), marks_text(total.out_of), total.status]

    header = ["student_id", "total_before", "out_of_before", "status_before", "total", "out_of", "status"]
    write_csv(path, [header, *([new.student.id, *cells(old), *cells(new)] for old, new in changes)])


def _grades(exam: Exam, results: Sequence[Result]) -> Iterator[list[str]]:
    labels = [column.label for column in exam.columns]
    lateness = ["before_penalty", "penalty"] if any(result.total.penalty for result in results) else []
    yield ["student_id", "name", "total", "out_of", "status", *labels, *lateness]
    for result in results:
        total = result.total
        by_question: dict[str, Fraction] = defaultdict(Fraction)
        for part in result.parts:
            by_question[part.id.partition(".")[0]] += part.marks
        marks = "" if total.marks is None else marks_text(total.marks)
        questions = [marks_text(by_question[label]) if label in by_question else "" for label in labels]
        late = ["" if total.raw is None else marks_text(total.raw), marks_text(total.penalty)] if lateness else []
        yield [total.student.id, total.student.name, marks, marks_text(total.out_of), total.status, *questions, *late]


def _readings(results: Sequence[Result]) -> Iterator[list[str]]:
    yield ["student_id", "box", "entry", "text", "status"]
    for result in results:
        for row in result.readings:
            yield [result.total.student.id, row.box, str(row.entry or ""), row.text, row.status]


def _parts(results: Sequence[Result]) -> Iterator[list[str]]:
    yield ["student_id", "part", "typed", "read_as", "verdict", "marks", "out_of", "reason", "number"]
    for result in results:
        for part in result.parts:
            marks = [marks_text(part.marks), marks_text(part.out_of)]
            yield [
                result.total.student.id,
                part.id,
                part.typed,
                part.read_as,
                part.verdict,
                *marks,
                part.reason,
                part.number,
            ]

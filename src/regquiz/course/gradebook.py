"""Course grades as files."""

import time
from collections.abc import Sequence
from contextlib import closing
from fractions import Fraction
from functools import cache
from pathlib import Path

from regquiz.course.assessment import Assessment
from regquiz.course.course_file import COURSE_FILE
from regquiz.course.folder import Course
from regquiz.course.grades import ComponentGrade, CourseGrade, TotalOf, course_grades, unbuilt_exams
from regquiz.decimals import marks_text
from regquiz.errors import RegquizError
from regquiz.exports.gradebooks import Gradebook, exam_gradebook, write_gradebook
from regquiz.grading.review import take_sheet
from regquiz.reports.results import current_results
from regquiz.store.folder import ExamFolder
from regquiz.store.outputs import Output
from regquiz.store.totals import Total


def gradebook(
    folder: str | Path,
    to: str,
    out: str | Path,
    *,
    column: str = "",
    out_of: float | None = None,
    force: bool = False,
    workers: int | None = None,
) -> Gradebook:
    """An exam's final marks or, given a course's folder or file, its grades out of 100.

    `column` is the heading of the platform's existing column, if any. `out_of` rescales the marks.
    """
    given = Path(folder)
    if ExamFolder(given).staff.is_dir() or not given.exists():
        return exam_gradebook(folder, to, out, column=column, out_of=out_of, force=force, workers=workers)
    output = Output(Path(out), "gradebook", force)
    with closing(Course(given)) as course:
        if unbuilt := unbuilt_exams(course):
            raise RegquizError(
                f"the course grade counts {', '.join(unbuilt)}, but no exam has been built there. Correct"
                f" {COURSE_FILE}, or give one exam's folder."
            )
        for exam in course.assessments():
            take_sheet(exam.sitting)
        grades = course_grades(course, time.time(), total_of=_as_grade_finds(workers))
        return write_gradebook([each.total for each in grades], column or course.title, to, output, out_of)


def _as_grade_finds(workers: int | None) -> TotalOf:
    """Totals for which each exam is marked as `grade` marks it: on every core, and only where its results are stale."""

    @cache
    def totals(exam: Assessment) -> dict[str, Total]:
        return {each.total.student.id: each.total for each in current_results(exam.sitting, workers)}

    # A student who was given a paper in the meantime is marked alone.
    return lambda exam, standing: totals(exam).get(standing.student) or exam.total(standing)


def breakdown(course: Course, grades: Sequence[CourseGrade]) -> list[list[str]]:
    """Each student's percentage in every exam and component. A resit's is its raw mark, before the cap."""
    headings = ["student_id", "name", "status", "percent"]
    for component in course.settings.components:
        resits = [component.resit] if component.resit else []
        headings += [f"{component.title} (component)", *component.exams, *resits]
    rows = [[*headings, "notes"]]
    for grade in grades:
        row = [grade.student.id, grade.student.name, grade.status, _cell(grade.total.marks)]
        for each in grade.components:
            resits = [_cell(each.resit.percent if each.resit else None)] if each.component.resit else []
            row += [_cell(each.percent), *(_cell(score.percent) for score in each.scores), *resits]
        rows.append([*row, "; ".join(note for each in grade.components for note in _notes(each))])
    return rows


def _cell(percent: Fraction | None) -> str:
    return "" if percent is None else marks_text(percent)


def _notes(grade: ComponentGrade) -> list[str]:
    notes = [f"{score.exam}: {', '.join(score.remarks)}" for score in grade.all_scores if score.remarks]
    if grade.capped:
        notes.append(f"{grade.component.resit}: capped at {grade.component.resit_cap:g}")
    return notes

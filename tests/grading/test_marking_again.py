"""An earlier script saves work, and never changes a mark."""

import pytest
from course_files import by_id, exam_file, roster, table

from regquiz import amend, assign, build, grade, withdraw
from regquiz.grading.answers import Answers
from regquiz.grading.script import mark_script
from regquiz.grading.sitting import Sitting
from regquiz.reports.results import current_results
from regquiz.store.folder import ExamFolder

SLOPE = "ridge-one-feature.slope"


@pytest.fixture
def out(tmp_path):
    exam = exam_file(tmp_path, "ridge-one-feature", "soft-threshold")
    out = build(exam, tmp_path / "out", roster=roster(tmp_path, "ab"), seed="x").folder
    grade(out, table(tmp_path / "r.csv", [by_id(out / "staff/answers.csv")["a"] | {SLOPE: "999"}]))
    return out


def marked(out, answers=None, earlier=None):
    with Sitting.open(ExamFolder(out)) as sitting:
        file = sitting.file("a")
        return mark_script(sitting.copy(file.seat), file, 0, answers, earlier=earlier)


def test_only_an_amended_question_is_marked_again(out):
    first = marked(out)
    amend(out, "credit", SLOPE, reason="Unclear")
    second = marked(out, earlier=first)
    assert second.total.marks == second.total.out_of == first.total.marks + first.parts[SLOPE].out_of
    assert [new is old for new, old in zip(second.questions, first.questions, strict=True)] == [False, True]
    withdraw(out, 1, reason="It was clear")
    assert marked(out, earlier=second).total == first.total


def test_a_script_of_other_answers_or_another_paper_is_not_used(out, tmp_path):
    first = marked(out)
    assert marked(out, earlier=marked(out, Answers())).total == first.total
    assert marked(out, Answers(), earlier=first).total.marks == 0
    grade(out, table(tmp_path / "fix.csv", [{"student_id": "a", SLOPE: by_id(out / "staff/answers.csv")["a"][SLOPE]}]))
    second = marked(out, earlier=first)
    assert second.total.marks == second.total.out_of
    assign(out, "a", "b")
    assert marked(out, earlier=second).total.marks == marked(out).total.marks < second.total.marks


def test_results_can_be_asked_for_some_students_only(out):
    with Sitting.open(ExamFolder(out)) as sitting:
        assert [(each.total.student.id, each.total.status) for each in current_results(sitting, only={"b"})] == [
            ("b", "absent")
        ]

import pytest
from course_files import write

from regquiz import RegquizError, build, check, demo, grade, init, new
from regquiz.store.folder import ExamFolder


@pytest.mark.parametrize(("name", "marks"), [("exam", 23), ("homework", 33), ("midterm", 43), ("final", 80)])
def test_each_ready_made_exam_builds_and_fits_its_time(tmp_path, name, marks):
    init(tmp_path)
    out = build(tmp_path / f"{name}.toml", tmp_path / "out", roster=tmp_path / "roster.csv").folder
    assert {(total.marks, total.out_of) for total in grade(out, out / "staff/answers.csv").totals.values()} == {
        (marks, marks)
    }
    exam = ExamFolder(out).read_exam()
    questions = ExamFolder(out).read_paper(exam, "s001").questions
    if exam.settings.duration:
        assert 0.7 <= sum(question.minutes for question in questions) / exam.settings.duration <= 1
    if name in ("midterm", "final"):
        assert "code" not in {question.mode for question in questions}


@pytest.mark.parametrize("concept", [False, True])
def test_a_new_question_passes_its_check(tmp_path, concept):
    new("my-question", bank=tmp_path, concept=concept)
    assert check("my-question", banks=[tmp_path])[0].faults == []


def test_starting_never_replaces_a_users_file(tmp_path):
    write(tmp_path / "exam.toml", "mine")
    with pytest.raises(RegquizError, match="already exists"):
        init(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    for name in ("ridge-one-feature", "../up"):
        with pytest.raises(RegquizError):
            new(name, bank=tmp_path / "questions")


def test_the_demo_can_be_run_twice(tmp_path):
    marks = demo(tmp_path)["The class's marks"].read_bytes()
    assert demo(tmp_path)["The class's marks"].read_bytes() == marks

import pytest
from class_site import RIGHT, clock_time
from course_files import rows, table

import regquiz
from regquiz import amend, grade, log
from regquiz.cli import main
from regquiz.course.entries import AppealAnswer

SOLUTION = "It is 0.42"
FEEDBACK = "/exams/quiz/feedback"


@pytest.fixture
def student(site, instructor):
    """Has 8.5 marks, with a known mistake in 1a."""
    instructor.publish("quiz", closes=clock_time(3600))
    visitor = site.visitor("s1")
    visitor.sit("quiz", {**RIGHT, "1a": "0.6"})
    return visitor


def test_an_exam_reveals_nothing_until_release(student, instructor):
    assert student.get(FEEDBACK).status_code == 403
    assert "out of" not in student.read("/") + student.read("/exams/quiz")
    instructor.release("quiz")
    assert "8.5 out of 13" in student.read("/")
    assert SOLUTION in student.read(FEEDBACK) and "You left out the penalty" in student.read(FEEDBACK)
    instructor.post("/staff/exams/quiz/release", do="withdraw")
    assert student.get(FEEDBACK).status_code == 403


def test_solutions_wait_for_those_yet_to_sit(site, student, instructor, wait):
    instructor.act_on("quiz", "s2", "extend", closes=clock_time(86_400))
    wait(7200)
    assert "Waiting for s2." in instructor.release("quiz", "when all have sat")
    assert "8.5 out of 13" in student.read(FEEDBACK) and SOLUTION not in student.read(FEEDBACK)
    deferred = site.visitor("s2")
    deferred.start("quiz")
    assert deferred.get(FEEDBACK).status_code == site.visitor("s3").get(FEEDBACK).status_code == 403
    deferred.save("quiz", {}, hand_in=True)
    assert SOLUTION in student.read(FEEDBACK)
    instructor.release("quiz", "held")
    assert SOLUTION not in student.read(FEEDBACK)


def test_a_student_with_an_attempt_left_sees_no_solution(student, instructor):
    instructor.act_on("quiz", "s1", "extend", attempts="1")
    instructor.release("quiz", "shown")
    assert SOLUTION not in student.read(FEEDBACK)


def test_moving_the_closing_time_does_not_let_in_someone_who_has_seen_the_solutions(site, student, instructor, wait):
    slow = site.visitor("s2")
    slow.start("quiz")
    wait(7200)
    instructor.release("quiz")
    assert SOLUTION in slow.read(FEEDBACK)
    instructor.publish("quiz", closes=clock_time(3600))
    assert slow.save("quiz", {"1a": "3/7"}).json["boxes"] == {}


def test_a_paper_exam_is_returned_without_being_opened_for_sitting(site, instructor, root):
    grade(root / "quiz", table(root / "typed.csv", [{"student_id": "s1", "fixed.slope": "3/7"}]), workers=1)
    instructor.release("quiz", "when all have sat")
    feedback = site.visitor("s1").read(FEEDBACK)
    assert "2 out of 13" in feedback and SOLUTION not in feedback
    assert not site.visitor("s2").start("quiz")


def test_amend_and_undo_at_the_command_line_show_at_once(student, instructor, root):
    instructor.release("quiz")
    assert "8.5 out of 13" in student.read(FEEDBACK)
    amend(root / "quiz", "credit", "fixed.slope", reason="A misprint", workers=1)
    assert "10 out of 13" in student.read(FEEDBACK)
    assert main(["undo", str(root / "quiz")]) == 0
    assert "8.5 out of 13" in student.read(FEEDBACK)
    assert main(["undo", str(root / "quiz")]) == 1  # what was done on the site has to be named
    (release,) = [each.intake.number for each in log(root / "quiz") if "release" in each.holds]
    assert main(["undo", str(root / "quiz"), str(release)]) == 0
    assert student.get(FEEDBACK).status_code == 403


def test_a_student_asks_for_a_part_to_be_looked_at_again(site, student, instructor):
    address = "/exams/quiz/appeal"
    student.post(address, 403, part="1a", reason="Too early")
    instructor.release("quiz")
    student.post(address, 404, part="7z", reason="No such part")
    student.post(address, 422, part="1a", reason=" ")
    for _ in range(2):
        assert student.post(address, part="1a", reason="I used λ = 0.").count("I used λ = 0.") == 1
    assert "My second thought" in student.post(address, 422, part="1a", reason="My second thought")

    assert "1 appeal is waiting" in instructor.read("/") and "1 request of yours is waiting" in student.read("/")
    exam = site.course.assessment("quiz")
    ((number, thread),) = exam.standing("s1", 0).work.appeals.items()
    assert thread.part == "fixed.slope"
    with exam.writing("staff", "answered", "Instructor") as batch:
        batch.add(AppealAnswer(number, "The paper gives λ.", student="s1"))
    assert "Reply The paper gives λ." in student.read(FEEDBACK)
    assert "is waiting" not in instructor.read("/") and "has a reply to 1 request" in student.read("/")
    instructor.post("/staff/exams/quiz/release", do="release")
    student.post(address, 422, part="1b", reason="Closed now")


def test_held_solutions_hold_back_the_rubric_and_the_mistake(site, instructor):
    instructor.publish("quiz", closes=clock_time(3600))
    student = site.visitor("s1")
    student.sit("quiz", {**RIGHT, "1a": "0.6", "1g": "It steadies the fit."})
    out = site.course.assessment("quiz").folder.root
    regquiz.grade(out)
    sheet = next(out.glob("*/review.csv"))
    table(sheet, [row | {"marks": "1+0"} for row in rows(sheet)])
    regquiz.grade(out)
    telling = ["Variance falls", "Bias rises", "Left out the penalty", "Earned"]
    instructor.release("quiz", "held")
    assert "1g (−2)" in student.read(FEEDBACK) and not [each for each in telling if each in student.get(FEEDBACK).text]
    instructor.release("quiz", "shown")
    assert all(each in student.read(FEEDBACK) for each in telling)

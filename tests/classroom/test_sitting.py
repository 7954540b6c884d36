import re
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from class_site import RIGHT, STUDENTS, Site, add_exam, clock_time
from course_files import by_id, table

from regquiz import assign, grade, gradebook

HOUR, DAY = 3600, 86_400
PAPER = "Slope?"


def total(root, student):
    """As the command line finds it."""
    found = grade(root / "quiz", workers=1).totals[student]
    return found.status, found.marks


def test_nothing_is_visible_until_it_is_published(site, instructor):
    student = site.visitor("s1")
    instructor.publish("quiz", do="save")
    assert "Nothing has been set" in student.read("/")
    assert student.get("/exams/quiz").text == student.get("/exams/no-such-exam").text
    assert not student.start("quiz")
    instructor.publish("quiz")
    assert "Not started" in student.read("/")
    assert PAPER not in student.read("/exams/quiz")
    assert student.start("quiz")


def test_each_student_sits_their_own_frozen_paper(site, instructor, root):
    instructor.publish("quiz")
    for student_id in ("s1", "s2"):
        student = site.visitor(student_id)
        student.start("quiz")
        serial = re.search(r"Paper \d+\.", (root / "quiz/students" / student_id / "paper.html").read_text())[0]
        page = student.get("/exams/quiz").text
        assert serial in page
        assert not re.search(r"0\.428|left out the penalty|Variance falls|fixed\.slope", page)
    assert student.client.post("/exams/quiz/read", json={"1a": "3/"}).json["1a"]["readable"] is False


def test_it_opens_and_closes_by_the_servers_clock(site, instructor, wait):
    instructor.publish("quiz", opens=clock_time(HOUR), closes=clock_time(2 * HOUR))
    first, second = site.visitor("s1"), site.visitor("s2")
    assert not first.start("quiz")
    assert first.client.post("/exams/quiz/read", json={"1a": "1"}).status_code == 409
    wait(HOUR + 1)
    assert first.start("quiz")
    wait(HOUR)
    assert not second.start("quiz")
    assert "Missed" in second.read("/")


def test_the_receipt_shows_what_was_handed_in_and_nothing_changes_it(site, instructor, root, wait):
    instructor.publish("quiz")
    student = site.visitor("s1")
    student.sit("quiz")
    receipt = student.read("/exams/quiz")
    assert "Handed in" in receipt and "1f Sxy/(Sxx+lam)" in receipt and "out of" not in receipt
    wait(10)
    student.save("quiz", {"1a": "9"})
    assert not student.start("quiz", 2)
    assert student.read("/exams/quiz") == receipt
    assert re.search(r"Receipt code \S+", receipt)[0] in instructor.read("/staff/exams/quiz/student?id=s1")
    assert total(root, "s1") == ("marked", 10)


def test_when_time_runs_out_the_servers_copy_counts_with_no_site_running(site, instructor, root, wait):
    instructor.publish("quiz", minutes="30")
    student, idle = site.visitor("s1"), site.visitor("s2")
    student.start("quiz"), idle.start("quiz")
    student.save("quiz", {"1a": "3/7", "1b": "30"})
    student.save("quiz", {"1b": ""})
    site.close()
    assert total(root, "s1") == ("provisional", 2)
    wait(31 * 60)
    assert [total(root, each) for each in ("s1", "s2", "s3")] == [("marked", 2), ("marked", 0), ("absent", None)]
    assert gradebook(root / "quiz", "moodle", root / "book.csv").written == 2


def test_extra_time_outlasts_the_classs_closing_time(site, instructor, wait):
    instructor.publish("quiz", minutes="60", closes=clock_time(HOUR))
    usual, extra = site.visitor("s1"), site.visitor("s3")
    usual.start("quiz"), extra.start("quiz")
    wait(74 * 60)
    assert [each.save("quiz", {"1a": "1"}).json["closed"] for each in (usual, extra)] == [True, False]
    wait(2 * 60)
    assert extra.save("quiz", {}).json["closed"]


def test_an_extension_moves_a_running_clock(site, instructor):
    instructor.publish("quiz", minutes="30")
    student = site.visitor("s1")
    student.start("quiz")
    before = student.save("quiz", {}).json["deadline"]
    instructor.act_on("quiz", "s1", "extend", minutes="20")
    assert student.save("quiz", {}).json["deadline"] == pytest.approx(before + 20 * 60, abs=0.01)


def test_a_deferred_student_sits_after_the_class(site, instructor, wait):
    instructor.publish("quiz", closes=clock_time(HOUR))
    wait(2 * HOUR)
    instructor.act_on("quiz", "s1", "extend", 422, opens=clock_time(DAY))
    instructor.act_on("quiz", "s1", "extend", opens=clock_time(DAY), closes=clock_time(DAY + HOUR))
    assert not site.visitor("s1").start("quiz")
    wait(DAY + 1)
    assert [site.visitor(each).start("quiz") for each in ("s1", "s2")] == [True, False]


def test_a_paper_handed_in_by_mistake_can_be_reopened(site, instructor, root):
    instructor.publish("quiz")
    student = site.visitor("s1")
    student.sit("quiz", {"1a": "3/7"})
    instructor.act_on("quiz", "s1", "reopen", **{"for": "10"})
    assert student.save("quiz", {"1b": "30"}, hand_in=True).json["boxes"].keys() == {"1a", "1b"}
    assert total(root, "s1") == ("marked", 3)


@pytest.mark.parametrize(("ruling", "marks"), [("accept", 2), ("decline", 0)])
def test_answers_that_arrive_late_wait_for_staff(site, instructor, root, wait, ruling, marks):
    instructor.publish("quiz", minutes="30")
    student = site.visitor("s1")
    student.start("quiz")
    typed_at = time.time() + 60
    wait(HOUR)
    student.save("quiz", {"1a": "3/7"}, typed_at=typed_at)
    student.save("quiz", {"1b": "30"})  # typed after the end
    assert "1 answer reached the site after" in student.read("/exams/quiz")
    assert "Late answers" in instructor.read("/staff/exams/quiz")
    assert total(root, "s1") == ("provisional", 0)
    seen = re.search(r'name="seen" value="(.*?)"', instructor.get("/staff/exams/quiz/student?id=s1").text)[1]
    instructor.act_on("quiz", "s1", "late", do=ruling, seen=seen)
    student.save("quiz", {"1a": "3/7"}, typed_at=typed_at)  # another tab sends it again
    assert "already been dealt with" in instructor.act_on("quiz", "s1", "late", do="accept", seen=time.time())
    assert total(root, "s1") == ("marked", marks)


def test_late_answers_count_once_the_attempt_is_reopened(site, instructor, root, wait):
    instructor.publish("quiz", minutes="30")
    student = site.visitor("s1")
    student.start("quiz")
    wait(HOUR)
    student.save("quiz", {"1a": "3/7"}, typed_at=time.time() - HOUR + 60)
    instructor.act_on("quiz", "s1", "reopen", **{"for": "5"})
    student.save("quiz", {}, hand_in=True)
    assert total(root, "s1") == ("marked", 2)


def test_homework_is_marked_at_once_and_can_be_tried_again(site, instructor, root):
    instructor.publish("quiz", attempts="2", instant_marks="on")
    student = site.visitor("s1")
    student.start("quiz")
    student.save("quiz", {"1a": "0.6", "1c.r1c1": "4"})
    assert student.get("/exams/quiz/feedback").status_code == 403
    student.save("quiz", {}, hand_in=True)
    feedback = student.read("/exams/quiz/feedback")
    assert "1.5 out of 13" in feedback and "0.428" not in feedback and "left out the penalty" not in feedback
    assert not student.start("quiz", 1), "Back, then Start, must not use up an attempt"
    assert student.start("quiz", 2)
    student.save("quiz", {"1a": "3/7"})
    assert student.get("/exams/quiz/feedback").status_code == 403
    student.save("quiz", {}, hand_in=True)
    assert not student.start("quiz", 3)
    assert total(root, "s1") == ("marked", 3)


def test_a_late_penalty_stands_apart_from_the_raw_mark(site, instructor, root, wait):
    instructor.publish("quiz", closes=clock_time(HOUR), late_until=clock_time(5 * DAY), penalty="10")
    late, forgetful = site.visitor("s1"), site.visitor("s2")
    forgetful.start("quiz")
    forgetful.save("quiz", RIGHT)
    wait(DAY + 2 * HOUR)
    late.sit("quiz")
    forgetful.save("quiz", {}, hand_in=True)
    instructor.release("quiz")
    assert "The penalty is 20%" in late.read("/exams/quiz")
    assert re.search(r"7\.4 out of 13.*earned 10, less 2\.6", late.read("/exams/quiz/feedback"))
    assert total(root, "s2") == ("marked", 10)
    assert {"10", "2.6", "7.4"} <= set(by_id(root / "quiz/results/grades.csv")["s1"].values())
    gradebook(root / "quiz", "moodle", root / "book.csv", out_of=13)
    assert "one@example.org,7.4" in (root / "book.csv").read_text()
    instructor.act_on("quiz", "s1", "extend", closes=clock_time(60))
    assert total(root, "s1") == ("marked", 10)


def test_hiding_an_exam_loses_no_answer_that_is_being_typed(site, instructor):
    instructor.publish("quiz")
    student = site.visitor("s1")
    student.start("quiz")
    instructor.post("/staff/exams/quiz/hide")
    assert student.save("quiz", {"1a": "123"}).status_code == 200
    assert student.get("/exams/quiz").status_code == 404
    assert "1a 123" in instructor.read("/staff/exams/quiz/student?id=s1")


def test_a_trial_of_the_key_never_reaches_a_student(site, instructor, root):
    grade(root / "quiz", root / "quiz/staff/answers.csv", workers=1)
    instructor.publish("quiz")
    instructor.release("quiz")
    student = site.visitor("s1")
    assert student.get("/exams/quiz/feedback").status_code == 403
    assert student.start("quiz")
    assert student.save("quiz", {}).json["boxes"] == {}


def test_work_that_came_on_paper_cannot_be_overwritten_on_the_site(site, instructor, root):
    grade(root / "quiz", table(root / "typed.csv", [{"student_id": "s1", "fixed.slope": "3/7"}]), workers=1)
    instructor.publish("quiz")
    assert [site.visitor(each).start("quiz") for each in ("s1", "s2")] == [False, True]


def test_new_exams_and_late_students_appear_without_a_restart(site, instructor, root):
    instructor.publish("quiz")
    early = site.visitor("s1")
    early.start("quiz")
    table(root / "roster.csv", [*STUDENTS, {"student_id": "a/b ü?"}])
    assert "1 student in the course has no paper" in instructor.read("/staff/exams/quiz")
    add_exam(root, "quiz"), add_exam(root, "term 2/test")
    instructor.publish("term 2~test")
    site.visitor("a/b ü?").sit("quiz")
    assert early.start("term 2~test") and early.save("quiz", {"1a": "1"}).status_code == 200
    assert "saved" in instructor.act_on("quiz", "a/b ü?", "extend", minutes="5")


def test_an_exam_deleted_and_built_again_is_a_new_exam(site, instructor, root):
    instructor.publish("quiz")
    shutil.rmtree(root / "quiz")
    assert instructor.get("/staff/exams/quiz").status_code == 404
    add_exam(root, "quiz")
    assert "Not published" in instructor.read("/")
    instructor.publish("quiz")
    site.visitor("s1").sit("quiz")
    assert total(root, "s1") == ("marked", 10)


def test_a_backup_of_a_published_exam_is_not_a_second_sitting_but_a_renamed_exam_goes_on(site, instructor, root):
    instructor.publish("quiz")
    site.close()
    shutil.copytree(root / "quiz", root / "backup")
    student = site.visitor("s1")
    assert [student.start(each) for each in ("backup", "quiz")] == [False, True]
    assert "backup is a copy of quiz" in instructor.read("/")
    shutil.rmtree(root / "backup")
    site.close()
    (root / "quiz").rename(root / "renamed")
    add_exam(root, "quiz")
    assert "In progress" in student.read("/") and student.start("renamed")


def test_versions_built_with_no_roster_are_dealt_on_the_site(site, instructor, root):
    add_exam(root, "versions", roster=None, variants=3)
    instructor.publish("versions")
    assert not site.visitor("s1").start("versions")
    for _ in range(2):
        instructor.post("/staff/exams/versions/deal")
    assert [seat.version for seat in site.course.assessment("versions").seats()] == ["A", "B", "C"]
    site.visitor("s2").sit("versions")
    assert grade(root / "versions", workers=1).totals["s2"].marks == 10


def test_answers_and_sessions_outlast_a_restart(site, instructor, root):
    instructor.publish("quiz")
    student = site.visitor("s1")
    student.start("quiz")
    student.save("quiz", {"1a": "0.5"})
    site.close()
    again = Site(root)
    student.client.application = again.app
    assert student.save("quiz", {}).json["boxes"]["1a"]["text"] == "0.5"
    again.close()
    assert not list(root.rglob("*-wal"))


def test_saves_at_the_same_moment_are_all_kept(site, instructor, root):
    instructor.publish("quiz")
    tabs = [site.visitor("s1") for _ in RIGHT]
    assert all(tab.start("quiz") for tab in tabs)
    with ThreadPoolExecutor(len(tabs)) as pool:
        replies = pool.map(lambda tab, box: tab.save("quiz", {box: RIGHT[box]}), tabs, RIGHT)
        assert {each.status_code for each in replies} == {200}
    assert total(root, "s1")[1] == 10


def test_practice_follows_the_student_and_pauses_for_a_timed_exam(site, instructor):
    question = "/practice/q/ridge-one-feature/1"
    student = site.visitor("s1")
    student.get(question)
    student.post(question, **{"do": "check:0", "1a": "271828"})
    assert "271828" in site.visitor("s1").get(question).text
    assert "271828" not in site.visitor("s2").get(question).text
    instructor.publish("quiz", minutes="30")
    student.start("quiz")
    assert student.get(question).status_code == 409
    student.save("quiz", {}, hand_in=True)
    assert student.get(question).status_code == 200


def test_replacing_the_graded_files_leaves_what_was_typed_on_the_site(site, instructor, root):
    instructor.publish("quiz")
    site.visitor("s1").sit("quiz")
    typed = table(root / "typed.csv", [{"student_id": "s2", "fixed.slope": "3/7"}])
    assert grade(root / "quiz", typed, replace=True, workers=1).totals["s1"].marks == 10


def test_answers_typed_on_one_paper_are_never_marked_or_shown_on_another(site, instructor, root):
    def now():
        exam = site.course.assessment("quiz")
        standing = exam.standing("s1", time.time())
        return exam.total(standing).marks, dict(standing.work.answers)

    instructor.publish("quiz")
    student = site.visitor("s1")
    student.start("quiz")
    student.save("quiz", {"1a": "3/7"})
    own = site.course.assessment("quiz").sitting.seat("s1").paper
    graded = assign(root / "quiz", "s1", "s2", workers=1).graded
    assert any(each.kind == "wrong_paper" and each.serious for each in graded.notices)
    assert now() == (None, {})
    student.start("quiz")
    student.save("quiz", {"1b": "30"})
    assert now() == (1, {"fixed.prediction": "30"})
    assign(root / "quiz", "s1", own, workers=1)
    assert now() == (2, {"fixed.slope": "3/7"})

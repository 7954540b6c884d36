"""What earlier releases stored still opens, and what the site remembers is what the ledger holds."""

import random
import shutil
import time
from contextlib import closing
from pathlib import Path

import pytest
from class_site import RIGHT, Site, clock_time

from regquiz import grade
from regquiz.cli import main
from regquiz.course.folder import Course
from regquiz.web.classroom.marking.desk import Sharing

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_a_course_in_format_1(tmp_path):
    with closing(Site(shutil.copytree(FIXTURES / "course-v1", tmp_path / "course"))) as site:
        assert site.link("s2") == "http://127.0.0.1:8700/enter#1e0b242f53d15ad1dfd9c2535a43ff9e"
        assert [each.id for each in site.course.staff()] == ["Instructor", "Marker A", "Marker B", "Marker C"]
        feedback = site.visitor("s1").read("/exams/quiz/feedback")
        assert "8.7 out of 13" in feedback and "Please look again. Reply It is blank." in feedback
        assert "2 out of 13" in site.visitor("s2").read("/")
        assert "3 out of 13" in site.visitor("s3").read("/")
        (sharing,) = site.course.assessment("quiz").sitting.ledger.read(Sharing)
        assert sharing.entry.markers == {"fixed.why": ("Marker A", "Marker C")}


def test_an_exam_marked_by_the_first_release_is_returned_on_the_site(tmp_path):
    exam = shutil.copytree(FIXTURES / "exam-v1", tmp_path / "course" / "old")
    with closing(Site(exam.parent)) as site:
        site.visitor("Instructor").release("old")
        marked = [total for total in grade(exam, workers=1).totals.values() if total.marks is not None]
        assert marked
        for total in marked:
            assert f"{round(float(total.marks), 2):g} out of" in site.visitor(total.student.id).read(
                "/exams/old/feedback"
            )


def state(course):
    exam, now = course.assessment("quiz"), time.time()
    return exam.schedule, exam.release, [(each.work, each.stage, exam.total(each)) for each in exam.standings(now)]


@pytest.mark.parametrize("seed", range(3))
def test_after_any_sequence_of_acts_the_site_agrees_with_a_fresh_reading(site, instructor, root, wait, seed):
    rng, students = random.Random(seed), {each: site.visitor(each) for each in ("s1", "s2", "s3")}
    schedule = {"minutes": "30", "attempts": "3", "penalty": "10"}

    def ask(act, who, **fields):
        instructor.client.post(f"/staff/exams/quiz/student/{act}?id={who}", data=fields)

    def save(who):
        answers = {box: rng.choice([RIGHT[box], "1", ""]) for box in rng.sample(sorted(RIGHT), 2)}
        students[who].save("quiz", answers, hand_in=rng.random() < 0.3, typed_at=time.time() - rng.choice([0, 900]))

    acts = [
        lambda who: instructor.publish("quiz", closes=clock_time(2000), late_until=clock_time(9000), **schedule),
        *[lambda who: students[who].start("quiz", rng.randint(1, 2))] * 3,
        *[save] * 4,
        lambda who: wait(1000),
        lambda who: ask("extend", who, minutes=rng.randint(0, 30)),
        lambda who: ask("reopen", who, **{"for": 10}),
        lambda who: ask("late", who, do=rng.choice(["accept", "decline"]), seen=time.time()),
        lambda who: instructor.release("quiz"),
        lambda who: main(["amend", str(root / "quiz"), "credit", "fixed.why", "--student", who, "--reason", "Lost"]),
        lambda who: main(["amend", str(root / "quiz"), rng.choice(["credit", "drop"]), "1a", "--reason", "Unclear"]),
        lambda who: main(["assign", str(root / "quiz"), who, rng.choice(sorted(students))]),
        lambda who: main(["undo", str(root / "quiz"), str(rng.randint(1, site.course.assessment("quiz").revision))]),
    ]
    for act in [acts[0], *rng.choices(acts, k=60)]:
        who = rng.choice(sorted(students))
        act(who)
        with closing(Course(root)) as fresh:
            assert state(site.course) == state(fresh)
        assert students[who].get("/").status_code == instructor.get(f"/staff/exams/quiz/student?id={who}").status_code
        assert students[who].get("/exams/quiz").status_code in (200, 404)

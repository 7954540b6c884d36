import random
from fractions import Fraction
from itertools import combinations

import pytest
from class_site import COURSE_TOML, Site, add_exam, clock_time, make_course
from course_files import by_id, rows, table, write

from regquiz import RegquizError, grade, gradebook
from regquiz.cli import main
from regquiz.course.course_file import Component
from regquiz.course.grades import Score, component_grade

SCHEME = """
[[components]]
name = "Homework"
exams = ["hw1", "hw2"]
weight = 40
drop_lowest = 1

[[components]]
exams = ["final"]
weight = 60
resit = "resit"
resit_cap = 40

[excused]
final = ["c", "e"]
"""
# Each is out of 13. In order: hw1, hw2, final and resit.
MARKS = {"a": (2, 3, 3, None), "b": (None, 2, 2, 6), "c": (3, 3, None, 6), "d": (3, 2, None, None), "e": (2, 2)}
ANSWERS = {
    2: {"fixed.slope": "3/7"},
    3: {"fixed.slope": "3/7", "fixed.prediction": "30"},
    6: {"fixed.slope": "3/7", "fixed.prediction": "30", "fixed.zeros": "x1; x3", "fixed.best": "1"},
}


def test_the_course_grade_by_hand(tmp_path):
    students = [{"student_id": each} for each in "abcdef"]
    root = make_course(tmp_path, "hw1", "hw2", "final", "resit", students=students, toml=COURSE_TOML + SCHEME)
    for at, exam in enumerate(("hw1", "hw2", "final", "resit")):
        sat = [{"student_id": each, **ANSWERS[own[at]]} for each, own in MARKS.items() if own[at:] and own[at]]
        grade(root / exam, table(root / f"{exam}.csv", sat), workers=1)
    expected = {
        "a": 100 * 3 / 13,
        "b": 40 * 2 / 13 + 0.6 * 40,  # the resit's 46% is capped
        "c": 40 * 3 / 13 + 60 * 6 / 13,  # excused, so it is not
        "d": 40 * 3 / 13,  # absent without an excuse
        "e": 100 * 2 / 13,  # excused, and never sat it
    }
    assert main(["gradebook", str(root), "--to", "moodle", "-o", str(root / "book.csv")]) == 0
    written = {row["ID number"]: float(row["Test course"]) for row in rows(root / "book.csv")}
    assert written == pytest.approx(expected, abs=0.0051)

    site = Site(root)
    instructor, student = site.visitor("Instructor"), site.visitor("b")
    (root / "all.csv").write_bytes(instructor.get("/staff/grades.csv").data)
    row = by_id(root / "all.csv")["b"]
    assert (row["resit"], row["notes"]) == ("46.15", "hw1: absent, dropped; resit: capped at 40")
    assert "30.15%" in instructor.read("/staff/grades")
    for exam in ("hw1", "hw2", "final", "resit"):
        assert "Course grade" not in student.read("/")
        instructor.release(exam)
    assert "Course grade 30.15%" in student.read("/")
    site.close()


def test_a_grade_is_not_final_while_anything_is_to_come(root, site, instructor, wait):
    scheme = '[[components]]\nexams = ["quiz", "final"]\nweight = 1\n'
    write(root / "course.toml", COURSE_TOML + scheme)
    instructor.publish("quiz", closes=clock_time(60))
    site.visitor("s1").sit("quiz")
    site.visitor("s2").sit("quiz")
    with pytest.raises(RegquizError, match="final"):
        gradebook(root, "canvas", root / "book.csv")
    add_exam(root, "final")
    instructor.publish("final", closes=clock_time(60))
    instructor.act_on("final", "s2", "extend", closes=clock_time(9000))
    site.visitor("s1").sit("final")
    wait(100)
    assert gradebook(root, "canvas", root / "book.csv").left_out == {"s2": "provisional", "s3": "absent"}


def test_the_gradebook_follows_what_the_site_took_in_after_the_last_grade(root, site, instructor):
    write(root / "course.toml", COURSE_TOML + '[[components]]\nexams = ["quiz"]\nweight = 1\n')
    instructor.publish("quiz", attempts="2")
    student = site.visitor("s1")
    student.sit("quiz", {"1a": "3/7"})
    grade(root / "quiz", workers=1)
    student.sit("quiz", attempt=2)
    gradebook(root, "moodle", root / "book.csv", out_of=13)
    assert [row["Test course"] for row in rows(root / "book.csv")] == ["10"]


def test_a_course_with_no_scheme_or_a_mistyped_excuse_is_refused(root):
    with pytest.raises(RegquizError, match="does not say how"):
        gradebook(root, "canvas", root / "book.csv")
    write(root / "course.toml", '[[components]]\nexams = ["quiz"]\nweight = 1\n[excused]\nquiz = ["s9"]')
    with pytest.raises(RegquizError, match="excuses 's9'"):
        gradebook(root, "canvas", root / "book.csv")


def test_dropping_the_lowest_leaves_the_best_mean_of_any_choice():
    rng = random.Random(0)
    for _ in range(300):
        percents = [rng.choice([None, Fraction(rng.randrange(101))]) for _ in range(rng.randint(2, 6))]
        component = Component(exams=("x",), weight=1, drop_lowest=rng.randrange(len(percents)))
        sat = [each for each in percents if each is not None]
        kept = max(len(sat) - component.drop_lowest, 1)
        best = max((sum(chosen) / kept for chosen in combinations(sat, kept)), default=None)
        scores = [Score("x", "excused" if each is None else "marked", each) for each in percents]
        assert component_grade(component, scores).percent == best


def test_a_resit_never_lowers_a_mark():
    component = Component(exams=("x",), weight=1, resit="y", resit_cap=40)
    first, resit = Score("x", "marked", Fraction(55)), Score("y", "marked", Fraction(90))
    assert component_grade(component, [first], resit).percent == 55

import csv

import pytest
from course_files import fixed_exam, table, write

from regquiz import RegquizError, amend, build, grade, gradebook

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Exam 1 (4711)
    Points Possible,,,,,20.00
"Ng, Zoe",11,007,zng,Section A,17.50
"=Li, Bo",12,008,bli,Section A,
"Absent, Al",13,009,aa,Section B,5
"Pending, Pat",14,010,pp,Section B,5
"""
MOODLE = "First name,Last name,ID number,Email address\nZoe,Ng,007,z@x.test\nBo,Li,008,b@x.test\nP,P,010,p@x.test"
BLACKBOARD = "Last Name,First Name,Username,Student ID\nNg,Zoe,zng,007\nLi,Bo,bli,008\nP,P,pp,010"


def graded(tmp_path, roster):
    out = build(fixed_exam(tmp_path), tmp_path / "out", roster=write(tmp_path / "roster.csv", roster)).folder
    typed = {"007": "3/7", "008": "9", "010": "1 or 2"}
    grade(out, table(tmp_path / "r.csv", [{"student_id": key, "fixed.slope": text} for key, text in typed.items()]))
    return out


def read(path):
    return list(csv.reader(path.read_text(encoding="utf-8").splitlines()))


def test_canvas_gets_final_marks_only_under_a_title_that_it_keeps(tmp_path):
    written = gradebook(graded(tmp_path, CANVAS), "canvas", tmp_path / "g.csv", column="Final Score")
    assert read(tmp_path / "g.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Final exam mark"],
        ["    Points Possible", "", "", "", "", "13"],
        ["Ng, Zoe", "11", "007", "zng", "Section A", "2"],
        ["'=Li, Bo", "12", "008", "bli", "Section A", "0"],
    ]
    assert written.left_out == {"009": "absent", "010": "provisional"}


def test_moodle_gets_one_maximum_when_students_have_different_ones(tmp_path):
    out = graded(tmp_path, MOODLE)
    amend(out, "drop", "fixed.why", student="007", reason="Misprinted")
    gradebook(out, "moodle", tmp_path / "g.csv")
    assert read(tmp_path / "g.csv") == [["Email address", "Test"], ["z@x.test", "2.6"], ["b@x.test", "0"]]


def test_blackboard_has_every_field_quoted_and_is_keyed_by_username(tmp_path):
    heading = "Exam [Total Pts: 26 Score] |123"
    gradebook(graded(tmp_path, BLACKBOARD), "blackboard", tmp_path / "g.csv", column=heading, out_of=26)
    lines = (tmp_path / "g.csv").read_text().splitlines()
    assert lines[:2] == [f'"Last Name","First Name","Username","{heading}"', '"Ng","Zoe","zng","4"']


def test_blackboard_marks_are_out_of_what_the_heading_says(tmp_path):
    out, file = graded(tmp_path, BLACKBOARD), tmp_path / "g.csv"
    for points, mark in [("26 Score", "4"), ("up to 130", "20"), ("6,5 Score", "1"), ("0 Text", "2")]:
        gradebook(out, "blackboard", file, column=f"Exam [Total Pts: {points}] |123")
        assert read(file)[1][-1] == mark  # 2 of 13
    with pytest.raises(RegquizError, match="out of 26, not 100"):
        gradebook(out, "blackboard", file, column="Exam [Total Pts: 26 Score] |123", out_of=100)
    with pytest.raises(RegquizError, match="unclear"):
        gradebook(out, "blackboard", file, column="Exam [Total Pts: 1,000 Score] |123")
    assert gradebook(out, "blackboard", file, column="ST101 | Exam").notes
    assert read(file)[0][-1] == "ST101 - Exam [Total Pts: 13 Score]"


def test_a_gradebook_has_the_current_marks_even_before_the_next_grading(tmp_path):
    out = graded(tmp_path, MOODLE)
    write(out / "staff/review.csv", (out / "staff/review.csv").read_text(encoding="utf-8").replace(",,,,", ",,1,,"))
    gradebook(out, "moodle", tmp_path / "g.csv")
    assert read(tmp_path / "g.csv")[-1] == ["p@x.test", "1"]


def test_an_ungraded_exam_has_no_gradebook(tmp_path):
    with pytest.raises(RegquizError, match="no final marks"):
        gradebook(build(fixed_exam(tmp_path), tmp_path / "out", variants=1).folder, "moodle", tmp_path / "g.csv")

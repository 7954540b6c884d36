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
BRIGHTSPACE = """OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator
#007,#zng,Ng,Zoe,#
#008,#bli,Li,Bo,#
#010,#pp,P,P,#
"""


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
    gradebook(out, "moodle", tmp_path / "g.csv", out_of=13)
    assert read(tmp_path / "g.csv") == [["Email address", "Test"], ["z@x.test", "2.6"], ["b@x.test", "0"]]


def test_moodle_gets_percentages_since_its_new_grade_item_is_out_of_100(tmp_path):
    written = gradebook(graded(tmp_path, MOODLE), "moodle", tmp_path / "g.csv")
    assert read(tmp_path / "g.csv")[1] == ["z@x.test", "15.38"]  # 2 of 13
    assert "New grade item" in written.notes[0]


def test_brightspace_gets_its_own_identifiers_and_a_heading_with_the_maximum(tmp_path):
    out, file = graded(tmp_path, BRIGHTSPACE), tmp_path / "g.csv"
    assert gradebook(out, "brightspace", file).notes
    assert read(file) == [
        ["OrgDefinedId", "Username", "Test Points Grade <Numeric MaxPoints:13>", "End-of-Line Indicator"],
        ["#007", "#zng", "2", "#"],
        ["#008", "#bli", "0", "#"],
    ]
    gradebook(out, "brightspace", file, column="Exam Points Grade")
    assert read(file)[0][2] == "Exam Points Grade <Numeric MaxPoints:13>"
    heading = "Exam Points Grade <Numeric MaxPoints:26 Weight:10 Category:Exams CategoryWeight:60>"
    gradebook(out, "brightspace", file, column=heading)
    assert [row[2] for row in read(file)] == [heading, "4", "0"]
    with pytest.raises(RegquizError, match="out of 26, not 100"):
        gradebook(out, "brightspace", file, column=heading, out_of=100)


def test_brightspace_is_keyed_by_student_id_when_the_roster_came_from_elsewhere(tmp_path):
    gradebook(graded(tmp_path, MOODLE), "brightspace", tmp_path / "g.csv")
    assert [row[0] for row in read(tmp_path / "g.csv")] == ["OrgDefinedId", "#007", "#008"]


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
    assert read(tmp_path / "g.csv")[-1] == ["p@x.test", "7.69"]  # 1 of 13


def test_an_ungraded_exam_has_no_gradebook(tmp_path):
    with pytest.raises(RegquizError, match="no final marks"):
        gradebook(build(fixed_exam(tmp_path), tmp_path / "out", variants=1).folder, "moodle", tmp_path / "g.csv")

"""Spares, wrong versions and late students."""

import shutil

import pytest
from course_files import by_id, contents, exam_file, family, fixed_exam, roster, rows, table, write
from sittings import answers_file, marks, script

from regquiz import RegquizError, amend, assign, build, grade, log, undo
from regquiz.cli import main
from regquiz.store.folder import ExamFolder


def seats(out):
    return {seat.student.id: seat for seat in ExamFolder(out).read_exam().seats}


def test_answers_on_a_spare_wait_until_it_is_assigned(tmp_path):
    exam, out = exam_file(tmp_path, "lasso-zero-set"), tmp_path / "out"
    assert main(["build", str(exam), "--roster", str(roster(tmp_path, "abc")), "--spares", "3", "-o", str(out)]) == 0
    key = by_id(out / "staff/answers.csv")
    assert list(by_id(out / "staff/responses.csv")) == list("abc")
    typed = [key["a"], key["spare-1"] | {"student_id": "b", "paper_code": seats(out)["spare-1"].code}, key["spare-2"]]
    graded = grade(out, table(tmp_path / "r.csv", typed))
    assert marks(graded) == {"a": 6, "spare-2": "6?"}
    assert any("assign DIR b spare-1" in each.message for each in graded.notices)
    assign(out, "B", "Spare 1")
    with pytest.raises(RegquizError, match="already assigned to b"):
        assign(out, "c", "spare-1")
    assert marks(assign(out, "c", seats(out)["spare-2"].code.lower()).graded) == {"a": 6, "b": 6, "c": 6}
    assert not (out / "results/feedback/spare-2.html").exists()
    assert marks(undo(out)[1]) == {"a": 6, "b": 6, "spare-2": "6?"}


def test_a_student_who_sat_the_wrong_version_is_marked_against_it(tmp_path):
    exam = exam_file(tmp_path, "lasso-zero-set")
    out = build(exam, tmp_path / "out", roster=roster(tmp_path, "ab"), variants=2, seed="x").folder
    wrong_version = by_id(out / "staff/answers.csv")["b"] | {"student_id": "a"}
    assert marks(grade(out, table(tmp_path / "r.csv", [wrong_version])))["a"] != 6
    assert marks(assign(out, "a", "B").graded) == {"a": 6}
    assert assign(out, "a", "B").graded.intake is None
    for student, paper, words in [("a", "Z", "no paper 'Z'"), (" ", "A", "not a student's id")]:
        with pytest.raises(RegquizError, match=words):
            assign(out, student, paper)


@pytest.mark.parametrize("variants", [None, 3])
def test_a_rosters_version_column_is_honoured(tmp_path, variants):
    listed = write(tmp_path / "roster.csv", "student_id,Version\na,c\nb,3\nc,Version A\nd,\n")
    out = build(fixed_exam(tmp_path), tmp_path / "out", roster=listed, variants=variants).folder
    assert [seat.version for seat in seats(out).values()] == list("CCAB")
    with pytest.raises(RegquizError, match="only up to C"):
        build(fixed_exam(tmp_path), out, roster=write(listed, "student_id,version\nlate,D\n"), variants=variants)


SHARED = {
    "_shared/numbers.py": "from .base import BASE\nTOP = BASE + 9",
    "_shared/base.py": "BASE = 1",
    "_shared/story.md": "Copy it.",
    "_shared/unused.md": "Nobody includes this.",
}


@pytest.fixture
def built(tmp_path):
    for name, text in SHARED.items():
        write(tmp_path / "bank" / name, text)
    python = """
from regquiz import *
from .._shared.numbers import TOP
def draw(rng):
    n = int(rng.integers(1, TOP))
    return Variant({'n': n}, {'a': Number(n)})
"""
    family(tmp_path / "bank", "one", '+++\ntitle = "T"\n+++\n<% include "_shared/story.md" %>\n## a\n<< n >>', python)
    exam = exam_file(tmp_path, "one", top='banks = ["bank"]')
    return exam, build(exam, tmp_path / "out", roster=roster(tmp_path, "ab"), spares=1).folder


@pytest.mark.parametrize("name", list(SHARED)[:3])
def test_after_a_shared_file_is_edited_a_late_student_is_refused_with_a_way_forward(built, tmp_path, name):
    (exam, out), late = built, write(tmp_path / "late.csv", "student_id,name\na,\nb,\nc,Late One\nd,\n")
    before = contents(out)
    write(tmp_path / "bank" / name, SHARED[name] + "0")
    with pytest.raises(RegquizError, match=f"(?s){name}: edited.*regquiz assign .* spare-1"):
        build(exam, out, roster=late)
    assert contents(out) == before

    shutil.rmtree(tmp_path / "bank")
    assert "Late One" in (assign(out, "c", "spare-1", roster=late).handout / "paper.html").read_text(encoding="utf-8")
    assign(out, "d", "a")
    key = by_id(out / "staff/answers.csv")
    typed = [key["spare-1"] | {"student_id": "c"}, key["a"] | {"student_id": "d"}]
    assert marks(grade(out, table(tmp_path / "r.csv", typed))) == {"c": 1, "d": 1}


def test_a_shared_file_that_the_exam_does_not_use_may_be_edited(built, tmp_path):
    write(tmp_path / "bank/_shared/unused.md", "Edited.")
    assert build(*built, roster=roster(tmp_path, "abc")).added == ["c"]


def test_a_change_that_no_file_shows_is_found_by_drawing_again(tmp_path, monkeypatch):
    python = """
import os
from regquiz import *
def draw(rng):
    n = int(os.environ['LIBRARY'])
    return Variant({'n': n}, {'a': Number(n)})
"""
    family(tmp_path / "bank", "one", '+++\ntitle = "T"\n+++\n## a\n<< n >>', python)
    exam = exam_file(tmp_path, "one", top='banks = ["bank"]')
    monkeypatch.setenv("LIBRARY", "1")
    build(exam, tmp_path / "out", roster=roster(tmp_path, "a"))
    monkeypatch.setenv("LIBRARY", "2")
    with pytest.raises(RegquizError, match=r"(?s)comes out differently.*a copy of a paper"):
        build(exam, tmp_path / "out", roster=roster(tmp_path, "ab"))


def test_a_later_build_leaves_an_assigned_student_their_paper(tmp_path):
    exam = fixed_exam(tmp_path)
    out = build(exam, tmp_path / "out", roster=roster(tmp_path, "a"), spares=1).folder
    paper = (assign(out, "late", "spare-1").handout / "paper.html").read_bytes()
    build(exam, out, roster=roster(tmp_path, ["a", "late", "later"]))
    assert (out / "students/late/paper.html").read_bytes() == paper
    saved = answers_file(out, tmp_path / "late.json", "late", code=seats(out)["spare-1"].code)
    assert marks(grade(out, [saved, table(tmp_path / "r.csv", [script("later")])])) == {"late": 10, "later": 10}
    assert [row["student_id"] for row in rows(out / "results/grades.csv")] == ["a", "late", "later"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_row_for_a_spare_is_not_hidden_by_a_row_for_the_students_own_paper(tmp_path, order):
    out = build(fixed_exam(tmp_path), tmp_path / "out", roster=roster(tmp_path, "ab"), spares=1).folder
    both = [script("a") | {"paper_code": seats(out)[paper].code} for paper in ("spare-1", "a")]
    graded = grade(out, table(tmp_path / "r.csv", both[::order]))
    assert marks(graded) == {"a": "10?"}
    assert "wrong_paper" in {each.kind for each in graded.notices}


def test_what_was_done_under_a_spares_name_belongs_to_the_student_who_sat_it(tmp_path):
    out = build(fixed_exam(tmp_path), tmp_path / "out", roster=roster(tmp_path, "ab"), spares=1).folder
    grade(out, table(tmp_path / "r.csv", [script("b"), script("spare-1")]))
    amend(out, "override", "1a", student="spare-1", marks=1, reason="Smudged")
    assert marks(assign(out, "a", "spare-1").graded) == {"a": 9, "b": 10}
    details = " ".join(line for each in log(out, student="a") for line in each.details)
    assert "1a: '3/7'" in details and "Smudged" in details
    assert marks(undo(out, 1, student="a")[1]) == {"b": 10}

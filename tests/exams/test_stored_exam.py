"""Exams stored in each format version. Never regenerate them: every release must open them."""

import shutil
from pathlib import Path

from course_files import by_id, contents, rows, write
from sittings import decide, marks

from regquiz import export, grade, print_pack, withdraw


def opened(name, tmp_path):
    return shutil.copytree(Path(__file__).parents[1] / "fixtures" / name, tmp_path / "exam")


def test_a_version_1_exam_opens_whole(tmp_path):
    out = opened("exam-v1", tmp_path)
    graded = grade(out)
    # Of 34 marks, one part worth 1 is dropped. 007 lost 1 on the written part; 008 lost 2 there and 2 on the slope.
    assert {key: (total.marks, total.out_of) for key, total in graded.totals.items()} == {
        "007": (32, 33),
        "008": (29, 33),
        "009": (None, 33),
    }
    assert (graded.changes, graded.to_review) == ([], 0)
    assert by_id(out / "results/grades.csv")["007"]["name"] == "Sample Student 1"
    assert "data:image/svg+xml" in (out / "results/feedback/007.html").read_text(encoding="utf-8")

    print_pack(out)
    export(out, "moodle", tmp_path / "quiz.xml")
    assert (out / "staff/print/papers.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "quiz.xml").read_text(encoding="utf-8").count('type="cloze"') == 12


def test_a_marked_version_1_exam_keeps_every_answer_comment_and_mark(tmp_path):
    out = opened("marked-v1", tmp_path)
    before, old_sheet = contents(out), shutil.copy(out / "staff/review.csv", tmp_path / "old.csv")
    assert grade(out, dry_run=True).changes == [] and contents(out) == before
    assert grade(out).changes == []
    marked = [{name: text for name, text in row.items() if name != "number"} for row in rows(out / "results/parts.csv")]
    assert marked == rows(out / "parts-as-marked.csv")
    assert [row["initials"] for row in rows(out / "staff/review.csv") if row["comment"] == "What about bias?"] == ["M1"]

    # A marker who still has the old sheet can hand it in, and the amendments keep their numbers.
    assert marks(grade(out, decide(out, "See script.", old_sheet, marks="2")))["c"] == 9.5
    assert marks(withdraw(out, 2, reason="No")) == {"a": 11, "b": 8, "c": 9.5, "d": 8, "e": 9}


def test_a_version_2_exam_opens_whole(tmp_path):
    """Its ledger has a trial, tables, a retraction, a pick, decisions, marks, amendments, a spare and an undo."""
    graded = grade(opened("exam-v2", tmp_path))
    assert marks(graded) == {"a": 10.5, "b": 8, "c": 9, "d": 10, "e": 8, "late": 10}
    assert graded.changes == []


def test_a_version_2_exam_keeps_its_corrections(tmp_path):
    """Its ledger has a platform's file, copied tables, a short row, a revised decision and two accepted answers."""
    out = opened("corrected-v2", tmp_path)
    ours, theirs = (write(out / "results/feedback" / name, "old") for name in ("a.html", "notes.html"))
    graded = grade(out)
    # Each of a to d has the 10 automatic marks, and a person gave the rest. The row of e stops after its slope.
    assert marks(graded) == {"a": 10 + 2, "b": 10 + 1, "c": 10 + 2, "d": 10 + 3, "e": "2?"}
    assert graded.changes == []
    assert "Less variance." in ours.read_text(encoding="utf-8") and theirs.read_text(encoding="utf-8") == "old"
    assert marks(grade(out, decide(out, "Less variance.", marks="3")))["a"] == 13


def test_a_version_2_exam_keeps_its_scanned_page(tmp_path):
    """Of two pages, the one with every automatic part was scanned. A machine cannot read the formula."""
    out = opened("scanned-v2", tmp_path)
    graded = grade(out)
    assert (marks(graded), graded.changes) == ({"ann": "7?"}, [])
    assert graded.results[0].unsure == ("q.formula", "q.why")
    weights = [(row["text"], row["status"]) for row in rows(out / "results/readings.csv") if row["box"] == "q.weights"]
    assert weights == [("-1.5", "read"), ("0", "read"), ("48", "read")]
    assert "data:image/" in (out / "results/feedback/ann.html").read_text(encoding="utf-8")


def test_a_version_2_exam_keeps_a_programs_result(tmp_path):
    graded = grade(opened("code-marked-v2", tmp_path))
    assert (marks(graded), graded.changes) == ({"007": 1 + 2}, [])

"""What a regrade rewrites, keeps and reports."""

import time

import pytest
from course_files import contents, fixed_exam, table, write
from sittings import marks, script

from regquiz import RegquizError, amend, build, grade, undo
from regquiz.cli import main
from regquiz.grading.deadlines import Schedule, Started
from regquiz.store.entries import Response
from regquiz.store.ledger import Ledger


def test_foreign_files_among_the_feedback_are_never_touched(tmp_path):
    out = build(fixed_exam(tmp_path), tmp_path / "out", variants=1).folder
    grade(out, table(tmp_path / "r.csv", [script(each) | {"version": "A"} for each in "bc"]))
    theirs = [write(out / "results/feedback" / name, "mine") for name in ("notes.html", "b.pdf", "d.html")]
    undo(out, student="c")
    assert sorted(path.name for path in (out / "results/feedback").iterdir()) == [
        "b.html",
        "b.pdf",
        "d.html",
        "notes.html",
    ]
    with pytest.raises(RegquizError, match=r"d\.html, which regquiz did not write"):
        grade(out, table(tmp_path / "late.csv", [script("d") | {"version": "A"}]))
    assert [path.read_text(encoding="utf-8") for path in theirs] == ["mine"] * 3


def test_one_changed_mark_leaves_the_rest_of_the_class_alone(out, tmp_path):
    def times():
        return {path.name: path.stat().st_mtime_ns for path in (out / "results/feedback").iterdir()}

    grade(out, table(tmp_path / "r.csv", [script(each) for each in "bcd"]))
    before = times()
    amend(out, "override", "1a", student="c", marks=1, reason="Appeal")
    assert [name for name, changed in times().items() if changed != before[name]] == ["c.html"]
    cached = contents(out / "results")
    write(out / "results/feedback/b.html", "tampered with")
    write(out / "staff/.cache", "damaged")
    grade(out)
    assert contents(out / "results") == cached


def test_with_no_roster_a_student_whose_answers_are_withdrawn_is_among_the_changes(tmp_path):
    out = build(fixed_exam(tmp_path), tmp_path / "out", variants=1).folder
    grade(out, table(tmp_path / "r.csv", [script(each) | {"version": "A"} for each in "bc"]))
    for dry_run in (True, False):
        changes = undo(out, student="c", dry_run=dry_run)[1].changes
        assert [(new.student.id, old.marks, new.status) for old, new in changes] == [("c", 10, "absent")]


def test_dropping_a_part_changes_nothing_for_the_absent(out, tmp_path):
    grade(out, table(tmp_path / "r.csv", [script("b")]))
    assert [new.student.id for _, new in amend(out, "drop", "1a", reason="Because").changes] == ["b"]


def test_a_kept_result_is_not_used_with_another_ledger(out, tmp_path):
    for best, total in [("1", 10), ("10", 9)]:
        (out / "staff/ledger.sqlite").unlink(missing_ok=True)
        assert marks(grade(out, table(tmp_path / "r.csv", [script("b", best=best)]))) == {"b": total}


def test_a_total_becomes_final_when_a_students_time_runs_out(out, monkeypatch):
    began = time.time()
    with Ledger(out / "staff/ledger.sqlite") as ledger:
        saved = Response({"fixed.best": "1"}, student="b")
        ledger.append("student", "site", [Schedule(minutes=30), Started(began, student="b"), saved])
    assert marks(grade(out)) == {"b": "1?"}
    monkeypatch.setattr(time, "time", lambda: began + 31 * 60)
    assert marks(grade(out)) == {"b": 1}


def test_amend_says_which_number_withdraws_it(out, capsys):
    for part in ("1a", "1b"):
        assert main(["amend", str(out), "drop", part, "--reason", "Not taught"]) == 0
    assert "Stored as amendment 2." in capsys.readouterr().out
